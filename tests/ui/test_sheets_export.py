import pytest

from desktop_cir.curation import Entry
from desktop_cir.export.destination import drafting
from desktop_cir.library.members import ProductKey
from desktop_cir.ui.sheets import jobs
from desktop_cir.ui.sheets.export_dialog import ExportDialog
from desktop_cir.ui.state.selection import Selection
from tests.export.conftest import HEADER, read_csv
from tests.ui import test_sheets_common as common

shop, desk = common.shop, common.desk


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def open_on(desk, out, kind, **selection):
    selection = selection or {"collection": "Autumn"}
    dialog = desk.turn_to(ExportDialog(desk.window, desk.library, **selection))
    desk.click_in(dialog.kinds, kind)
    desk.fill(desk.field("Folder"), str(out))
    return dialog


def export(desk, dialog, button="Export"):
    desk.push(button)
    desk.wait(lambda: not dialog.errand.is_busy)


def ticked(dialog):
    return [row.text for row in dialog.options.columns.rows if row.tick == "on"]


def test_pictures_alone_are_offered_no_columns_of_products(desk, shop, photos, out):
    dialog = open_on(desk, out, "Lookbook", picture_ids=[shop.find(photos / "3.png").id])
    assert ticked(dialog) == ["Title"]
    assert not dialog.options.currency.isVisible()


def test_documents_show_no_cost_price_unless_it_is_ticked_for_them(desk, out):
    dialog = open_on(desk, out, "Plain table")
    desk.click_in(dialog.options.columns, "Width")
    assert {"Cost per item", "Width"} <= set(ticked(dialog))
    desk.click_in(dialog.kinds, "Lookbook")
    assert ticked(dialog) == ["Title", "SKU", "Selling price"]
    desk.fill(dialog.options.currency, "$")
    export(desk, dialog)
    page = (out / "Autumn.html").read_text()
    assert "$99.90" in page
    assert "33.17" not in page
    desk.push("Show in")
    assert desk.revealed == [out / "Autumn.html"]

    desk.push("Export again")
    desk.click_in(dialog.options.columns, "Cost per item")
    assert desk.sees("will also see Cost per item")


@pytest.mark.parametrize(
    ("kind", "file", "start"),
    [("Contact sheet", "Autumn.pdf", b"%PDF"), ("Excel table", "Autumn.xlsx", b"PK")],
)
def test_return_exports_with_the_defaults(desk, out, kind, file, start):
    open_on(desk, out, kind)
    desk.press("Return")
    desk.wait(lambda: desk.sees("Exported 4"))
    assert (out / file).read_bytes().startswith(start)


def test_results_keep_their_variant_and_replace_a_file_only_when_told(desk, shop, out):
    where = ["price>95", "price<100"]
    dialog = open_on(
        desk, out, "Plain table", picture_ids=shop.browse(where), where=where, title="../red"
    )
    file = out / shop.export.file_name("../red", ".csv")
    file.write_text("mine")
    desk.push("None")
    export(desk, dialog)
    assert desk.sees("A table needs a column")
    desk.click_in(dialog.options.columns, "SKU")
    export(desk, dialog)
    assert desk.sees("There is already a file")
    desk.press("Return")
    assert desk.field("Name").hasFocus()
    assert file.read_text() == "mine"
    export(desk, dialog)
    desk.fill(desk.field("Name"), file.name)
    assert not desk.button("Replace")
    export(desk, dialog)
    export(desk, dialog, "Replace")
    assert read_csv(file) == [["sku"], ["00102"]]


@pytest.mark.parametrize(
    ("is_product", "expected"), [(True, ["01 1.png", "02 0.png"]), (False, ["01 1.png"])]
)
def test_a_selected_product_is_copied_with_every_view(
    desk, shop, photos, out, is_product, expected
):
    picture = shop.find(photos / "1.png")
    member = ProductKey("shop", "boot") if is_product else picture.key
    cards = Selection([7], entries={7: Entry(member, (picture,))})
    chosen = {"picture_ids": cards.picture_ids, "only_pictures": cards.only_pictures}
    dialog = open_on(desk, out, "Original files", **chosen)
    desk.click(dialog.options.numbered)
    export(desk, dialog)
    assert sorted(file.name for file in (out / "Pictures").iterdir()) == expected


def test_the_table_for_the_shop_has_its_own_header(desk, out):
    export(desk, open_on(desk, out, "Table for the shop"))
    rows = read_csv(out / "Autumn.csv")
    assert (rows[0], len(rows)) == (HEADER, 5)


def test_copying_names_the_folder_that_is_offline(desk, shop, photos, out):
    photos.rename(photos.with_name("away"))
    shop.index()
    dialog = open_on(desk, out, "Original files")
    assert desk.sees("photos, or they are not copied")
    export(desk, dialog)
    assert desk.sees("4 pictures are offline")

    photos.with_name("away").rename(photos)
    desk.push("Export again")
    desk.click(dialog.options.numbered)
    export(desk, dialog)
    assert desk.sees("Copied 4 files")
    assert not desk.sees("offline")
    assert min(file.name for file in (out / "Autumn").iterdir()) == "01 1.png"


def test_stopping_leaves_the_dialog_open_and_no_draft_behind(desk, out):
    dialog = open_on(desk, out, "Contact sheet")
    desk.button("Export").click()
    draft = out / ".0123456789ab.part"
    draft.touch()
    desk.button("Stop").click()
    assert dialog.isVisible()
    assert desk.sees("was stopped")
    assert desk.button("Export").isEnabled()
    desk.wait(lambda: not draft.exists())


def test_stopping_spares_other_files_and_the_drafts_of_running_exports(out):
    (out / ".mine.part").touch()
    with drafting(out / "a.pdf") as draft:
        jobs.remove_drafts(None, out)
        assert {file.name for file in out.iterdir()} == {".mine.part", draft.name}


def test_a_collection_that_has_gone_is_a_message(desk):
    desk.turn_to(ExportDialog(desk.window, desk.library, collection="Spring"))
    assert desk.sees("'Spring'")
    assert not desk.button("Export").isEnabled()
