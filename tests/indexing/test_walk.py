import os
import shutil
import sys
import unicodedata

import pytest

from desktop_cir import Library, Request, Round
from desktop_cir.indexing.ignoring import IgnoreRules
from tests.helpers import run, run_json, write_picture
from tests.indexing.observing import counts, searchable, skipped


def test_links(library, photos, tmp_path):
    before = searchable(library, photos)
    write_picture(tmp_path / "outside" / "a.png", 9)
    links = {
        "loop": photos,
        "trip/up": "..",
        "self": "self",
        "alias": "trip",
        "linked": tmp_path / "outside",
        "one.png": "1.png",
        "dangling.JPG": "nowhere",
    }
    for name, target in links.items():
        (photos / name).symlink_to(target)
    assert library.index() == 1
    assert searchable(library, photos) == before | {"linked/a.png", "one.png"}
    assert skipped(library) == {"dangling.JPG": "The link leads nowhere."}


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_things_that_are_only_named_like_pictures(library, photos):
    os.mkfifo(photos / "pipe.png")
    shutil.copy(photos / "0.png", write_picture(photos / "folder.png" / "a.png", 0))
    library.index()
    assert counts(library) == (6, 7, 0)
    assert skipped(library) == {}


def test_nested_roots_list_each_file_once(library, photos):
    assert library.index([photos / "trip", photos / "trip/.."]) == 0
    assert library.folders() == [photos, photos / "trip"]
    assert counts(library) == (6, 6, 0)
    library.remove_folder(photos / "trip")
    assert library.index() == 0
    assert counts(library) == (6, 6, 0)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf8(library, photos):
    odd = write_picture(photos / os.fsdecode(b"caf\xe9") / os.fsdecode(b"\xff\n.png"), 9)
    odd.with_suffix(".jpg").touch()
    assert library.index() == 1
    assert library.find(odd).path == odd
    assert len(library.browse([f"folder={odd.parent}"])) == 1
    reported = run_json("status", "--library", library.folder)["skipped"]
    assert [each["path"] for each in reported] == [str(odd.with_suffix(".jpg"))]
    assert r"\udcff\n.jpg" in run("status", "--library", library.folder).stdout


def test_decomposed_names_match_what_is_typed(library, tmp_path):
    folder = tmp_path / unicodedata.normalize("NFD", "Été")
    path = write_picture(folder / unicodedata.normalize("NFD", "café.png"), 9)
    library.index([folder])
    for condition in ("name=Café.png", f"folder={tmp_path / 'Été'}"):
        assert [each.path for each in library.pictures(library.browse([condition]))] == [path]
    library.set_ignore_patterns(["café.*"])
    library.index()
    assert counts(library) == (6, 6, 0)
    library.remove_folder(tmp_path / "Été")
    assert len(library.folders()) == 1


def test_junk_is_passed_over(library, photos):
    for junk in ("._0.png", "@eaDir/0.png/a.png", "$Recycle.Bin/a.png", "#recycle/a.png"):
        write_picture(photos / junk, 9)
    for junk in (".Trash-1000/a.png", "__MACOSX/a.png", "Previews.lrdata/a.png"):
        write_picture(photos / "trip" / junk, 9)
    assert library.index() == 0
    assert counts(library) == (6, 6, 0)


@pytest.mark.parametrize("place", ["library", "."])
def test_a_library_inside_the_folder_does_not_index_itself(photos, tiny_model, tmp_path, place):
    with Library(photos / place) as library:
        library.index([photos], model=tiny_model)
        library.save_search(Request((Round(image=write_picture(tmp_path / "a.png", 9)),)), "kept")
        assert library.index() == 0
        assert counts(library) == (6, 6, 0)


@pytest.mark.parametrize("is_unplugged", [False, True])
def test_ignore_patterns_apply_to_what_is_indexed(library, photos, tmp_path, is_unplugged):
    if is_unplugged:
        photos.rename(tmp_path / "unplugged")
    library.set_ignore_patterns(["TRIP/", "[01].png"])
    library.index()
    assert searchable(library, photos) == {"2.png", "3.png"}
    if is_unplugged:
        (tmp_path / "unplugged").rename(photos)
    library.set_ignore_patterns([])
    assert library.index() == 0
    assert counts(library) == (6, 6, 0)


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("*_draft.*", "a/b_DRAFT.png", True),
        ("exports/small", "2024/exports/small/a.png", True),
        ("exports\\small", "exports/small/a.png", True),
        ("exports/small", "my-exports/small/a.png", False),
        ("small", "smaller/a.png", False),
        ("[", "a.png", False),
        ("/", "a.png", False),
    ],
)
def test_patterns(pattern, path, expected):
    assert IgnoreRules([pattern]).cover(path) is expected
