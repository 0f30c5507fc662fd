import json
import shutil
from pathlib import Path

from tests.export.conftest import ROWS, import_rows, read_csv


def reply(cir, *arguments):
    status, output, errors = cir(*arguments, "--json")
    assert status == 0, errors
    return json.loads(output)


def test_curating_products(cir, photos):
    assert (
        reply(cir, "collection", "add", "A", "3.png", "--sku", "00102", "--sku", 301)["added"] == 3
    )
    cir("collection", "move", "A", "--sku", "boot", "--before", 1)
    cir("collection", "note", "A", "Cover", "3.png")
    cir("collection", "rename", "A", "B")
    assert cir("collection", "show", "B")[1].splitlines() == [
        f"{photos / '1.png'}  00102  Boot",
        f"{photos / '3.png'}  # Cover",
        "(no picture)  301  Hat",
    ]
    shown = reply(cir, "collection", "show", "B")["results"]
    assert [(each["path"], each["copies"]) for each in shown[1:]] == [
        (str(photos / "3.png"), []),
        (None, []),
    ]
    more = reply(cir, "collection", "more", "B")
    assert (len(more["results"]), len(more["request"]["rounds"][0]["like"])) == (3, 2)
    assert reply(cir, "rate", 4, "2.png", "3.png") == {"changed": 2}
    assert reply(cir, "rate", "clear", "2.png", "0.png") == {"changed": 1}


def test_a_picture_names_its_product_unless_it_is_a_member_itself(cir):
    def shown():
        results = reply(cir, "collection", "show", "A")["results"]
        return [(Path(each["path"]).name, each["note"]) for each in results]

    cir("collection", "add", "A", "0.png", "--sku", "00102", "--sku", "201")
    reply(cir, "collection", "move", "A", "2.png", "--before", 1)
    reply(cir, "collection", "note", "A", "Red", "1.png")
    assert shown() == [("2.png", ""), ("0.png", ""), ("1.png", "Red")]
    assert reply(cir, "collection", "remove", "A", "0.png") == {"removed": 1}
    assert shown() == [("2.png", ""), ("1.png", "Red")]
    assert reply(cir, "collection", "remove", "A", "1.png", "3.png") == {"removed": 1}
    assert shown() == [("2.png", "")]


def test_exporting_results_and_paths(cir, photos, out, tmp_path):
    found = reply(cir, "search", "a", "--top", 4)
    (out / "found.json").write_text(json.dumps(found, indent=1))
    reply(cir, "export", "--results", out / "found.json", "--to", out / "a.csv", "--column", "path")
    assert read_csv(out / "a.csv")[1:] == [[each["path"]] for each in found["results"]]
    assert "Cost per item" in reply(cir, "export", "0.png", "--list-columns")["columns"]
    assert reply(cir, "export", "0.png", "--copy-to", out)["files"] == [str(out / "0.png")]

    (photos / "2.png").rename(tmp_path / "away.png")
    status, output, errors = cir("export", "--collection", "Autumn", "--copy-to", out, "--json")
    assert (status, json.loads(output)["exported"]) == (1, 2)
    assert f"Connect {photos} (1)" in errors


def test_exported_results_keep_the_variant_that_met_the_filter(cir, shop, out, tmp_path):
    small = ["bag", "", "", "Small", "202", "800", *[""] * 4]
    import_rows(shop, tmp_path / "shop.csv", [ROWS[2], small])
    found = reply(cir, "search", "a", "--where", "price<1000", "--where", "name=2.png")
    (out / "found.json").write_text(json.dumps(found))
    columns = "--column", "sku", "--column", "price"
    reply(cir, "export", "--results", out / "found.json", "--to", out / "a.csv", *columns)
    assert [(sku, float(price)) for sku, price in read_csv(out / "a.csv")[1:]] == [("202", 800)]


def test_duplicates(cir, shop, photos):
    assert reply(cir, "duplicates") == {"groups": []}
    shutil.copy(photos / "0.png", photos / "copy.png")
    shop.index()
    (group,) = reply(cir, "duplicates")["groups"]
    assert group["spare_bytes"] == (photos / "copy.png").stat().st_size
    assert group["results"][0]["copies"] == [str(photos / "copy.png")]
    assert f"the same  {photos / 'copy.png'}" in cir("duplicates")[1]


def test_mistakes_give_one_line(cir, shop, photos):
    shop.collections.add("Empty", [])
    (photos / "taken.csv").touch()
    mistakes = {
        "collection add A --sku 999": "No product has",
        "collection move Autumn trip/4.png": "Add it first",
        "collection rename Autumn EMPTY": "already",
        "collection more Empty": "no pictures",
        "rate 6 0.png": "not one of",
        "rate 3": "Missing argument",
        "export --to a.pdf": "--collection",
        "export 0.png": "--to FILE",
        "export 0.png --to a.doc": ".xlsx",
        "export 0.png --to taken.csv": "--overwrite",
        "export 0.png --to nowhere/a.csv": "folder exists",
        "export 0.png --copy-to 1.png": "1.png",
        "export 0.png --to a.csv --column cost": "Cost per item",
        "export 0.png --to a.pdf --reimportable": "CSV or XLSX",
        "export 3.png --to a.csv --reimportable": "is a product",
        "export --collection Empty --to a.csv": "nothing to export",
        "export --results 0.png --to a.csv": "no results",
    }
    for arguments, cause in mistakes.items():
        status, output, errors = cir(*arguments.split(), "--json")
        assert (bool(status), output, errors.count("\n")) == (True, "", 1), arguments
        assert cause in errors
