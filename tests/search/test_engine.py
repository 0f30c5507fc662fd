import shutil

import pytest

from desktop_cir import CirError, Crop, Library, Request, Round
from desktop_cir.search import engine, ranking
from tests.helpers import write_picture


def paths(reply):
    return [result.path.name for result in reply.results]


@pytest.fixture(scope="module")
def many(tmp_path_factory, tiny_model):
    """Tests share it, so only read."""
    folder = tmp_path_factory.mktemp("many")
    for seed in range(306):
        size = (40 + seed % 2, 40) if seed >= 6 else (96, 64)
        write_picture(folder / f"pictures/{seed}.png", seed, size)
    with Library(folder / "library") as library:
        library.index([folder / "pictures"], model=tiny_model)
        yield library


def test_the_trained_composer_needs_training(many):
    with pytest.raises(CirError, match="Train one first"):
        many.search(Request((Round(text="red"),), composer="trained"))


@pytest.mark.parametrize("composer", sorted(engine.COMPOSERS.keys() - {"trained"}))
class TestEveryComposer:
    def test_finds_the_same_picture_in_another_format_first(self, library, tmp_path, composer):
        outside = write_picture(tmp_path / "outside.bmp", 3)
        reply = library.search(Request((Round(outside),), composer=composer))
        assert paths(reply)[0] == "3.png"
        scores = [result.score for result in reply.results]
        assert scores == sorted(scores, reverse=True)

    def test_leaves_out_the_pictures_that_the_rounds_name(self, library, photos, composer):
        marks = Round(like=(photos / "1.png",), dislike=(photos / "2.png", photos / "3.png"))
        rounds = (Round(photos / "0.png"), marks, Round(unmark=(photos / "3.png",)))
        reply = library.search(Request(rounds, composer=composer))
        assert sorted(paths(reply)) == ["3.png", "4.png", "5.png"]

    def test_takes_any_text(self, library, photos, composer):
        for text in ("", "!!!", "not", "\ud800", "a " * 999, "' OR 1 -- <eos> {}"):
            step = Round(photos / "0.png", text=text)
            results = library.search(Request((step,), composer=composer)).results
            assert len(results) == 5, ascii(text)
            assert all(abs(result.score) < 1e3 for result in results), ascii(text)


def test_a_script_may_write_paths_as_strings_in_any_spelling(library, photos):
    first = Round(str(photos / "0.png"), (0, 0, 9, 9), like=str(photos / "1.png"))
    request = Request([first, Round(unmark=[photos / "trip/../1.png"])], where="width>1")
    assert sorted(paths(library.search(request))) == [f"{number}.png" for number in range(1, 6)]


def test_copies_are_one_result(library, photos):
    shutil.copy(photos / "1.png", photos / "trip/again.png")
    library.index()
    reply = library.search(Request((Round(text="x"),), where=(f"folder={photos / 'trip'}",)))
    copied = next(result for result in reply.results if result.copies)
    assert (copied.path.name, copied.copies) == ("again.png", (photos / "1.png",))


def test_pictures_are_searchable_as_another_process_adds_and_removes_them(library, photos):
    request = Request((Round(text="x"),))
    assert len(library.search(request).results) == 6
    write_picture(photos / "new.png", 99)
    (photos / "0.png").unlink()
    with Library(library.folder) as indexer:
        indexer.index()
    assert sorted(paths(library.search(request))) == [*(f"{n}.png" for n in range(1, 6)), "new.png"]


def test_a_library_of_one_picture_can_be_searched(tmp_path, tiny_model):
    only = write_picture(tmp_path / "one/only.png", 0)
    with Library(tmp_path / "library") as library:
        library.index([only.parent], model=tiny_model)
        assert paths(library.search(Request((Round(text="red, not blue"),)))) == ["only.png"]
        assert paths(library.search(Request((Round(only, closeness=0),)))) == []


@pytest.mark.parametrize("candidates", ["scan", "graph"])
@pytest.mark.parametrize("where", [(), ("width=40",), ("name=77.png",)])
def test_a_shortlist_finds_what_scoring_everything_does(many, monkeypatch, candidates, where):
    monkeypatch.setattr(ranking, "SHORTLIST", 60)
    monkeypatch.setattr(ranking, "SCORE_ALL_UP_TO", 0)
    request = Request((Round(text="a quiet street at night"),), where, top=10)
    expected = paths(many.search(request, candidates="all"))
    assert expected
    assert paths(many.search(request, candidates=candidates)) == expected


def test_paging_reaches_every_picture_through_the_graph(many, monkeypatch):
    monkeypatch.setattr(ranking, "SHORTLIST", 20)
    replies = [
        many.search(Request((Round(text="x"),), top=top), candidates="graph") for top in (100, 1000)
    ]
    assert [(len(reply.results), reply.more) for reply in replies] == [(100, True), (306, False)]


def test_a_saved_search_outlives_its_outside_reference_and_a_rename(library, photos, tmp_path):
    outside = write_picture(tmp_path / "outside.bmp", 3)
    rounds = (Round(outside, Crop(0, 0, 50, 50), text="in red"), Round(like=(photos / "1.png",)))
    before = paths(library.search(Request(rounds)))
    library.save_search(Request(rounds), "Autumn")
    outside.unlink()
    (photos / "1.png").rename(photos / "renamed.png")
    with Library(library.folder) as reopened:
        reopened.index()
        (saved,) = reopened.saved_searches()
        assert paths(reopened.search(reopened.resume(saved))) == before


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda photos: [Round(text=" ")], "nothing to search for"),
        (lambda photos: [Round(photos / "absent.png")], "no picture at"),
        (lambda photos: [Round(photos)], "no picture at"),
        (lambda photos: [Round(photos / "0.png", Crop(500, 0, 9, 9))], "96 x 64"),
        (lambda photos: [Round(crop=Crop(0, 0, 9, 9))], "needs a reference"),
        (lambda photos: [Round(text="x" * 2001)], "2,000 characters"),
        (lambda photos: [Round(text="x")] * 201, "200 rounds"),
        (lambda photos: [Round(text="x", closeness=2)], "Closeness"),
    ],
)
def test_a_bad_request_names_its_cause(many, photos, make, cause):
    with pytest.raises(CirError, match=cause):
        many.search(Request(tuple(make(photos))))
