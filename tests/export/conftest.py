import csv
import sys

import pytest

from desktop_cir.cli import main

HEADER = [
    *("Handle", "Title", "Option1 Name", "Option1 Value", "Variant SKU", "Variant Price"),
    *("Cost per item", "Image Src", "Image Position", "Variant Image"),
]
URL = "https://shop.example/"
ROWS = [
    [
        "boot",
        "Boot",
        "Colour",
        "Black",
        "00101",
        "89.90",
        "31.17",
        f"{URL}0.png",
        "1",
        f"{URL}0.png",
    ],
    ["boot", "", "", "Red", "00102", "99.90", "33.17", f"{URL}1.png", "2", f"{URL}1.png"],
    ["bag", "Bag", "Colour", "Tan", "201", "1200", "417.17", f"{URL}2.png", "1", ""],
    ["hat", "Hat", "Colour", "Grey", "301", "15", "4.17", f"{URL}absent.png", "1", ""],
]


def import_rows(library, file, rows):
    with file.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([HEADER, *rows])
    library.catalog.import_file(file, name=file.stem)


def read_csv(file):
    with file.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


@pytest.fixture
def shop(tmp_path, photos, library):
    """`photos` with a catalogue, and "Autumn": the red boot, 3.png, the bag and the hat."""
    import_rows(library, tmp_path / "shop.csv", ROWS)
    product = library.collections.product
    members = [product("00102"), photos / "3.png", product("bag"), product("301")]
    library.collections.add("Autumn", members)
    return library


@pytest.fixture
def autumn(shop):
    return lambda: shop.collections.entries("Autumn")


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.fixture
def cir(shop, photos, monkeypatch, capsys):
    """Runs a command in the folder of photos, and gives its status, output and errors."""
    monkeypatch.chdir(photos)
    monkeypatch.setenv("DESKTOP_CIR_LIBRARY", str(shop.folder))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["desktop-cir", *map(str, arguments)])
        status = 0
        try:
            main()
        except SystemExit as error:
            status = error.code
        return status, *capsys.readouterr()

    return run
