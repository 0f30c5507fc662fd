import csv
import shutil
from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from desktop_cir import ChipEdit, CirError, Library, Round
from desktop_cir.labelling.labels import Exported, Imported
from desktop_cir.labelling.reading import read_triplets
from desktop_cir.library.content import PictureKey, digest_of
from tests.helpers import write_picture

NAMES = ("0.png", "1.png", "2.png", "trip/4.png")
names = st.sampled_from(NAMES)
texts = st.text(
    st.one_of(st.sampled_from("'=+-@\",;|\t\r\n \0\ud800\u2028\ufeff"), st.characters())
)
rounds = st.builds(
    Round,
    image=st.none() | names,
    example=st.booleans(),
    text=texts,
    like=st.lists(names, max_size=2),
    dislike=st.lists(names, max_size=2),
    unmark=st.lists(names, max_size=1),
    edits=st.lists(st.builds(ChipEdit, texts, st.just("rewrite"), texts), max_size=1).map(tuple),
    closeness=st.none() | st.floats(0, 1),
)
sharing_fixtures = settings(
    max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
numbers = count()


@pytest.fixture
def empty(tmp_path):
    with Library(tmp_path / "empty") as opened:
        yield opened


def round_trip(triplets, photos, suffix):
    folder = photos.parent / str(next(numbers))
    file = folder / f"labels{suffix}"
    with Library(folder / "ours") as ours, Library(folder / "theirs") as theirs:
        for steps, target in triplets:
            ours.labels.add([step.renamed(photos.joinpath) for step in steps], photos / target)
        total = ours.labels.count()
        assert ours.labels.export(file) == Exported(total)
        assert ours.labels.import_file(file) == Imported(0, total, [])
        assert theirs.labels.import_file(file) == Imported(total, 0, [])
        assert theirs.labels.triplets() == ours.labels.triplets()
    return file


@sharing_fixtures
@given(st.lists(st.lists(rounds, max_size=3), min_size=1, max_size=3))
def test_json_lines_carry_everything_into_another_library(photos, searches):
    opening = Round(image="0.png", crop=(1, 2.5, 9, 9))
    round_trip([([opening, *steps], "3.png") for steps in searches], photos, ".jsonl")


@sharing_fixtures
@given(st.lists(st.tuples(names, texts), min_size=1, max_size=6))
def test_csv_keeps_any_text_and_holds_no_formula(photos, rows):
    triplets = [([Round(image=name, text=text)], "3.png") for name, text in rows]
    with round_trip(triplets, photos, ".csv").open(encoding="utf-8-sig", newline="") as stream:
        cells = [cell.lstrip() for row in csv.reader(stream) for cell in row]
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)


def test_csv_says_what_it_cannot_hold(empty, photos, tmp_path):
    target = photos / "3.png"
    empty.labels.add([Round(text="-5 degrees")], target)
    empty.labels.add([Round(image=photos / "0.png", text="red"), Round(text="flat")], target)
    empty.labels.add([Round(like=photos / "0.png")], target)
    done = empty.labels.export(tmp_path / "labels.CSV")
    assert done == Exported(written=2, simplified=1, left_out=1)
    assert ".jsonl" in done.warning
    found = read_triplets(tmp_path / "labels.CSV").triplets
    assert [each.rounds[0].text for each in found] == ["-5 degrees", "red; flat"]


def test_an_export_overwrites_nothing(empty, tmp_path):
    (tmp_path / "mine.csv").write_text("mine")
    for name, reason in [("mine.csv", "exists"), ("a.txt", ".jsonl or"), ("no/a.csv", "Cannot")]:
        with pytest.raises(CirError, match=reason):
            empty.labels.export(tmp_path / name)
    assert (tmp_path / "mine.csv").read_text() == "mine"


def test_an_export_travels_with_its_pictures(library, empty, photos, tmp_path):
    library.labels.add([Round(image=photos / "0.png", text="red")], photos / "trip/4.png")
    library.labels.export(photos / "labels.jsonl")
    moved = photos.rename(tmp_path / "moved")
    (triplet,) = read_triplets(moved / "labels.jsonl").triplets
    assert (triplet.rounds[0].image, triplet.target) == (moved / "0.png", moved / "trip/4.png")
    assert empty.labels.import_file(moved / "labels.jsonl") == Imported(1, 0, [])


def test_content_outranks_a_path_that_now_holds_another_picture(library, empty, photos, tmp_path):
    library.labels.add([Round(text="red")], photos / "0.png")
    library.labels.export(file := tmp_path / "labels.jsonl")
    shutil.copy(photos / "1.png", photos / "0.png")
    assert read_triplets(file).triplets == library.labels.triplets()
    assert library.labels.import_file(file) == Imported(0, 1, [])
    assert "not in this library" in empty.labels.import_file(file).problems[0].reason


def test_a_later_page_reaches_another_library(library, empty, photos, tmp_path):
    first, second = (Image.new("RGB", (60, 40), colour) for colour in ("red", "blue"))
    first.save(photos / "book.pdf", save_all=True, append_images=[second])
    library.index()
    page = PictureKey(digest_of(photos / "book.pdf"), 1)
    library.labels.add([Round(text="blue")], page)
    library.labels.export(tmp_path / "labels.jsonl")
    empty.labels.import_file(tmp_path / "labels.jsonl")
    assert empty.labels.triplets() == library.labels.triplets()
    assert library.labels.export(tmp_path / "labels.csv") == Exported(0, 0, 1)


def test_an_import_reports_what_only_the_pictures_reveal(empty, photos):
    (photos / "broken.png").write_text("no picture")
    shutil.copy(photos / "0.png", photos / "copy.png")
    (photos / "a.jsonl").write_text(
        """{"text": "red", "target": "broken.png"}
        {"text": "red", "target": "gone.png"}
        {"reference": "0.png", "target": "copy.png"}
        {"rounds": [{"image": "0.png", "crop": [9000, 0, 5, 5]}], "target": "1.png"}
        {"text": "red", "target": "0.png"}
        {"text": "red", "target": "copy.png"}"""
    )
    done = empty.labels.import_file(photos / "a.jsonl")
    assert (done.added, done.known, [line for line, _ in done.problems]) == (1, 1, [1, 2, 3, 4])


def test_an_import_that_was_stopped_can_be_run_again(empty, tmp_path, monkeypatch):
    monkeypatch.setattr("desktop_cir.labelling.importing.throttled", lambda listener: listener)
    write_picture(tmp_path / "0.png", 0)
    (tmp_path / "a.csv").write_text("text,target\n" + "".join(f"{n},0.png\n" for n in range(600)))

    def stop(progress):
        if progress.done == 550:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        empty.labels.import_file(tmp_path / "a.csv", listener=stop)
    assert empty.labels.import_file(tmp_path / "a.csv") == Imported(100, 500, [])
