import shutil

import pytest

from desktop_cir import CirError, Crop, Request, Round
from desktop_cir.library import edits
from desktop_cir.library.content import PictureKey
from desktop_cir.library.groupings import Grouping
from tests.helpers import write_picture
from tests.media.files import BLUE, GREEN, RED, WHITE, pdf, pdf_box


def names(pictures):
    return [picture.path.name for picture in pictures]


@pytest.fixture
def board(library, photos):
    """The file names in a collection of 2.png, 0.png and 1.png."""
    library.collections.add("Board", [photos / name for name in ("2.png", "0.png", "1.png")])
    return lambda: names(library.collections.pictures("Board"))


def test_adding_removing_and_deleting(library, photos, board):
    assert library.collections.add(" BOARD ", [photos / "0.png", photos / "3.png"]).count == 1
    assert library.tags.add("board", photos / "3.png").count == 1
    assert library.collections.remove("board", [photos / "2.png", photos / "trip/4.png"]).count == 1
    assert board() == ["0.png", "1.png", "3.png"]
    assert library.collections.all() == [Grouping("Board", 3)]
    key = library.find(photos / "3.png").key
    library.collections.delete("Board")
    assert (library.collections.names_of(key), library.tags.names_of(key)) == ([], ["board"])


def test_mistakes_change_nothing(library, photos, tmp_path):
    for name in ("", " ", "a\nb", "x" * 201, "\udcff"):
        with pytest.raises(CirError, match="A name is"):
            library.tags.add(name, [photos / "0.png"])
    with pytest.raises(CirError, match="Index its folder"):
        library.tags.add("best", [photos / "0.png", write_picture(tmp_path / "a.png", 9)])
    with pytest.raises(CirError, match="no tag 'best'"):
        library.tags.pictures("best")


def test_filters(library, photos, board):
    library.tags.add("Été '24", [photos / "0.png", photos / "3.png"])

    def found(*where):
        reply = library.search(Request((Round(text="a"),), where=where))
        return sorted(names(each.picture for each in reply.results))

    assert found("tag=été '24") == ["0.png", "3.png"]
    assert found("tag=été '24", "collection!=Board") == ["3.png"]
    assert found("tag=Board") == []
    library.tags.remove("Été '24", [photos / "3.png"])
    assert found("tag=été '24") == ["0.png"]


def test_members_survive_moves_copies_and_vanishing(library, photos, tmp_path, board):
    (photos / "2.png").rename(photos / "moved.png")
    shutil.copy(photos / "0.png", photos / "copy.png")
    (photos / "0.png").unlink()
    (photos / "1.png").rename(tmp_path / "1.png")
    library.index()
    assert board() == ["moved.png", "copy.png"]
    (tmp_path / "1.png").rename(photos / "back.png")
    library.index()
    assert board() == ["moved.png", "copy.png", "back.png"]


def test_an_edit_keeps_its_tags_and_its_place(library, photos, board):
    library.tags.add("best", [photos / "0.png"])
    shutil.copy(photos / "0.png", photos / "original.png")
    library.index()
    write_picture(photos / "0.png", 9)
    library.index()
    assert board() == ["2.png", "original.png", "0.png", "1.png"]
    assert names(library.tags.pictures("best")) == ["original.png", "0.png"]


def test_an_edit_is_followed_through_a_broken_state(library, photos, board):
    (photos / "0.png").write_bytes(b"")
    library.index()
    write_picture(photos / "0.png", 9)
    library.index()
    assert board() == ["2.png", "0.png", "1.png"]


def test_an_edit_is_followed_after_an_interruption_and_a_purge(library, photos, board, monkeypatch):
    write_picture(photos / "0.png", 9)
    with monkeypatch.context() as patch:
        patch.setattr(edits, "settle", lambda _: None)
        library.index()
    assert board() == ["2.png", "1.png"]
    assert library.purge().pictures == 0
    assert library.index() == 0
    assert board() == ["2.png", "0.png", "1.png"]


def test_numbering_files_anew_is_no_edit(library, photos, board):
    for number in (3, 2, 1, 0):
        (photos / f"{number}.png").rename(photos / f"{number + 1}.png")
    write_picture(photos / "0.png", 9)
    library.index()
    assert board() == ["3.png", "1.png", "2.png"]


def test_saved_searches_follow_an_edit_unless_their_crop_would_not_fit(library, photos):
    edited, liked = photos / "0.png", photos / "1.png"
    library.save_search(Request((Round(image=edited, like=(liked,)),)), "whole")
    library.save_search(Request((Round(image=edited, crop=Crop(60, 0, 30, 30)),)), "cropped")
    old = library.keep(edited)
    write_picture(edited, 8, (40, 40))
    write_picture(liked, 9)
    library.index()
    saved = {each.name: library.resume(each) for each in library.saved_searches()}
    assert saved["whole"].rounds == (
        Round(image=library.keep(edited), like=(library.keep(liked),)),
    )
    assert saved["cropped"].rounds[0].image == old
    assert library.search(saved["cropped"]).results


def test_a_path_names_every_page_and_a_key_names_one(library, photos):
    def pages(tag):
        return [picture.key.page for picture in library.tags.pictures(tag)]

    catalogue = photos / "catalogue.pdf"
    catalogue.write_bytes(pdf(*map(pdf_box, (RED, GREEN, BLUE))))
    assert library.index() == 3
    library.tags.add("supplier", [catalogue])
    library.tags.add("green", [PictureKey(library.keep(catalogue).digest, 1)])
    assert (pages("supplier"), pages("green")) == ([0, 1, 2], [1])
    for tag, first_page in (("supplier", 0), ("green", 1)):
        shown = library.pictures(library.browse([f"tag={tag}"]))
        assert [picture.key.page for picture in shown] == [first_page]

    catalogue.write_bytes(pdf(*map(pdf_box, (RED, GREEN, BLUE, WHITE))))
    library.index()
    assert (pages("supplier"), pages("green")) == ([0, 1, 2, 3], [1])
