import json
import shutil

import pytest
from xlsxwriter import Workbook

from desktop_cir import CirError, Round
from desktop_cir.labelling import records
from desktop_cir.labelling.reading import TripletFile, read_triplets
from desktop_cir.labelling.triplet import Triplet
from tests.helpers import write_picture


def write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode())
    return file


def simple(reference, text, target):
    return Triplet((Round(image=reference, text=text),), target)


TABLES = {
    "plain.csv": 'reference,text,target\n0.png,"red, or\npink",trip/4.png\n,süß,1.png\n',
    "excel.csv": "\ufeffOur labels;;;\r\n;;;\r\nTarget;Note; TEXT ;Reference image\r\n"
    'trip\\4.png;x;"red, or\r\npink";0.png\r\n;;;\r\n1.png;;süß\r\n',
    "tabs.tsv": 'reference\tfeedback\ttarget\n0.png\t"red, or\npink"\t./trip/4.png\n\tsüß\t1.png',
    "lines.jsonl": '\ufeff{"reference": "0.png", "Text": "red, or\\npink", "target": "trip/4.png"}'
    '\r\n\r\n{"reference": null, "text": "süß", "target": "1.png", "kind": "mine"}',
    "rounds.json": '{"rounds": [{"image": "0.png", "text": "red, or\\npink"}], '
    '"target": "trip/4.png"}\n{"rounds": [{"text": "süß"}], "target": "1.png"}\n',
}


@pytest.fixture
def expected(photos):
    first = simple(photos / "0.png", "red, or\npink", photos / "trip/4.png")
    return TripletFile([first, simple(None, "süß", photos / "1.png")], [])


@pytest.mark.parametrize("name", TABLES)
def test_every_format_gives_the_same_triplets(name, photos, tmp_path, expected):
    assert read_triplets(write(photos / name, TABLES[name])) == expected
    assert read_triplets(write(tmp_path / "away" / name, TABLES[name]), photos) == expected


