import sqlite3
from contextlib import closing

from PySide6.QtWidgets import QFileDialog

from desktop_cir.library.layout import DATABASE_FILE
from desktop_cir.ui.sheets.catalogue_dialog import CatalogueDialog
from tests.helpers import write_picture
from tests.ui import test_sheets_common as common

shop, desk = common.shop, common.desk

BAGS = (
    "sku,name,label,price,image\n007,<b>Tote</b>,Big bag,20,3.png\n008,Clutch,Small bag,30,no.png\n"
)


def open_on(desk, file=None):
    dialog = CatalogueDialog(desk.window, desk.library, file)
    dialog.changes = []
    dialog.changed.connect(lambda: dialog.changes.append(dialog.step))
    return desk.turn_to(dialog)


def table(tmp_path, text, encoding="utf-8"):
    (tmp_path / "bags.csv").write_text(text, encoding)
    return tmp_path / "bags.csv"


def figures(dialog):
    return [label.text() for label in dialog.findings.figures.values()]


def cells(dialog):
    model = dialog.findings.table.model()
    columns = range(model.columnCount())
    return [[model.index(row, each).data() for each in columns] for row in range(model.rowCount())]


def choose(choice, words):
    choice.setCurrentText(words)
    choice.activated.emit(choice.currentIndex())


def names(shop):
    return [catalogue.name for catalogue in shop.catalog.all()]


def test_a_table_is_previewed_remapped_named_and_imported(desk, shop, tmp_path, monkeypatch):
    file = table(tmp_path, BAGS)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_, **__: (str(file), ""))
    dialog = open_on(desk)
    desk.push("Import a table")
    desk.wait(lambda: desk.sees("Makes a new catalogue"))
    assert figures(dialog) == ["2", "1", "1", "0"]
    assert cells(dialog)[0] == ["<b>Tote</b>", "007", "20", "3.png", "Big bag"]
    assert names(shop) == ["shop"]

    choose(dialog.form.roles["title"], "label")
    desk.fill(dialog.form.name, "Bags & more")
    assert not desk.button("Import").isEnabled()
    desk.wait(desk.button("Import").isEnabled)
    desk.press("Return")
    desk.wait(lambda: desk.sees("Imported “Bags & more”"))
    assert cells(dialog) == [["3", "008", "no.png"]]
    assert dialog.changes == ["report"]
    assert shop.collections.product("007").title == "Big bag"


def test_advice_on_a_price_list_names_the_field_and_no_option(desk, shop, tmp_path):
    shop.catalog.import_file(table(tmp_path, BAGS))
    (tmp_path / "prices.csv").write_text("sku,price,image\n007,5,3.png\n")
    open_on(desk, tmp_path / "prices.csv")
    desk.wait(lambda: desk.sees('import the whole table under the Name "bags"'))


def test_an_update_says_what_it_would_discontinue(desk, tmp_path):
    file = tmp_path / "shop.csv"
    file.write_text("".join(file.read_text().splitlines(keepends=True)[:-1]))
    open_on(desk, file)
    assert desk.sees("Shopify export")
    assert desk.sees("1 product is not in this table")
    desk.push("Update")
    desk.wait(lambda: desk.sees("1 product marked discontinued"))


def test_an_ambiguous_name_lists_the_files_it_could_mean(desk, shop, photos, tmp_path):
    write_picture(photos / "other" / "4.png", 40)
    shop.index()
    dialog = open_on(desk, table(tmp_path, "sku,image\nA,4.png\nB,3.png\n"))
    dialog.findings.tabs.setFocus()
    desk.press("Right")
    assert figures(dialog) == ["2", "1", "0", "1"]
    [(line, product, name, files)] = cells(dialog)
    assert (line, product, name, files.count("4.png")) == ("2", "A", "4.png", 2)


def test_text_in_another_encoding_is_explained_and_can_be_read(desk, tmp_path):
    dialog = open_on(desk, table(tmp_path, "sku,name,image\n1,Café,3.png\n", "cp1252"))
    assert desk.sees("choose its Encoding")
    assert not desk.button("Import").isEnabled()
    choose(dialog.form.encoding, "Western (Windows)")
    desk.wait(desk.button("Import").isEnabled)
    assert cells(dialog)[0][0] == "Café"
    assert not desk.sees("choose its Encoding")


def test_a_stopped_import_changes_nothing_and_can_start_again(desk, shop, tmp_path):
    dialog = open_on(desk, table(tmp_path, BAGS))
    with closing(sqlite3.connect(shop.folder / DATABASE_FILE)) as other:
        other.execute("BEGIN IMMEDIATE")  # The import cannot finish while this is open.
        desk.push("Import")
        desk.wait(lambda: desk.sees("Saving the catalogue"))
        desk.press("Esc")
    assert dialog.isVisible()
    assert desk.sees("was stopped")
    assert names(shop) == ["shop"]
    desk.push("Import")
    desk.wait(lambda: dialog.step == "report")
    assert names(shop) == ["bags", "shop"]


def test_removing_asks_first(desk, shop):
    dialog = open_on(desk)
    assert [(row.text, row.note) for row in dialog.catalogues.rows] == [("shop", "3 products")]
    desk.push("Remove…")
    desk.press("Return")
    assert not desk.button("Remove it")
    assert not dialog.errand.is_busy
    desk.push("Remove…")
    desk.push("Remove it")
    desk.wait(lambda: desk.sees("Attach your products"))
    assert names(shop) == []
    assert dialog.changes == ["list"]
