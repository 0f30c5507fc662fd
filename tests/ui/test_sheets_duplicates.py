import shutil

from PIL import Image

from desktop_cir.search.duplicate_groups import DuplicateGroup
from desktop_cir.ui.sheets.duplicates_dialog import DuplicatesDialog
from tests.ui import test_sheets_common as common

shop, desk = common.shop, common.desk


def test_exact_and_near_copies_are_listed_and_revealed(desk, shop, photos):
    shutil.copy(photos / "0.png", photos / "trip" / "final_v2.png")
    with Image.open(photos / "1.png") as picture:
        picture.save(photos / "1.bmp")
    shop.index()
    dialog = desk.turn_to(DuplicatesDialog(desk.window, desk.library))
    assert desk.sees("Nothing is deleted")
    kinds = [row.hint.partition(" · ")[0] for row in dialog.groups.rows]
    assert kinds == ["2 near copies", "2 exact copies"]
    desk.press("Down")
    assert [row.text for row in dialog.files.rows] == ["0.png", "final_v2.png"]
    assert dialog.files.rows[0].note.startswith("96 × 64")
    desk.press("Tab", "Right", "Return")
    assert desk.revealed == [photos / "trip" / "final_v2.png"]


def test_no_copies_is_said_and_of_thousands_only_those_in_view_load(desk, shop, monkeypatch):
    dialog = desk.turn_to(DuplicatesDialog(desk.window, desk.library))
    assert desk.sees("No duplicates")

    asked = []
    monkeypatch.setattr(desk.library.images, "thumbnail", lambda *key: asked.append(key))
    dialog.show_groups([DuplicateGroup(tuple(shop.pictures(shop.browse()[:2])))] * 5000)
    desk.press("End")
    asked.clear()
    dialog.grab()
    assert dialog.groups.currentIndex().row() == 4999
    assert 0 < len(asked) < 50
