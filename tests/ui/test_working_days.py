"""A designer's, a retailer's and a photographer's day, on the sample and with the real model."""

import csv
import shutil
from pathlib import Path

from PIL import ExifTags, Image, ImageDraw, ImageEnhance
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTreeWidget

from desktop_cir import sample
from tests.media.files import dng
from tests.ui.user import LEFT, files

BURGUNDY = "#7A1F2B"
XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:Rating="{}"/></rdf:RDF></x:xmpmeta>"""


def drawn(title):
    return sample.draw(next(each for each in sample.products() if each.title == title))


def add_folder(user, pick_folder, folder):
    pick_folder(folder)
    user.choose("File", "Add a folder…")
    user.wait(lambda: user.sidebar_row(folder.name))


def wait_for_indexing(user, more, before):
    user.wait(lambda: user.sees(f"{before + more} pictures · Up to date"))


def cut_out(colour, side):
    """A bag's outline on nothing."""
    image = Image.new("RGBA", (side, side))
    pen, unit = ImageDraw.Draw(image), side // 10
    pen.rounded_rectangle((unit, 4 * unit, 9 * unit, 9 * unit), unit, fill=colour)
    pen.arc((3 * unit, unit, 7 * unit, 7 * unit), 180, 360, fill=colour, width=unit // 3)
    return image


def test_a_designer_makes_a_mood_board(open_window, sample_library, tmp_path, pick_folder):
    share, before = tmp_path / "share", sample_library.status().pictures
    share.mkdir()
    cut_out(BURGUNDY, 2000).save(share / "bag.png")
    cut_out(BURGUNDY, 2000).resize((2040, 2040)).save(share / "bag_final_v2.png")
    cut_out(BURGUNDY, 400).rotate(20).save(share / "small.png")
    cut_out("#2B5FC7", 2000).save(share / "blue.png")
    cut_out(BURGUNDY, 2000).convert("CMYK").save(share / "print.tif", compression="tiff_lzw")
    (share / "broken.psd").touch()
    user = open_window(sample_library.folder)
    add_folder(user, pick_folder, share)
    user.say("armchair")
    assert "armchair" in user.names()[0]
    wait_for_indexing(user, 5, before)
    user.push("1 skipped")
    assert user.dialog().findChild(QTreeWidget).topLevelItem(0).text(1) == "The file is empty."
    user.push("Close", user.dialog())
    user.activate()

    screenshot = Image.new("RGB", (1280, 640))
    screenshot.paste(drawn("Green dress"), (0, 0))
    screenshot.paste(drawn("Brown handbag with buckle"), (640, 0))
    screenshot.save(tmp_path / "screenshot.png")
    QApplication.clipboard().setImage(QImage(str(tmp_path / "screenshot.png")))
    user.press("Ctrl+N", "Ctrl+V")
    picker = user.space.inspector.reference.picker
    user.wait(lambda: picker.knows_size)
    box = picker.picture_box.toRect()
    QTest.mousePress(picker, LEFT, pos=QPoint(box.center().x() + 2, box.top() + 2))
    QTest.mouseMove(picker, box.bottomRight())
    QTest.mouseRelease(picker, LEFT, pos=box.bottomRight())
    user.say("like this but red, no buckle")
    assert user.names()[0].startswith("red-")
    assert "handbag" in user.names()[0]
    assert not any("buckle" in name for name in user.names()[:3])
    user.say("actually burgundy, and woven")
    roles = {text: button.chip.role for text, button in user.chips().items()}
    assert (roles["burgundy"], roles["buckle"], roles.get("red")) == ("wanted", "unwanted", None)

    unmarked = user.names()
    user.select(0, 1)
    user.press("L")
    user.settle()
    disliked = user.names()[2]
    user.select(2)
    user.press("D")
    user.settle()
    assert user.trail()[-1] == "2 liked, 1 disliked"
    user.press("Ctrl+[")
    user.settle()
    assert not user.library.search.marks.liked
    # The disliked card stays where it was marked, and the others are back in their order.
    now, then = ([name for name in each if name != disliked] for each in (user.names(), unmarked))
    assert now[:10] == then[:10]

    user.filter("transparent", tick="yes")
    user.filter("width", typing="2000", into="Width from")
    user.filter("colour", typing=BURGUNDY, into="Colour in hex")
    assert len(user.filters()) == 3
    (bag,) = user.cards()
    assert (bag.picture.path.stem.removesuffix("_final_v2"), bag.stacked) == ("bag", 1)

    user.select(0)
    user.press("C")
    user.answer("Board")
    while pills := user.space.centre.header.chips.pills:
        user.click(pills[0], pills[0].cross.center())
    others = [at for at, card in enumerate(user.cards()) if card.picture.path.parent != share]
    user.select(*others[:11])
    user.drag_to_row("Board")
    user.wait(lambda: user.count_of("Board") == 12)
    user.click_row("Board")
    board = [card.picture.path for card in user.cards()]
    assert board[0] == bag.picture.path
    user.select(0)
    user.press("Ctrl+A", "Ctrl+C")
    assert [Path(url.toLocalFile()) for url in QApplication.clipboard().mimeData().urls()] == board

    user.window.close()
    renamed = share.rename(tmp_path / "renamed")
    user = open_window(sample_library.folder)
    pick_folder(renamed)
    user.choose_for_row("share", "Relocate…")
    user.click_row("Board")
    user.wait(lambda: user.cards()[0].picture.path.parent == renamed)
    assert user.names() == [path.name for path in board]
    user.click_row("like this but red, no buckle, actually burgundy, and woven")
    user.settle()
    assert user.names()[0].startswith("burgundy-")


def shopify_rows(pictures, markup):
    """Each kind with each set of details is a product, and its colours are the variants."""
    rows, titled = [], set()
    for each in sample.products():
        if (pictures / each.image).exists():
            title = " ".join([each.pattern, each.kind, *each.details]).capitalize()
            address = f"https://shop.invalid/{Path(each.image).stem}_925x.jpg?v=1"
            is_first = title not in titled
            titled.add(title)
            rows.append(
                {
                    "Handle": title.lower().replace(" ", "-"),
                    "Title": title * is_first,
                    "Body (HTML)": "<p>New,\nfor autumn</p>" * is_first,
                    "Type": ("Boots" if each.kind == "ankle boot" else "Other") * is_first,
                    "Option1 Name": "Color" * is_first,
                    "Option1 Value": each.colour,
                    "Variant SKU": each.sku,
                    "Variant Inventory Qty": each.stock,
                    "Variant Price": f"{each.price + markup:.2f}",
                    "Image Src": address,
                    "Variant Image": address,
                }
            )
    return rows


def import_table(user, file, rows, verb="Import"):
    with file.open("w", newline="", encoding="utf-8-sig") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    user.drop(files(file))
    dialog = user.dialog()
    user.wait(lambda: user.sees("Shopify export"))
    figures = {name: int(label.text()) for name, label in dialog.findings.figures.items()}
    user.push_when_ready(verb, dialog)
    user.wait(lambda: dialog.step == "report")
    user.close_dialog()
    return figures


def read_table(file):
    with file.open(newline="", encoding="utf-8-sig") as stream:
        return list(csv.DictReader(stream))


def test_a_retailer_puts_a_collection_together(
    open_window, sample_library, sample_pictures, tmp_path
):
    rows = shopify_rows(sample_pictures, markup=0)
    handles = {row["Handle"] for row in rows}
    lost = dict.fromkeys(rows[0], "") | {"Handle": "hat", "Title": "Hat", "Variant Price": "9"}
    user = open_window(sample_library.folder)
    figures = import_table(user, tmp_path / "shop.csv", [*rows, lost | {"Image Src": "hat.jpg"}])
    assert (figures["Products"], figures["Unmatched"]) == (len(handles) + 1, 1)
    user.wait(lambda: len(user.library.sheet) == len(handles))
    boot = user.titles().index("Plain ankle boot")
    assert (user.cards()[boot].picture.path.name, user.cards()[boot].stacked) == (
        "red-ankle-boot.jpg",
        9,
    )
    user.select(boot)
    user.wait(lambda: user.button("navy-ankle-boot.jpg", user.space.inspector))
    assert {"Color", "red", "New, for autumn"} <= set(user.texts(user.space.inspector))
    user.press("S")
    assert len(user.library.sheet) == len(handles) + 9

    drawn("Brown ankle boot with buckle").rotate(4).save(tmp_path / "supplier.jpg")
    user.drop(files(tmp_path / "supplier.jpg"))
    user.say("like this but red, no buckle")
    first = user.cards()[0]
    assert first.product.fields["Option1 Value"] in ("red", "burgundy")
    assert "buckle" not in first.product.title
    user.say("lower heel")
    user.filter("in stock", tick="yes")
    user.filter("price", typing="120", into="Price up to")
    user.filter("Type", tick="Boots")
    by_sku = {row["Variant SKU"]: row for row in rows}
    assert user.cards()
    for card in user.cards():
        row = by_sku[card.product.sku]
        assert "boot" in row["Handle"]
        assert card.product.price == float(row["Variant Price"]) <= 120
        assert row["Variant Inventory Qty"] > 0
        assert f"/{card.picture.path.stem}_925x" in row["Variant Image"]
    assert len(set(user.titles())) == len(user.titles())

    user.press("Ctrl+N")
    user.say(rows[-1]["Variant SKU"])
    assert user.cards()[0].product.sku == rows[-1]["Variant SKU"]
    assert user.button("The reference").key == user.library.listing.reply.reference.key
    chosen = [card.product for card in user.cards()[:24]]
    user.select(*range(24))
    user.press("C")
    user.answer("Autumn")
    user.wait(lambda: user.count_of("Autumn") == 24)
    user.click_row("Autumn")
    user.settle()
    user.select(23)
    user.press("Alt+Home")
    chosen.insert(0, chosen.pop())
    user.wait(lambda: user.cards()[0].product == chosen[0])
    assert [card.product for card in user.cards()] == chosen

    for kind in (".csv", "shop", ".pdf"):
        (tmp_path / kind).mkdir()
        user.press("Ctrl+E")
        user.export(kind, tmp_path / kind)
    listed = read_table(tmp_path / ".csv" / "Autumn.csv")
    assert [(row["handle"], row["sku"]) for row in listed] == [(p.handle, p.sku) for p in chosen]
    for_shop = read_table(tmp_path / "shop" / "Autumn.csv")
    assert list(for_shop[0]) == list(rows[0])
    assert {row["Variant SKU"] for row in for_shop} == {
        row["Variant SKU"] for row in rows if row["Handle"] in {each.handle for each in chosen}
    }
    assert (tmp_path / ".pdf" / "Autumn.pdf").read_bytes().startswith(b"%PDF")

    dearer = shopify_rows(sample_pictures, markup=10)
    import_table(
        user,
        tmp_path / "shop.csv",
        [r for r in dearer if r["Handle"] != chosen[0].handle],
        "Update",
    )
    user.wait(lambda: "Discontinued" in user.cards()[0].describe())
    now = [(card.product.sku, round(card.product.price - 10, 2)) for card in user.cards()[1:]]
    assert now == [(each.sku, each.price) for each in chosen[1:]]
    assert sample_library.index() == 0


def shoot(path, title, taken, stars, *, is_portrait=True, nudge=0):
    image = drawn(title).crop(
        (80 + nudge, 0, 560 + nudge, 640) if is_portrait else (0, 80, 640, 560)
    )
    exif = Image.Exif()
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: f"{taken} 18:30:00"}
    path.parent.mkdir(exist_ok=True)
    image.save(path, exif=exif, quality=92)
    path.with_suffix(".xmp").write_text(XMP.format(stars))
    return image


