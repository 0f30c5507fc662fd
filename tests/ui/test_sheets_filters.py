import pytest
from PySide6.QtCore import QPoint

from desktop_cir.library.conditions import Condition
from desktop_cir.library.fields import FieldSummary
from desktop_cir.ui.sheets.filter_fields import COLUMN_ICONS, GROUPS
from desktop_cir.ui.sheets.filter_panel import FilterPanel
from desktop_cir.ui.sheets.filter_ranges import RangeEditor
from desktop_cir.ui.sheets.filter_words import describe
from desktop_cir.ui.widgets.buttons import Icon
from tests.helpers import write_picture
from tests.ui import test_sheets_common as common

shop, desk = common.shop, common.desk


def open_on(desk, *where):
    panel = FilterPanel(desk.window, desk.library)
    panel.changes = []
    panel.changed.connect(panel.changes.append)
    panel.pop_up(desk.window, where)
    desk.wait(lambda: panel.editor)
    return panel


def find(desk, words):
    desk.fill(desk.field("Find a filter"), words)
    desk.press("Return")


def matches(shop, panel):
    return sorted(picture.path.name for picture in shop.pictures(shop.browse(panel.where)))


def test_a_range_is_typed_or_dragged_and_other_conditions_stay(desk, shop, photos):
    folder = f"folder={photos}"
    panel = open_on(desk, folder, "price<120")
    assert desk.field("Price up to").text() == "120"
    find(desk, "price")
    for wrong, advice in (("2.000", "Write a plain number"), ("500", "ends before it starts")):
        desk.fill(desk.field("Price from"), wrong)
        desk.press("Return")
        assert desk.sees(advice)
    desk.fill(desk.field("Price from"), "90,5")
    desk.press("Return")
    assert panel.changes == [(folder, "price<120", "price>=90.5")]
    assert matches(shop, panel) == ["1.png"]

    slider = desk.field("Range")
    desk.click(slider, QPoint(slider.width() - 1, 10))
    assert panel.where == (folder, "price>=90.5")
    desk.push("Clear all")
    assert panel.changes[-1] == (folder,)


def test_values_are_required_or_left_out(desk, shop, photos):
    write_picture(photos / "absent.png", 9)  # The hat is offered only once it has a picture.
    shop.index()
    shop.tags.add("a", [photos / "3.png", photos / "2.png"])
    shop.tags.add('"b"', [photos / "3.png"])
    panel = open_on(desk)
    desk.click_in(panel.fields, "Title")
    values = panel.editor.values
    assert (values.rows[0].text, values.rows[0].note) == ("Boot", "2")
    desk.click_in(values, "Boot")
    desk.click_in(values, "Bag")
    assert panel.changes == [("Title=Boot",), ("Title=Bag",)]
    desk.click_in(values, "Bag", at_end=True)
    desk.press("End", "-")
    assert panel.where == ("Title!=Bag", "Title!=Hat")
    assert matches(shop, panel) == ["0.png", "1.png"]
    desk.push("Clear", panel.editor.parent())

    find(desk, "tag")
    desk.press("Space", "Down", "Space")
    assert len(panel.where) == 2
    assert matches(shop, panel) == ["3.png"]


def test_one_of_fifty_columns_is_found_by_name_or_value(desk, shop, tmp_path):
    columns = [f"Fact {number}" for number in range(50)]
    rows = [["sku", "image", *columns], ["A", "3.png", *["plain"] * 49, "<i>Suede</i>"]]
    (tmp_path / "wide.csv").write_text("\n".join(map(",".join, rows)))
    shop.catalog.import_file(tmp_path / "wide.csv")
    panel = open_on(desk)
    find(desk, "fact 37")
    assert [row.text for row in panel.fields.rows] == ["Catalogue columns", "Fact 37"]
    find(desk, "tan")
    assert panel.editor.values.current.text == "Tan"
    find(desk, "zebra")
    assert desk.sees("No filter or value")
    find(desk, "suede")
    desk.press("Return", "Esc")
    assert panel.where == ("Fact 49=<i>Suede</i>",)
    assert matches(shop, panel) == ["3.png"]
    assert not panel.isVisible()


def test_a_colour_is_picked_or_typed_beside_the_catalogues_own(desk, shop):
    panel = open_on(desk, "colour=red")
    find(desk, "colour")
    desk.push("Burgundy")
    assert panel.where == ("colour=red", "colour=#7A1F2B")
    desk.fill(desk.field("Colour in hex"), "wine")
    desk.press("Return")
    assert desk.sees("Write it as")
    desk.fill(desk.field("Colour in hex"), "ff0000")
    assert panel.where == ("colour=red", "colour=#FF0000")
    desk.field("Shade").setFocus()
    desk.press("Down")
    assert panel.where == ("colour=red", "colour=#F50000")


def test_every_field_offers_a_condition_that_the_library_takes(desk, shop, photos):
    shop.ratings.set([photos / "3.png"], 5)
    panel = open_on(desk)
    offered = [row for row in panel.fields.rows if not row.is_heading]
    assert {row.key for row in offered} == {field.name for field in shop.fields()}
    for row in offered:
        panel.set_where(())
        panel.fields.go_to(row.key)
        panel.editor.setFocus()
        if isinstance(panel.editor, RangeEditor):
            desk.type("0")
            desk.press("Return")
        else:
            desk.press("Space")
        assert len(panel.where) == 1, row.key
        assert matches(shop, panel) or row.key == "colour", panel.where


@pytest.mark.parametrize(
    ("field", "typed", "written"),
    [
        (
            FieldSummary("taken", "date", True, "2021-01-05", "2024-12-31"),
            ("2023-7", "2023"),
            ("taken>=2023-07", "taken<=2023"),
        ),
        (
            FieldSummary("size", "number", True, 900, 9e6),
            ("0.5", "2"),
            ("size>=500000", "size<=2000000"),
        ),
    ],
)
def test_dates_and_megabytes_are_written_as_the_library_reads_them(desk, field, typed, written):
    editor, edits = RangeEditor(field), []
    editor.setParent(desk.window)
    editor.edited.connect(edits.append)
    editor.show()
    editor.setFocus()
    desk.type(typed[0])
    desk.press("Tab")
    editor.show_conditions([Condition.read(each) for each in edits[-1]])
    desk.type(typed[1])
    desk.press("Return")
    assert edits[-1] == written


def test_the_font_has_every_fields_icon(desk):
    for icons in (*GROUPS.values(), COLUMN_ICONS):
        for name in icons.values():
            assert not Icon(name).grab().isNull()


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("price<120", "Price under 120"),
        ("in_stock=yes", "In stock"),
        ("transparent!=yes", "Not transparent"),
        ("width>=2000", "Width from 2000 px"),
        ("size<=2000000", "File size up to 2 MB"),
        ("taken<2023-07", "Taken before 2023-07"),
        ("rating>=3", "3 stars or more"),
        ("rating=0", "Unrated"),
        ("format!=png", "Not PNG"),
        ("orientation=portrait", "Portrait"),
        ("color=#7a1f2b", "Colour: #7A1F2B"),
        ("product.size=38", "Size: 38"),
        ("product_type_name!=Dress", "Product type name: not Dress"),
        ("nonsense\n", "nonsense "),
    ],
)
def test_a_chips_words(condition, words):
    assert describe(condition) == words
