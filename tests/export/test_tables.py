from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_cir import CirError
from desktop_cir.export.exporter import Layout
from desktop_cir.export.tables import Table, typed, write_csv, write_xlsx
from tests.export.conftest import HEADER, ROWS, read_csv

LIKE_FORMULAS = ["=1+1", "+1", "-A1", "@SUM(A1)", "\t=1", " =1", "{=A1}", "mailto:a@shop.example"]


def read_xlsx(file):
    return list(openpyxl.load_workbook(file).active.iter_rows())


def test_a_table_has_the_catalogues_columns(shop, photos, autumn, out):
    shop.export.write(autumn(), out / "a.csv")
    header, boot, picture, *_ = read_csv(out / "a.csv")
    assert header[:3] == ["title", "sku", "price"]
    wanted = {"sku": "00102", "Option1 Value": "Red", "path": str(photos / "1.png")}
    assert dict(zip(header, boot, strict=True)).items() >= wanted.items()
    assert picture[:3] == ["3", "", ""]


def test_a_workbook_keeps_codes_as_text_and_amounts_as_numbers(shop, autumn, out):
    columns = ["SKU", "Variant SKU", "price", "cost per item"]
    shop.export.write(autumn(), out / "a.xlsx", Layout(columns))
    assert [[cell.value for cell in row] for row in read_xlsx(out / "a.xlsx")][:4] == [
        ["sku", "Variant SKU", "price", "Cost per item"],
        ["00102", "00102", 99.9, 33.17],
        [None] * 4,
        ["201", "201", 1200, 417.17],
    ]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_reimportable_table_has_every_variant(shop, autumn, out, suffix):
    file = out / f"again{suffix}"
    shop.export.write(autumn()[:3], file, Layout(reimportable=True))
    if suffix == ".csv":
        assert read_csv(file) == [HEADER, *ROWS[:3]]
    shop.catalog.import_file(file, name="again")
    red = shop.collections.product("00102", "again")
    assert (red.title, red.price, len(shop.catalog.views(red))) == ("Boot", 99.9, 2)


def test_only_plain_numbers_become_numbers():
    assert typed("stock", ["-3", "", "0.50"]) == [Decimal(-3), "", Decimal("0.50")]
    assert typed("article_id", ["12"]) == ["12"]
    for texts in (["1", "01"], ["5901234123457"], ["1.200"]):
        assert typed("size", texts) == texts


def test_no_text_becomes_a_formula_in_csv(tmp_path):
    @given(st.sampled_from(LIKE_FORMULAS) | st.text("=+-@\t\r\n \"',;A1\u732b"))
    def check(text):
        write_csv(Table([text, "n"], [[text, Decimal("-1.50")]]), tmp_path / "a.csv")
        (name, _), (cell, number) = read_csv(tmp_path / "a.csv")
        assert (name, number) == (cell, "-1.50")
        assert cell in (text, f"'{text}")
        is_amount = cell.startswith("-1") and set(cell[1:]) <= set("1,")
        assert is_amount or not cell.lstrip().startswith(tuple("=+-@"))

    check()


def test_no_text_becomes_a_formula_or_markup_in_a_workbook(tmp_path):
    texts = [*LIKE_FORMULAS, "<r><t>a</t></r>", "<r>&</r>"]
    write_xlsx(Table(texts, [texts]), tmp_path / "a.xlsx")
    for row in read_xlsx(tmp_path / "a.xlsx"):
        assert [(cell.value, cell.data_type, cell.hyperlink) for cell in row] == [
            (text, "s", None) for text in texts
        ]
    with pytest.raises(CirError, match="CSV instead"):
        write_xlsx(Table(["a"], [["a" * 40_000]]), tmp_path / "b.xlsx")
