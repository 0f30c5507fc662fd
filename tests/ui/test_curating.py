from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QFileDialog

from desktop_cir import Round
from desktop_cir.ui.state import listing
from tests.ui.user import files

ODD = '<b>R&D</b> "2"'


def stars(user):
    return [card.stars for card in user.cards()]


def test_a_collection_is_filled_arranged_annotated_renamed_and_deleted(user, library, photos):
    user.select(2, 0)
    user.drag_to_row("Drop pictures here")
    user.answer(ODD)
    user.drag_to_row(ODD, files(photos / "3.png", photos / "1.png"))
    user.wait(lambda: user.count_of(ODD) == 4)
    first, second = user.names()[0], user.names()[2]
    user.click_row(ODD)
    user.wait(lambda: user.names() == [first, second, "3.png", "1.png"])
    assert ODD in user.texts()

    grid = user.space.grid
    user.select(2, 3)
    user.drag_to(grid.viewport(), grid.card(0).box.topLeft() + QPoint(4, 40))
    user.wait(lambda: user.names() == ["3.png", "1.png", first, second])
    user.select(0)
    user.press("Alt+Right", "Alt+Right", "N")
    user.answer("<i>window</i>")
    user.wait(lambda: user.sees("<i>window</i>"))
    assert user.names() == ["1.png", first, "3.png", second]
    user.press("Del")
    user.wait(lambda: user.names() == ["1.png", first, second])
    assert user.library.sheet.lead == 2
    user.press("Ctrl+Z")
    user.wait(lambda: [card.note for card in user.cards()] == ["", "", "<i>window</i>", ""])

    user.sort("Name, Z to A")
    assert user.names() == sorted(user.names(), reverse=True)
    assert not user.space.picture_actions.curation.moves[0].isEnabled()
    user.choose_for_row(ODD, "Rename…")
    user.answer("Board")
    user.wait(lambda: "Board" in user.texts() and len(user.names()) == 4)

    user.push("Find more")
    user.wait(lambda: user.filters() and sorted(user.names()) == ["4.png", "5.png"])
    user.select(0)
    user.press("B", "L")
    user.wait(lambda: user.count_of("Board") == 5 and user.sidebar_row("More for Board"))

    user.choose_for_row("Board", "Rename…")
    user.answer("Wall")
    user.wait(lambda: user.filters() == ["Collection: not Wall"])
    user.press("Ctrl+Z")

    user.click_row("Board")
    user.choose_for_row("Board", "Delete")
    user.wait(lambda: not user.sidebar_row("Board") and len(user.names()) == 6)
    user.push("Undo", user.space.toast)
    user.wait(lambda: user.count_of("Board") == 5)
    assert library.collections.entries("Board")[2].note == "<i>window</i>"


def test_undo_takes_back_rounds_filters_ratings_and_tags_in_the_order_made(user, library):
    user.say("anything")
    user.select(0, 1)
    user.press("4", "4", "T")
    user.answer("keep")
    user.wait(lambda: user.count_of("keep") == 2 and stars(user)[:3] == [4, 4, 0])
    user.filter("rating", tick="rating>=4")
    user.say("more")
    assert len(user.names()) == 2

    user.press("Ctrl+Z")
    assert (len(user.rounds), len(user.filters())) == (1, 1)
    user.press("Ctrl+Z", "Ctrl+Z")
    user.wait(lambda: not user.sidebar_row("keep") and sorted(stars(user)) == [0, 0, 0, 0, 4, 4])
    user.press("Ctrl+Z")
    user.wait(lambda: not any(stars(user)))
    assert len(user.rounds) == 1
    user.press("Ctrl+Shift+Z", "Ctrl+Shift+Z")
    user.wait(lambda: user.count_of("keep") == 2)

    user.press("Ctrl+N")
    user.click_row("keep")
    user.wait(lambda: stars(user) == [4, 4])
    user.select(0)
    user.wait(lambda: user.button("keep", user.space.inspector))
    pill = user.button("keep", user.space.inspector)
    user.click(pill, pill.cross.center())
    user.wait(lambda: len(user.names()) == 1)
    user.press("Ctrl+Z")
    user.wait(lambda: len(user.names()) == 2)


