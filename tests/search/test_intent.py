from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_cir import ChipEdit, Round
from desktop_cir.search.grammar import grammar
from desktop_cir.search.intent import intent_after
from desktop_cir.search.phrasing import describe
from desktop_cir.search.vocabulary import COLOUR, facets

PICTURE = Round(image=Path("boot.jpg"))
COLOURS = sorted(facets()[COLOUR].spellings)


def intent(*steps):
    rounds = tuple(Round(text=step) if isinstance(step, str) else step for step in steps)
    return intent_after(rounds, lambda *_: None)


def wishes(*steps):
    found = intent(PICTURE, *steps).wishes
    return {("" if wish.wanted else "-") + wish.text for wish in found}


@pytest.mark.parametrize(
    ("rounds", "expected"),
    [
        (["in red", "a skirt instead"], {"red", "skirt"}),
        (["like this but red, no bow", "actually burgundy, woven"], {"burgundy", "-bow", "woven"}),
        (["red", "no, blue"], {"blue"}),
        (["in red", "not red"], {"-red"}),
        (["not red", "in red"], {"red"}),
        (["blue", "not navy"], {"blue", "-navy"}),
        (["not black", "not white"], {"-black", "-white"}),
        (["no buckle", "with a buckle"], {"buckle"}),
        (["with black laces", "no laces"], {"-laces"}),
        (["long sleeves", "short sleeves"], {"short sleeves"}),
        (["lower heel", "higher heel"], {"higher heel"}),
        (["in a kitchen", "in a garden"], {"in a garden"}),
        (["red, with a bow", "forget the bow"], {"red"}),
        (["long sleeves", "sleeveless"], {"sleeveless"}),
        (["at night", "during the day"], {"day"}),
        (["in Paris", "in Rome"], {"in rome"}),
        (["green", "make the legs black"], {"green", "black legs"}),
        (["green", "make the sofa black"], {"black"}),
        (["no pocket", "put the pocket back"], {"pocket"}),
        (["red", "go back to the original colour"], set()),
        (["red", "any colour"], set()),
        (["red", "another colour"], {"-red"}),
        (["red", "same colour but a bag"], {"red", "bag"}),
    ],
)  # fmt: skip
def test_each_round_edits_the_wishes(rounds, expected):
    assert wishes(*rounds) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No buckle", {"-buckle"}),
        ("without the logo", {"-logo"}),
        ("logo-free", {"-logo"}),
        ("hands-free", {"hands-free"}),
        ("I don’t want black", {"-black"}),
        ("does not have laces", {"-laces"}),
        ("any colour but green", {"-green"}),
        ("black is not what I want", {"-black"}),
        ("neither red nor blue", {"-red or blue"}),
        ("without laces and buckles", {"-laces", "-buckles"}),
        ("no buckle and brown", {"-buckle", "brown"}),
        ("no buckle in red", {"-buckle", "red"}),
        ("brown instead of red", {"brown", "-red"}),
        ("swap the buckle for laces", {"-buckle", "laces"}),
        ("change the laces to red", {"red laces"}),
        ("change it to a dress", {"dress"}),
        ("do you have it in navy?", {"navy"}),
        ("black and white stripes", {"black and white", "stripes"}),
        ("shiny brown leather", {"shiny", "brown", "leather"}),
        ("a sketch of a horse", {"sketch", "horse"}),
        ("on a beach at sunset", {"on a beach", "sunset"}),
        ("the buckle has to go", {"-buckle"}),
        ("stick a bow on it", {"bow"}),
        ("riding a horse", {"riding a horse"}),
        ("a dog that is running", {"dog", "running"}),
        ("a dress for a wedding", {"dress", "for a wedding"}),
        ("for men", {"for men"}),
        ("I'm looking for a dress", {"dress"}),
        ("black is too boring", {"-black"}),
        ("not bad, but in blue", {"blue"}),
        ("no one in it", {"-people"}),
        ("ohne Schnalle", {"-schnalle"}),
        ("フリル付き", {"フリル付き"}),
    ],
)
def test_one_round_is_read_clause_by_clause(text, expected):
    assert wishes(text) == expected


@pytest.mark.parametrize(
    ("text", "scale"),
    [
        ("lower heel", ("low heel", "high heel")),
        ("make the heel lower", ("low heel", "high heel")),
        ("more formal", ("formal", "casual")),
        ("not so shiny", ("matte", "shiny")),
        ("too long", ("short", "long")),
        ("not long enough", ("long", "short")),
        ("less frilly", ("", "frilly")),
    ],
)
def test_a_comparative_moves_along_a_scale(text, scale):
    assert [wish.scale for wish in intent(PICTURE, text).wishes] == [scale]