def test_a_photographer_culls_and_exports(open_window, sample_library, tmp_path, pick_folder):
    near, far, before = tmp_path / "near", tmp_path / "far", sample_library.status().pictures
    shoot(near / "IMG_1.jpg", "Red dress", "2023:07:01", 3)
    shoot(near / "IMG_2.jpg", "Red dress", "2023:07:01", 3, nudge=1)
    shoot(near / "old.jpg", "Green dress", "2021:07:01", 5)
    shoot(near / "poor.jpg", "Yellow dress", "2023:08:01", 1)
    shoot(near / "wide.jpg", "Pink dress", "2024:01:01", 4, is_portrait=False)
    flat = ImageEnhance.Brightness(shoot(near / "IMG_3.jpg", "Navy dress", "2022:02:01", 0))
    (near / "IMG_3.dng").write_bytes(dng(flat.enhance(0.8), flat.enhance(0.8)))
    shoot(far / "IMG_1.jpg", "Blue dress", "2024:05:01", 4)
    user = open_window(sample_library.folder)
    add_folder(user, pick_folder, near)
    add_folder(user, pick_folder, far)
    user.window.close()
    user = open_window(sample_library.folder)
    wait_for_indexing(user, 8, before)
    unplugged = far.rename(tmp_path / "elsewhere")
    user.wait(lambda: user.button("1 offline"))

    user.say("a dress")
    pair = [card for card in user.cards() if card.picture.path.stem == "IMG_3"]
    assert len(pair) == 1
    assert pair[0].stacked
    user.select(next(at for at, name in enumerate(user.names()) if name == "black-dress.jpg"))
    user.press("R")
    user.say("longer, no stripes")
    user.filter("taken", typing="2023", into="Date taken from")
    user.filter("taken", typing="2024", into="Date taken up to")
    user.filter("rating", tick="rating>=3")
    user.filter("orientation", tick="portrait")
    user.sort("Newest first")
    user.wait(lambda: [card.stars for card in user.cards()] == [4, 3])
    user.wait(lambda: user.cards()[0].picture.offline)
    newer, older = user.cards()
    assert newer.picture.path == far / "IMG_1.jpg"
    assert (older.picture.path.parent, older.stacked) == (near, 1)

    originals = {file: file.read_bytes() for file in near.iterdir()}
    user.select(0)
    user.press("Space", "5", "C")
    user.answer("Picks")
    user.press("Right", "1", "Ctrl+Z", "B")
    assert user.space.lightbox.isVisible()
    user.press("Esc")
    user.wait(lambda: user.count_of("Picks") == 2)
    user.wait(lambda: [card.stars for card in user.cards()] == [5, 3])

    user.choose_for_row("Picks", "Export…")
    said = user.export("files", tmp_path)
    assert "Copied 1 file" in said
    assert "far, and export again" in said
    pick_folder(unplugged)
    user.choose_for_row("far", "Relocate…")
    user.wait(lambda: user.sidebar_row("elsewhere") and not user.button("1 offline"))
    user.choose_for_row("Picks", "Export…")
    user.export("files", tmp_path)
    assert {file.read_bytes() for file in (tmp_path / "Picks").iterdir()} == {
        (unplugged / "IMG_1.jpg").read_bytes(),
        older.picture.path.read_bytes(),
    }

    shoot(tmp_path / "card" / "IMG_9.jpg", "White dress", "2025:01:01", 0)
    shutil.copytree(tmp_path / "card", near / "card")
    wait_for_indexing(user, 9, before)
    assert all(file.read_bytes() == content for file, content in originals.items())