def test_a_workbook(photos, expected):
    rows = [
        ["Labels"],
        [],
        ["Reference", "Text", "Target"],
        [0, "red, or\npink", 4],
        ["", "süß", 1],
    ]
    with Workbook(photos / "labels.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    assert read_triplets(photos / "labels.xlsx", photos) == expected


def test_another_encoding_is_named_and_never_guessed(photos, expected):
    file = photos / "old.csv"
    file.write_bytes(TABLES["plain.csv"].encode("cp1252"))
    with pytest.raises(CirError, match="not UTF-8"):
        read_triplets(file)
    assert read_triplets(file, encoding="cp1252") == expected


@pytest.mark.parametrize(
    ("name", "row", "reason"),
    [
        ("a.csv", "0.png,red,gone.png", "no picture at"),
        ("a.csv", "0.png,red,4.png", "no picture at"),
        ("a.csv", "0.png,red,https://example.com/1.png", "web address"),
        ("a.csv", "0.png,red", "target is missing"),
        ("a.csv", ",,1.png", "needs a search"),
        ("a.csv", "1.png,,1.png", "reference itself"),
        ("a.csv", "0.png,red, flat,1.png", "more cells"),
        ("a.csv", '0.png,"red" please,1.png', "quotation"),
        ("a.csv", '0.png,"red,1.png', "quotation"),
        ("a.csv", f"0.png,{'a' * 2001},1.png", "2,000 characters"),
        ("a.csv", f"0.png,red,{'a' * 300}\0.png", "no picture at"),
        ("a.jsonl", '{"text": "red", "target": "1.png"', "not a JSON object"),
        ("a.jsonl", '{"reference": "0.png", "words": "red", "target": "1.png"}', '"text" is'),
        ("a.jsonl", '{"from": "0.png", "text": "red", "target": "1.png"}', "name it reference"),
        ("a.jsonl", "[1]", "not a JSON object"),
        ("a.jsonl", '{"text": {}, "target": "1.png"}', "must be text"),
        ("a.jsonl", '{"text": "red", "target": ["1.png"]}', "must be text"),
        ("a.jsonl", '{"text": "red", "target": {"sha256": "x"}}', "by its path"),
        ("a.jsonl", '{"rounds": [{"txt": "red"}], "target": "1.png"}', "no key 'txt'"),
        ("a.jsonl", '{"rounds": [], "text": "red", "target": "1.png"}', "either"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_a_bad_row_is_reported_with_its_line_and_the_rest_are_kept(photos, name, row, reason):
    start, good = 'reference,text,target\n,"two\nlines",1.png\n', ",red,2.png\n"
    if name == "a.jsonl":
        good = '{"text": "red", "target": "2.png"}\n'
        start = f"{good}\n\n"
    found = read_triplets(write(photos / name, f"{start}{row}\n{good}{row}\n{good}"))
    assert len(found.triplets) == 3
    assert [line for line, _ in found.problems] == [4, 6]
    assert reason in found.problems[0].reason


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("a.csv", "", "no header"),
        ("a.csv", "0.png,red,1.png\n", "no header"),
        ("a.csv", "reference,text,target\n", "no triplets"),
        ("a.xlsx", "rubbish", "workbook"),
        ("a.json", "[]", "no triplets"),
        ("a.json", '[{"target": "1.png"},\n{"tar', "from line 2"),
        ("a.json", '[{"target": "1.png"}]\n[{"target": "1.png"}]', "goes on"),
        ("cap.dress.test.json", '[{"candidate": "0", "captions": ["a", "b"]}]', "no targets"),
    ],
)
def test_a_file_that_holds_no_triplets_is_refused(photos, name, text, reason):
    with pytest.raises(CirError, match=reason):
        read_triplets(write(photos / name, text))


def test_wrong_paths_and_the_limits(photos, monkeypatch):
    file = write(photos / "a.csv", "text,target\n" + "red,1.png\n" * 3)
    with pytest.raises(CirError, match="Cannot read"):
        read_triplets(photos / "gone.csv")
    with pytest.raises(CirError, match="no folder"):
        read_triplets(file, photos / "gone")
    with pytest.raises(CirError, match="more than 200,000 rows"):
        read_triplets(write(photos / "long.jsonl", "{}\n" * 300_000))
    for limit, value, reason in [("MAX_ROWS", 2, "more than 2 rows"), ("MAX_BYTES", 9, "MB")]:
        monkeypatch.setattr(records, limit, value)
        with pytest.raises(CirError, match=reason):
            read_triplets(file)


def test_shoes(tmp_path):
    clog = write_picture(tmp_path / "womens_clogs/0/img_womens_clogs_1.png", 1)
    boot = write_picture(tmp_path / "womens_boots/1/img_womens_boots_1.png", 2)
    entries = [
        {"ImageName": name, "ReferenceImageName": clog.name, "RelativeCaption": "is taller"}
        for name in (boot.name, "img_womens_flats_1.png")
    ]
    file = write(tmp_path / "relative_captions_shoes.json", json.dumps(entries, indent=3))
    found = read_triplets(file)
    assert found.triplets == [simple(clog, "is taller", boot)]
    ((line, reason),) = found.problems
    assert (line, reason.startswith("Entry 2: There is no img_womens_flats_1.png")) == (7, True)


def test_fashion_iq(tmp_path):
    one, other = (write_picture(tmp_path / f"dress/B00{seed}.png", seed) for seed in (1, 2))
    shutil.copytree(tmp_path / "dress", tmp_path / "toptee")
    entries = [{"target": "B002", "candidate": "B001", "captions": ["is red.", "has straps"]}]
    file = write(tmp_path / "captions/cap.dress.train.json", json.dumps(entries, indent=4))
    write(tmp_path / "image_splits/split.dress.train.json", '["B001", "B002"]')
    expected = TripletFile([simple(one, "is red and has straps", other)], [])
    assert read_triplets(file) == expected

    write_picture(tmp_path / "resized/B002.png", 3)
    assert "could be" in read_triplets(file).problems[0].reason
    assert read_triplets(file, tmp_path / "dress") == expected


def test_cirr(tmp_path):
    paths = {"train-1-0-img0": "./train/34/a.png", "train-2-1-img1": "./train/7/a.png"}
    one, other = (write_picture(tmp_path / "img_raw" / path, len(path)) for path in paths.values())
    entry = {
        "pairid": 12,
        "reference": "train-1-0-img0",
        "target_hard": "train-2-1-img1",
        "target_soft": {"train-2-1-img1": 1.0},
        "caption": "add a dog",
        "img_set": {"id": 1, "members": list(paths), "reference_rank": 0, "target_rank": 1},
    }
    file = write(tmp_path / "captions/cap.rc2.train.json", json.dumps([entry]))
    write(tmp_path / "image_splits/split.rc2.train.json", json.dumps(paths))
    assert read_triplets(file) == TripletFile([simple(one, "add a dog", other)], [])


def test_paths_of_another_computer_are_found_only_in_folders_that_agree(photos):
    rows = "text,target\nred,D:\\Work\\Trip\\4.PNG\nred,/srv/home/5.png\n"
    found = read_triplets(write(photos / "a.csv", rows), photos)
    assert found.triplets == [simple(None, "red", photos / "trip/4.png")]
    assert [line for line, _ in found.problems] == [3]