def test_a_saved_search_keeps_its_scope_filters_and_order(user):
    user.click_row("photos")
    user.say("anything")
    user.filter("width", typing="500", into="Width from")
    assert user.sees("Nothing passes")
    user.sort("Name, A to Z")
    view = user.library.search.view
    user.press("Ctrl+N")
    user.wait(lambda: len(user.names()) == 6 and not user.filters())
    user.wait(lambda: user.library.saved.all and user.library.saved.all[0].request.sort)
    user.click_row("anything")
    assert user.library.search.view == view
    user.push("Clear the filters")
    user.wait(user.names)


def test_products_without_a_picture_or_with_the_same_one_are_listed(open_window, library, tmp_path):
    table = tmp_path / "shop.csv"
    table.write_text("sku,title,price,image\n01,A,5,0.png\n02,B,3,0.png\n03,<u>C,4,none.png\n")
    library.catalog.import_file(table)
    library.collections.add("All", map(library.collections.product, ("01", "02", "03")))
    user = open_window(library.folder)
    user.click_row("All")
    assert user.titles() == ["A", "B", "<u>C"]
    user.select(2)
    assert "<u>C" in user.texts(user.space.inspector)
    user.press("Space", "3", "Alt+Left", "Esc")
    user.wait(lambda: user.titles() == ["A", "<u>C", "B"])
    user.select(2)
    user.press("Del")
    user.wait(lambda: user.titles() == ["A", "<u>C"])


def test_backing_up_restoring_and_finding_duplicates(user, tmp_path, monkeypatch):
    for chooser in ("getSaveFileName", "getOpenFileName"):
        monkeypatch.setattr(QFileDialog, chooser, lambda *_, **__: (str(tmp_path / "b.zip"), ""))
    user.select(0)
    user.press("T")
    user.answer("keep")
    user.choose("File", "Back up…")
    user.wait(lambda: user.sees("backed up"))
    user.choose_for_row("keep", "Delete")
    user.wait(lambda: not user.sidebar_row("keep"))
    user.choose("File", "Restore from a backup…")
    user.wait(lambda: user.sees("Restored 1 tag.") and user.count_of("keep") == 1)
    user.press("Ctrl+Shift+D")
    assert user.dialog().windowTitle() == "Duplicates"


def test_restoring_only_labels_says_so(user, library, photos, tmp_path):
    label = library.labels.add((Round(text="red"),), photos / "0.png")
    library.backup(tmp_path / "b.zip")
    library.labels.delete([label])
    user.library.restore(tmp_path / "b.zip")
    user.wait(lambda: user.sees("Restored 1 label."))


def test_browsing_shows_each_product_through_the_variant_that_fits(
    open_window, library, tmp_path, monkeypatch
):
    monkeypatch.setattr(listing, "MANY_TO_SORT", 1)  # As a large library is, by a child process.
    table = tmp_path / "shop.csv"
    table.write_text(
        "Handle,Title,Option1 Name,Option1 Value,Variant Price,Image Src,Variant Image\n"
        "boot,Boot,Color,black,90,3.png,1.png\n"
        "boot,,,red,50,0.png,2.png\n"
        "bag,Bag,Color,red,70,4.png,\n"
    )
    library.catalog.import_file(table)
    user = open_window(library.folder)

    def shown():
        cards = [card for card in user.cards() if card.product]
        return [(card.picture.path.name, card.product.price, card.stacked) for card in cards]

    user.wait(lambda: sorted(shown()) == [("3.png", 90, 3), ("4.png", 70, 0)])
    assert len(user.names()) == 3
    user.filter("price", typing="80", into="Price up to")
    user.sort("Highest price")
    user.wait(lambda: shown() == [("4.png", 70, 0), ("2.png", 50, 2)])
