import json

import pytest
from click.testing import CliRunner

from desktop_cir import CirError
from desktop_cir.cli import cli
from tests.keywords.conftest import PRODUCTS, UNDESCRIBED, names


@pytest.fixture
def chairs(sample_library, sample_pictures):
    """The armchairs that are left when every third has been tagged."""
    paths = [sample_pictures / each.image for each in PRODUCTS if each.kind == "armchair"]
    sample_library.tags.add("Lounge", paths[::3])
    return [path for path in paths if path not in paths[::3]]


def queued(library):
    return {each.picture.path for each in library.words.queue(tag="lounge")}


def test_a_tag_is_suggested_for_the_untagged_pictures_that_look_like_it(sample_library, chairs):
    queue = sample_library.words.queue()
    assert {(each.picture.path, each.tag) for each in queue} == {(c, "Lounge") for c in chairs}
    surenesses = [each.sureness for each in queue]
    assert surenesses == sorted(surenesses, reverse=True)


def test_what_is_accepted_or_rejected_is_not_suggested_again(sample_library, chairs):
    words = sample_library.words
    assert words.accept("Lounge", chairs[0]).count == 1
    assert (words.reject("LOUNGE", chairs[1]), words.reject("Lounge", chairs[1])) == (1, 0)
    assert queued(sample_library) == set(chairs[2:])
    assert words.get("lounges").pictures == 9
    assert words.suggest(chairs[:2]) == []
    words.unreject("Lounge", chairs[1])
    assert queued(sample_library) == set(chairs[1:])


def test_a_rejection_follows_its_tag_to_a_new_name(sample_library, chairs):
    sample_library.words.reject("Lounge", chairs[0])
    sample_library.tags.rename("Lounge", "Parlour")
    assert sample_library.words.reject("Parlour", chairs[0]) == 0


def test_a_rejection_comes_back_from_a_backup(sample_library, chairs, tmp_path):
    sample_library.words.reject("Lounge", chairs[0])
    sample_library.backup(tmp_path / "backup")
    sample_library.words.unreject("Lounge", chairs[0])
    sample_library.restore(tmp_path / "backup")
    assert queued(sample_library) == set(chairs[1:])


def test_a_catalogues_words_are_suggested_only_for_what_it_leaves_out(shop):
    suggested = {each.picture.path.name for each in shop.words.queue(len(PRODUCTS))}
    assert len(suggested) > len(UNDESCRIBED) / 2
    assert suggested <= names(UNDESCRIBED)


def test_mistakes_get_advice(library, tmp_path):
    with pytest.raises(CirError, match="Tag 5 pictures with it"):
        library.words.look_alikes("floral")
    with pytest.raises(CirError):
        library.words.reject("floral", tmp_path / "missing.png")


def test_the_commands(shop, chairs):
    def words(*arguments):
        line = ["words", *map(str, arguments), "--library", str(shop.folder), "--json"]
        return json.loads(CliRunner().invoke(cli, line, catch_exceptions=False).stdout)

    listed = words("list")["words"]
    assert (listed[0]["text"], words("learn")["words"]) == ("Lounge", len(listed))
    shown = words("show", "zorblat")
    assert shown["look_alikes"][0]["text"] == "quimsy"
    assert all("red-" in each["path"] for each in shown["typical"])
    assert words("accept", "Lounge", chairs[0]) == {"accepted": 1}
    assert words("reject", "Lounge", chairs[1]) == {"rejected": 1}
    left = words("suggest", "--tag", "Lounge")["suggestions"]
    assert {each["path"] for each in left} == set(map(str, chairs[2:]))
    assert words("reject", "Lounge", chairs[1], "--undo") == {"restored": 1}
    assert "Lounge" in [each["tag"] for each in words("suggest", chairs[1])["suggestions"]]
