"""However a table is saved, it gives the same products or a message that names the cause."""

import csv
import json

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_cir import CirError
from desktop_cir.catalog import files
from desktop_cir.catalog.numbers import readings
from desktop_cir.catalog.tables import read_table

CLEAN = "sku,title,price,stock\n007,Café chair,1250.50,3\n008,Stool,19.99,0\n"
EXPECTED = [("007", "Café chair", 1250.5, True), ("008", "Stool", 19.99, False)]
SAVED = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "a delimiter line": "sep=;\n" + CLEAN.replace(",", ";"),
    "other headers": CLEAN.replace("sku,title,price,stock", "SKU , Name,Price (EUR),In stock?"),
    "titles": "Autumn list,,,\nExported,2024-09-01,,\n\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "the header again": CLEAN.replace("008", "sku,title,price,stock\n008"),
    "spaces": CLEAN.replace(",", " , "),
    "currency": CLEAN.replace("1250.50", '"€ 1.250,50"').replace("19.99", "$19.99"),
    "guarded codes": CLEAN.replace("007", "'007").replace("008", '"=""008"""'),
    "stock in words": CLEAN.replace(",3", ",In stock").replace(",0\n", ",Sold out\n"),
    "totals": CLEAN + ",,1270.49,3\nTotal,,1270.49,3\n",
    "full-width digits": CLEAN.replace("19.99", "１９.９９"),
}


def seen(shop):
    products = map(shop.product, ("007.jpg", "008.jpg"))
    return [(each.sku, each.title, each.price, each.in_stock) for each in products]


@pytest.fixture(autouse=True)
def _pictures(shop):
    shop.add("007.jpg", "008.jpg")


@pytest.mark.parametrize("way", SAVED)
def test_ways_of_saving(shop, way):
    assert shop.load(SAVED[way]).products == 2
    assert seen(shop) == EXPECTED


def test_a_workbook_with_a_cover_and_a_title(shop):
    with xlsxwriter.Workbook(shop.folder / "products.xlsx") as book:
        book.add_worksheet("Cover").write(0, 0, "Autumn")
        sheet = book.add_worksheet("Products")
        sheet.write(0, 1, "Our range")
        sheet.write_row(2, 1, ["sku", "title", "price", "stock", "weight"])
        sheet.write_row(3, 1, ["007", "Café chair", 1250.5, 3, 1.234])
        sheet.write_row(4, 1, ["008", "Stool", 19.99, False, 2])
        sheet.write_row(5, 1, [9, "Bench"])
    report = shop.catalog.import_file(shop.folder / "products.xlsx")
    assert seen(shop) == EXPECTED
    assert [(row.line, row.name) for row in report.unmatched] == [(6, "9")]
    assert shop.where("weight<1.5") == ["007.jpg"]


def test_json_lines(shop):
    objects = [
        {"sku": "007", "title": "Café chair", "price": 1250.5, "stock": 3, "tags": ["oak", "new"]},
        {"title": "Stool", "sku": "008", "price": 19.99, "stock": False, "note": None},
    ]
    shop.load("\n\n".join(map(json.dumps, objects)), "products.jsonl")
    assert seen(shop) == EXPECTED
    assert shop.where("tags=oak") == ["007.jpg"]


def test_another_encoding_has_to_be_named(shop):
    file = shop.folder / "products.csv"
    file.write_bytes(CLEAN.encode("cp1252"))
    with pytest.raises(CirError, match=r"not UTF-8 text.*--encoding"):
        shop.catalog.import_file(file)
    with pytest.raises(CirError, match="no encoding"):
        shop.catalog.import_file(file, encoding="latin-99")
    shop.catalog.import_file(file, encoding="cp1252")
    assert seen(shop) == EXPECTED


def test_an_ambiguous_number_needs_a_witness_or_an_option(shop):
    table = "sku;price\n007;12\n008;1.234\n"
    with pytest.raises(CirError, match=r"Line 3 .*'1.234' under 'price'.*--decimal"):
        shop.load(table)
    for mark, price in (".", 1.234), (",", 1234):
        shop.load(table, decimal=mark)
        assert shop.product("008.jpg").price == price
    shop.load(table.replace("12", "12,50"))
    assert shop.product("008.jpg").price == 1234