def test_a_comparative_said_again_goes_further():
    assert [wish.steps for wish in intent(PICTURE, "darker", "even darker").wishes] == [2]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("same colour but a bag", {"colour": "same"}),
        ("a matching bag", {"colour": "same"}),
        ("keep the color and pattern", {"colour": "same", "pattern": "same"}),
        ("I like the shape but not the colour", {"subject": "same", "colour": "other"}),
        ("the material doesn't matter", {"material": "any"}),
        ("change the colour to green", {}),
    ],
)
def test_a_facet_is_compared_with_the_reference(text, expected):
    assert intent(PICTURE, text).comparisons == expected


def test_a_companion_does_not_replace_the_subject():
    assert (
        describe(intent(PICTURE, "with a person holding it"), "bag") == "bag with person holding it"
    )


def test_the_description_leaves_out_what_is_unwanted():
    found = intent(PICTURE, "red, no buckle", "in leather, with laces", "as a sketch")
    assert describe(found, "boots") == "a sketch of a red leather boots with laces"


@pytest.mark.parametrize(
    ("rounds", "expected"),
    [
        (["Two dogs play, and one is wet."], "Two dogs play, and one is wet."),
        (["a dog running on the beach", "actually a cat"], "a cat running on the beach"),
        (["a red hat on a blue bike", "make the bike green"], "a red hat on a green bike"),
        (["a man riding a bike", "a horse instead of the bike"], "a man riding a horse"),
        (["a woman walking a dog", "a cat instead"], "a woman walking a cat"),
        (["chair for the garden"], "chair for the garden"),
        (["A cyclist in a helmet"], "A cyclist in a helmet"),
        (["A black man playing basketball"], "A black man playing basketball"),
        (["a boy runs away from a wave"], "a boy runs away from a wave"),
        (["no smoking sign"], "no smoking sign"),
        (["a man in a red shirt", "blue"], "a man in a blue shirt"),
        (["a man with no shirt is climbing a rock"], "a man is climbing a rock"),
        (["a woman on a pier with a dog", "no dog"], "a woman on a pier"),
        (["red dress with pockets", "actually blue"], "blue dress with pockets"),
        (["under 100 and in stock", "red boots"], "red boots"),
    ],
)
def test_an_opening_sentence_is_kept_whole_and_edited_in_place(rounds, expected):
    assert describe(intent(*rounds)) == expected


def test_a_new_reference_names_the_subject_and_other_wishes_stay():
    assert wishes("a red skirt, no pockets", Round(image=Path("b.jpg"))) == {"red", "-pockets"}
    assert "skirt" in wishes("a skirt", Round(image=Path("b.jpg"), example=True))


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (ChipEdit("red", "remove"), {"-buckle", "darker"}),
        (ChipEdit("buckle", "flip"), {"red", "buckle", "darker"}),
        (ChipEdit("darker", "flip"), {"red", "-buckle", "not darker"}),
        (ChipEdit("red", "rewrite", "teal"), {"teal", "-buckle", "darker"}),
        (ChipEdit("buckle", "rewrite", "zip"), {"red", "-zip", "darker"}),
        (ChipEdit("boots", "flip"), {"red", "-buckle", "darker", "-boots"}),
        (ChipEdit("boots", "rewrite", "sandals"), {"red", "-buckle", "darker", "sandals"}),
        (ChipEdit("no such chip", "remove"), {"red", "-buckle", "darker"}),
        (ChipEdit("", "flip"), {"red", "-buckle", "darker"}),
    ],
)
def test_chips_can_be_edited(edit, expected):
    assert wishes("red, no buckle, darker, any material", Round(edits=(edit,))) == expected


@given(st.lists(st.sampled_from(COLOURS), min_size=1, max_size=5))
def test_only_the_last_colour_is_wanted(colours):
    assert wishes(*(f"in {colour}" for colour in colours)) == {colours[-1]}


WORDS = st.sampled_from(
    sorted(
        {*grammar().markers, *grammar().prepositions, *grammar().facet_names, *COLOURS[:12]}
        | {
            "a",
            "the",
            "it",
            "same",
            "darker",
            "boots",
            "sketch",
            "buckle",
            "enough",
            "as",
            ",",
            "of",
        }
    )
)
TEXTS = st.lists(WORDS, max_size=7).map(" ".join) | st.text(max_size=30)


@settings(max_examples=1500)
@given(st.lists(TEXTS, max_size=3), st.booleans())
def test_any_text_gives_wishes_with_distinct_words(texts, has_picture):
    found = intent(*[PICTURE][:has_picture], *texts)
    names = [wish.text for wish in found.wishes]
    assert all(names)
    assert len(set(names)) == len(names)
    assert describe(found) == describe(found).strip()


@given(
    st.from_regex("zq[a-z]{4,8}[a-r]", fullmatch=True),
    st.sampled_from(["{}", "red and {}", "no {}"]),
)
def test_an_unknown_word_is_never_dropped(word, sentence):
    assert any(word in wish for wish in wishes(sentence.format(word)))
