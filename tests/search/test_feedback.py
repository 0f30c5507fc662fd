"""Feedback on the sample library, with the real model."""

import re
import shutil
from functools import partial

import pytest
from PIL import Image

from desktop_cir import ChipEdit, Crop, Library, Request, Round


@pytest.fixture
def boot(sample_pictures):
    return sample_pictures / "ankle-boot/brown-ankle-boot-with-buckle.jpg"


def search(library, *steps, **options):
    rounds = tuple(Round(text=step) if isinstance(step, str) else step for step in steps)
    return library.search(Request(rounds, **options))


@pytest.fixture(scope="module")
def _warm(_indexed_sample, tmp_path_factory):
    """One library for all that only search, so that the model loads once."""
    folder = tmp_path_factory.mktemp("warm") / "library"
    with Library(shutil.copytree(_indexed_sample / "library", folder)) as library:
        yield library


@pytest.fixture
def ask(_warm, real_model):
    return partial(search, _warm)


def names(reply, count):
    return [result.path.stem for result in reply.results[:count]]


def chips(reply):
    return {chip.text: chip.role for chip in reply.chips}


def test_three_rounds_remember_negate_and_replace(ask, boot):
    rounds = [Round(image=boot, text="in red"), "no buckle", "actually burgundy"]
    assert names(ask(*rounds[:1]), 1) == ["red-ankle-boot-with-buckle"]
    # A boot's patterned twins score so nearly the same that the CPU's rounding decides their order.
    without_buckle = names(ask(*rounds[:2]), 3)
    assert "red-ankle-boot" in without_buckle
    assert re.fullmatch("red-.*ankle-boot", without_buckle[0])
    reply = ask(*rounds)
    assert "burgundy-ankle-boot" in names(reply, 3)
    assert all(re.fullmatch("burgundy-.*ankle-boot", name) for name in names(reply, 3))
    assert chips(reply) == {"boots": "seen", "buckle": "unwanted", "burgundy": "wanted"}
    assert min(reply.results[0].meets) > 0.5


def test_a_picture_without_a_detail_is_shown_as_avoiding_it(ask, sample_pictures):
    plain = sample_pictures / "ankle-boot/brown-ankle-boot.jpg"
    reply = ask(Round(plain, text="no buckle"), top=200)
    place = [chip.text for chip in reply.chips].index("buckle")
    met = {result.path.stem: result.meets[place] for result in reply.results}
    assert met["red-ankle-boot"] > 0.5 > met["red-ankle-boot-with-buckle"]


def test_the_vector_sum_is_selectable_and_cannot_negate(ask, boot):
    reply = ask(Round(image=boot, text="no buckle"), composer="sum")
    assert "buckle" in names(reply, 1)[0]
    assert not any("buckle" in name for name in names(ask(Round(boot, text="no buckle")), 2))


def test_a_colour_can_be_kept_for_another_subject(ask, sample_pictures):
    reference = Round(image=sample_pictures / "armchair/green-armchair.jpg")
    assert all(
        name.startswith("green-handbag")
        for name in names(ask(reference, "same colour but a bag"), 2)
    )


def test_an_unwanted_colour_leaves_the_subject(ask, sample_pictures):
    found = names(
        ask(Round(sample_pictures / "dress/black-dress.jpg", text="I don't want black")), 10
    )
    assert all("dress" in name and "black" not in name for name in found)


def test_a_comparative_starts_from_the_reference(ask, sample_pictures):
    reference = Round(image=sample_pictures / "dress/blue-dress.jpg")
    assert names(ask(reference, "darker"), 1)[0].startswith(("navy-dress", "black-dress"))


@pytest.mark.parametrize("text", ["in yelow", "en jaune", "gelb", "黄色"])
def test_typos_and_other_languages_replace_a_colour_too(ask, boot, text):
    assert names(ask(Round(boot, text="in red"), text), 1)[0].startswith("yellow-ankle-boot")


def test_talk_around_a_wish_is_passed_over(ask, boot):
    reply = ask(Round(boot, text="amazing, but I reckon green would be nicer"))
    assert [chip.text for chip in reply.chips if chip.role != "seen"] == ["green"]


def test_likes_teach_what_they_share(ask, sample_pictures):
    liked = tuple(
        sample_pictures / f"dress/pink-dress{end}.jpg" for end in ("", "-with-long-sleeves")
    )
    reply = ask("handbag", Round(like=liked, dislike=(sample_pictures / "dress/navy-dress.jpg",)))
    assert names(reply, 1)[0].startswith("pink-handbag")


def test_a_chip_read_from_the_picture_can_be_corrected(ask, boot):
    corrected = Round(edits=(ChipEdit("boots", "rewrite", "armchair"),))
    assert all("armchair" in name for name in names(ask(Round(boot), corrected), 3))
    assert "brown" not in chips(ask(Round(boot), Round(edits=(ChipEdit("brown", "remove"),))))


def test_a_crop_searches_for_that_part(ask, boot, sample_pictures, tmp_path):
    pair = Image.new("RGB", (1280, 640))
    pair.paste(Image.open(boot))
    pair.paste(Image.open(sample_pictures / "armchair/blue-armchair.jpg"), (640, 0))
    pair.save(tmp_path / "pair.png")
    left, right = (ask(Round(tmp_path / "pair.png", Crop(x, 0, 640, 640))) for x in (0, 640))
    assert names(left, 1) + names(right, 1) == [boot.stem, "blue-armchair"]


def test_exploring_shows_more_variety(ask):
    vague = "something to wear"
    explored, usual = (names(ask(vague, Round(closeness=each)), 12) for each in (0, 0.5))
    assert len(set("-".join(explored).split("-"))) > len(set("-".join(usual).split("-")))
    assert not any("armchair" in name for name in explored)
    assert all("boot" in name for name in names(ask("ankle boot", Round(closeness=0)), 12))


@pytest.mark.parametrize(
    ("text", "is_weak"), [("a red dress", False), ("a lighthouse in a storm", True)]
)
def test_weak_matches_are_called_weak(ask, text, is_weak):
    assert ask(text).weak == is_weak


def test_copies_at_other_sizes_stack_but_other_colours_do_not(sample_library, boot, tmp_path):
    ask = partial(search, sample_library)
    (tmp_path / "more").mkdir()
    for side in (200, 1500):
        Image.open(boot).resize((side, side)).save(tmp_path / f"more/{side}.png")
    sample_library.index([tmp_path / "more"])

    stacks = [r for r in ask("a brown boot with a buckle", group=True).results if r.stack]
    assert [{each.path.stem for each in (r.picture, *r.stack)} for r in stacks] == [
        {boot.stem, "200", "1500"}
    ]
    reply = ask(Round(tmp_path / "more/200.png"))
    assert reply.reference.path.stem == "200"
    assert [picture.path.stem for picture in reply.larger_copies] == ["1500", boot.stem]