def test_text_in_a_format_with_real_numbers_is_still_in_doubt(shop):
    with pytest.raises(CirError, match="--decimal"):
        shop.load('{"sku": "007", "price": 9.5, "stock": "1.200"}', "products.jsonl")


@pytest.mark.parametrize("form", ["2024-03-{}", "{}/03/2024", "3/{}/2024 9:30", "{} Mar 2024"])
def test_dates(shop, form):
    shop.load(f"sku,launch\n007,{form.format('02')}\n008,{form.format(20)}\n")
    assert shop.where("launch=2024-03", "launch<2024-03-10") == ["007.jpg"]


def test_ambiguous_dates_stay_text_and_are_noted(shop):
    (note,) = shop.load("sku,launch\n007,01/02/2024\n").notes
    assert note.startswith("Line 2: '01/02/2024' under 'launch' may be day or month first")
    assert shop.where("launch=01/02/2024") == ["007.jpg"]


def test_a_price_that_is_no_number_is_unknown_and_noted(shop):
    report = shop.load("sku,price\n007,on request\n008,5\n")
    assert report.notes == ["Line 2: 'on request' under 'price' counts as unknown."]
    assert shop.where("price<100") == ["008.jpg"]


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("a.csv", "", "no products"),
        ("a.csv", "sku,price\n", "no products"),
        ("a.csv", "007.jpg,5\n008.jpg,6\n", "no header"),
        ("a.csv", 'sku,title\n007,"Chair\n008,Stool\n', "Line 2 .* quotation mark"),
        ("a.csv", 'sku,title\n007,"a\nb"\n008,Stool, tall\n', "Line 4 .* 3 cells"),
        ("a.csv", "sku,title\n1.23E+12,Chair\n", "Line 2 .* rounded"),
        ("a.csv", "colour,shape\nred,round\n", "--match-column one of colour, shape"),
        ("a.jsonl", '{"sku": "007"}\n[1]\n', "Line 2 .* not a JSON object"),
        ("a.xlsx", CLEAN, "cannot be read as a workbook"),
    ],
)
def test_refusals(shop, file, text, message):
    with pytest.raises(CirError, match=message):
        shop.load(text, file)
    assert shop.catalog.all() == []


def test_a_row_with_a_word_such_as_photo_is_no_header(shop):
    assert shop.load("shot,kind\n007.jpg,Photo\n008.jpg,Print\n").matched == 2


def test_a_missing_file(shop):
    with pytest.raises(CirError, match="Cannot read"):
        shop.catalog.import_file(shop.folder / "none.csv")


def test_the_limit_counts_rows_and_not_lines(shop, monkeypatch):
    monkeypatch.setattr(files, "MAX_ROWS", 2)
    assert shop.load('sku,title\n007,"a\nb\nc"\n\n008,d\n').products == 2
    with pytest.raises(CirError, match="more than 2 rows"):
        shop.load(CLEAN + "009,Bench,5,1\n")
    with pytest.raises(CirError, match="more than 2 rows"):
        shop.load('{"sku": 1}\n' * 3, "products.jsonl")


@settings(max_examples=60)
@given(
    st.lists(st.text("ab ,;|\t\"'\né=", max_size=8).map(str.strip), min_size=1, max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_cells_survive_any_dialect(tmp_path_factory, titles, delimiter, quoting):
    file = tmp_path_factory.mktemp("table") / "table.csv"
    rows = [[f"0{number}", title] for number, title in enumerate(titles)]
    with file.open("w", newline="", encoding="utf-8-sig") as stream:
        writer = csv.writer(stream, delimiter=delimiter, quoting=quoting)
        writer.writerows([["sku", "title"], *rows])
    assert [[row.get("sku"), row.get("title")] for row in read_table(file).rows] == rows


@given(
    st.integers(-(10**10), 10**10),
    st.sampled_from([".", ".,", ".'", ",", ",.", ", ", ",\u202f"]),
    st.sampled_from(["{}", "${}", "{} €", "EUR {}"]),
)
def test_an_amount_with_cents_has_one_reading(cents, marks, form):
    written = f"{cents / 100:,.2f}".translate({ord("."): marks[0], ord(","): marks[1:]})
    assert readings(form.format(written)) == {marks[0]: cents / 100}
