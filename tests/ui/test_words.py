import pytest

from desktop_cir.ui.widgets.suggestion import Suggestion
from desktop_cir.ui.words.picture_row import PictureRow


@pytest.fixture
def tagger(open_window, sample_library, sample_pictures):
    """At the sample, in which half the dresses have a shop's own word as their tag."""
    dresses = sorted((sample_pictures / "dress").iterdir())
    for tag in ("frock", "gown"):
        sample_library.tags.add(tag, dresses[::2])
    user = open_window(sample_library.folder)
    user.wait(lambda: user.library.thesaurus.words)
    return user


def offers(within):
    return {each.words: each for each in within.findChildren(Suggestion) if each.isVisible()}


def test_without_words_nothing_is_offered_and_the_pages_say_why(user):
    assert not user.sidebar_row("Thesaurus")
    assert not user.sidebar_row("Suggested tags")
    user.choose("Organise", "Thesaurus")
    user.wait(lambda: user.sees("No words learned yet"))
    user.choose("Organise", "Suggested tags")
    user.wait(lambda: user.sees("No suggestions now"))


def test_the_thesaurus_leads_to_look_alikes_and_so_does_a_search(tagger):
    user = tagger
    user.click_row("Thesaurus")
    page = user.space.pages.current
    assert [row.text for row in page.list.rows] == ["frock", "gown"]
    user.push("gown", page)
    user.wait(lambda: user.button("frock", page))
    assert all(row.keys for row in page.findChildren(PictureRow))
    page.grab()

    user.press("Return")
    header = user.space.centre.header
    user.wait(lambda: offers(header))
    user.click(offers(header)["frock"])
    assert user.trail() == ["gown", "frock"]


def test_suggested_tags_are_answered_by_the_screenful_or_in_the_preview(tagger, sample_library):
    user, tags = tagger, sample_library.tags
    user.click_row("Suggested tags")
    page = user.space.pages.current
    user.wait(lambda: page.grid.keys and page.grid.hasFocus())
    tag, (first, wrong, *others) = page.tags.current.key, page.grid.keys
    user.press("Right", "Space")
    page.grab()
    user.press("Return")
    user.wait(lambda: user.sees(f"“{tag}”, and rejected it for 1."))
    assert all(tag in tags.names_of(key) for key in (first, *others))
    assert tag not in tags.names_of(wrong)
    assert tag not in [each.tag for each in sample_library.words.suggest(wrong)]
    user.press("Ctrl+Z")
    assert page.grid.keys == [first, wrong, *others]
    user.wait(lambda: not tags.names_of(first))

    user.click_row("All pictures")
    user.select(user.library.sheet.index_of(sample_library.find(wrong).id))
    inspector = user.space.inspector
    user.wait(lambda: set(offers(inspector)) == {"frock", "gown"})
    user.click(offers(inspector)["gown"], offers(inspector)["gown"].cross.center())
    assert list(offers(inspector)) == ["frock"]
    user.click(offers(inspector)["frock"])
    user.wait(lambda: tags.names_of(wrong) == ["frock"])
    assert not offers(inspector)
