import shutil

import pytest

from desktop_cir import ChipEdit, CirError, Request, Round
from desktop_cir.library.content import PictureKey
from tests.helpers import write_picture


def test_a_label_holds_every_round_and_names_pictures_by_content(library, photos, tmp_path):
    pasted = write_picture(tmp_path / "pasted.download.png", 9)
    rounds = (
        Round(text="boots"),
        Round(image=pasted, crop=(1, 2, 20, 20), text="in red", like=photos / "1.png"),
        Round(dislike=photos / "2.png", edits=(ChipEdit("red", "flip"),), closeness=1),
    )
    label_id = library.labels.add(rounds, photos / "3.png")
    by_content = tuple(step.renamed(library.keep) for step in rounds)
    pasted.unlink()

    (label,) = library.labels.all()
    assert (label.id, label.rounds) == (label_id, by_content)
    assert (label.reference, label.text) == (by_content[1].image, "boots; in red")
    assert label.target == library.find(photos / "3.png").key
    assert library.labels.triplets() == [label.triplet]
    assert library.status().labels == library.labels.count() == 1
    assert library.search(Request(label.rounds)).results


def test_a_copy_with_an_unknown_suffix_is_found_again(library, photos, tmp_path):
    download = write_picture(tmp_path / "9.png", 9).rename(tmp_path / "picture.php")
    library.labels.add([Round(image=download)], photos / "0.png")
    download.unlink()
    assert library.open_picture(library.labels.all()[0].reference, 8)


def test_the_same_label_twice_is_one(library, photos, tmp_path):
    copy = shutil.copy(photos / "0.png", tmp_path / "copy.png")
    add, target = library.labels.add, photos / "1.png"
    first = add([Round(image=photos / "0.png", crop=(0, 0, 9, 9), text="red")], target)
    assert add([Round(image=copy, crop=(0.0, 0, 9.0, 9), text=" red\n"), Round()], target) == first
    assert add([Round(text="red")], target) == first + 1
    assert [each.id for each in library.labels.all()] == [first + 1, first]
    assert [bool(each.rounds[0].image) for each in library.labels.triplets()] == [True, False]


def test_a_mark_on_the_target_is_dropped(library, photos):
    target, other = photos / "1.png", photos / "2.png"
    rounds = [Round(text="red", dislike=(target, other)), Round(like=target), Round(unmark=target)]
    library.labels.add(rounds, library.keep(target))
    assert library.labels.all()[0].rounds == (Round(text="red", dislike=library.keep(other)),)


def test_senseless_labels_are_refused(library, photos, tmp_path):
    target = photos / "1.png"
    (tmp_path / "notes.png").write_text("no picture")
    for rounds, reason in [
        ([], "needs a search"),
        ([Round(text="  ")], "needs a search"),
        ([Round(like=target)], "needs a search"),
        ([Round(dislike=photos / "2.png")], "needs a search"),
        ([Round(image=shutil.copy(target, tmp_path))], "reference itself"),
        ([Round(text="red", crop=(0, 0, 5, 5))], "crop needs a reference"),
        ([Round(image=tmp_path / "gone.png")], "no picture at"),
        ([Round(image=tmp_path / "notes.png")], "Cannot use"),
        ([Round(image=PictureKey("0" * 64))], "not in the library"),
        ([Round(text="red")] * 201, "at most 200 rounds"),
    ]:
        with pytest.raises(CirError, match=reason):
            library.labels.add(rounds, target)
    assert library.labels.count() == 0
    library.labels.add([Round(image=target, crop=(0, 0, 5, 5))], target)


def test_rewording(library, photos):
    labels = library.labels
    rounds = [Round(image=photos / "0.png"), Round(text="red"), Round(text="flat")]
    label_id = labels.add(rounds, photos / "1.png")
    (before,) = labels.all()

    def reworded(texts):
        assert [labels.edit(label_id, texts)] == labels.all()
        return [step.text for step in labels.all()[0].rounds]

    assert reworded(before.text) == ["", "red", "flat"]
    assert reworded(["blue", "tall"]) == ["", "blue", "tall"]
    assert reworded("green") == ["", "", "green"]
    assert reworded("") == ["", "", ""]
    assert reworded("pink") == ["", "", "pink"]
    reworded(["", "red", "flat"])
    assert labels.all() == [before]


def test_a_rewording_that_is_refused_changes_nothing(library, photos):
    labels = library.labels
    red, blue = (labels.add([Round(text=text)], photos / "1.png") for text in ("red", "blue"))
    before = labels.all()
    for label_id, texts, reason in [
        (blue, "red", f"Label {red} says just that"),
        (blue, "", "needs a search"),
        (blue, ["a", "b"], "one text for each"),
        (blue, "a" * 2001, "2,000 characters"),
        (10**30, "red", "no label"),
    ]:
        with pytest.raises(CirError, match=reason):
            labels.edit(label_id, texts)
    assert labels.all() == before


def test_deleting_can_be_undone_although_labels_were_added_since(library, photos):
    labels = library.labels
    ids = [labels.add([Round(text=text)], photos / "1.png") for text in "abc"]
    before = labels.all()
    taken = labels.delete([ids[0], ids[2], 99])
    assert [each.text for each in labels.all()] == ["b"]
    labels.add([Round(text="d")], photos / "1.png")
    labels.put_back(taken)
    labels.put_back(taken)
    assert labels.all()[1:] == before
