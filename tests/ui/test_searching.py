import re
import shutil
from dataclasses import replace

import psutil
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from desktop_cir.encoders.store import models_folder
from desktop_cir.search.request import MAX_CHARACTERS
from desktop_cir.ui.panes import drop_zones
from desktop_cir.ui.panes.details import Meter
from desktop_cir.ui.panes.shares import Shares
from desktop_cir.ui.state import listing
from tests.helpers import write_picture
from tests.ui.user import LEFT, files

RED_BOOT = re.compile("(red|burgundy)-.*ankle-boot")
BOOT = "ankle-boot/brown-ankle-boot-with-buckle.jpg"


def test_a_drop_and_three_rounds_with_the_real_model(open_window, sample_library, sample_pictures):
    user = open_window(sample_library.folder)
    dropped = user.drop(files(sample_pictures / BOOT))
    assert dropped.dropAction() == Qt.DropAction.CopyAction
    assert "boot" in user.names()[0]
    user.wait(lambda: user.button("brown-ankle-boot-with-buckle.jpg", user.space.inspector))

    user.say("in red")
    in_red = user.names()
    assert RED_BOOT.match(in_red[0])
    user.say("no buckle")
    assert RED_BOOT.match(user.names()[0])
    assert "buckle" not in user.names()[0]
    user.say("actually burgundy")
    assert user.names()[0].startswith("burgundy-")
    assert "buckle" not in user.names()[0]
    assert user.trail() == ["Picture", "in red", "no buckle", "actually burgundy"]
    roles = {text: button.chip.role for text, button in user.chips().items()}
    assert (roles["burgundy"], roles["buckle"], roles.get("red")) == ("wanted", "unwanted", None)

    user.press("Down")
    meters = [each for each in user.space.inspector.findChildren(Meter) if each.isVisible()]
    assert [meter.chip.text for meter in meters] == list(roles)
    (shares,) = [each for each in user.space.inspector.findChildren(Shares) if each.isVisible()]
    name, share = user.library.sheet.result(0).shares[0]
    assert shares.accessibleName().startswith(f"{name}: {share:.0%}")

    user.push("Round 2")
    user.settle()
    assert user.names() == in_red
    assert len(user.trail()) == 4
    user.press("Ctrl+F", "Ctrl+Z")
    user.settle()
    assert user.names()[0].startswith("burgundy-")

    buckle = user.chips()["buckle"]
    user.click(buckle, buckle.parts()["flip"].center())
    user.settle()
    assert user.chips()["buckle"].chip.role == "wanted"
    assert "buckle" in user.names()[0]
    user.click(user.chips()["burgundy"])
    user.type("green")
    user.press("Return")
    user.settle()
    assert user.names()[0].startswith("green-")
    user.chips()["buckle"].setFocus()
    user.press("Del")
    user.settle()
    assert "buckle" not in user.chips()
    assert user.trail()[4:] == ["3 edits"]

    user.press("Ctrl+N")
    user.settle()
    assert (user.trail(), user.chips()) == ([], {})
    assert len(user.library.sheet) == sample_library.status().pictures
    user.say("a photograph of a lighthouse in a storm at night")
    assert user.sees("Nothing in the library fits")


def test_scrolling_goes_on_and_marks_keep_the_place(open_window, sample_library, monkeypatch):
    monkeypatch.setattr(listing, "FIRST_PAGE", 12)
    user = open_window(sample_library.folder)
    user.say("red")
    first_page, grid, sheet = user.names(), user.space.grid, user.library.sheet

    def scroll_to_the_end():
        grid.verticalScrollBar().setValue(grid.verticalScrollBar().maximum())
        return not user.library.listing.reply.more

    user.wait(scroll_to_the_end)
    assert user.names()[: len(first_page)] == first_page
    stacked = sum(len(sheet.result(index).stack) for index in range(len(sheet)))
    assert len(sheet) + stacked == sample_library.status().pictures

    grid.verticalScrollBar().setValue(2 * grid.geometry_now.pitch)
    offset, at, before = (
        grid.offset,
        grid.in_sight().start + grid.geometry_now.columns,
        user.names(),
    )
    user.click_card(at, "like")
    user.settle()
    neighbour = user.names()[at + 1]
    user.click_card(at + 1, "dislike")
    user.settle()
    assert grid.offset == offset
    assert user.names() != before
    assert user.names()[at : at + 2] == [before[at], neighbour]
    assert [grid.card(at).mark, grid.card(at + 1).mark] == ["like", "dislike"]
    assert user.trail() == ["red", "1 liked, 1 disliked"]

    liked, _disliked = user.space.centre.tray.thumbs
    assert liked.key == sheet.picture(at).key
    user.click(liked, liked.cross.center())
    assert user.trail() == ["red", "1 disliked"]
    user.push("Clear")
    assert user.trail() == ["red"]

    # Marking by keyboard can run ahead of the answers without the selection being carried off.
    user.settle()
    user.click_card(at)
    user.press("L", "Right", "D", "Right")
    user.settle()
    assert sheet.lead == at + 2


def test_every_way_of_showing_a_picture(user, photos, tmp_path):
    search, outside = user.library.search, write_picture(tmp_path / "outside.png", 77)
    user.drop(files(outside))
    outside.unlink()  # The library has its own copy by now.
    user.say("darker")
    user.drop(files(photos / "1.png"), drop_zones.EXAMPLE)
    assert len(search.marks.references) == 2
    user.drop(files(photos / "2.png"), drop_zones.REFERENCE)
    assert user.trail() == ["Picture", "darker", "Example", "Picture"]
    user.drop(files(photos / "3.png"), drop_zones.AFRESH)
    assert user.trail() == ["Picture"]

    # Words typed before a pasted picture has been read still come after it.
    QApplication.clipboard().setImage(QImage(str(write_picture(tmp_path / "pasted.png", 78))))
    user.press("Ctrl+N", "Ctrl+V")
    user.say("in red")
    assert user.trail() == ["Picture", "in red"]
    QApplication.clipboard().setText("plain words")
    user.press("Ctrl+V")
    assert user.space.field.text() == "plain words"

    chosen = user.library.sheet.picture(0).key
    user.press("Esc", "Down", "R")
    assert search.marks.references[0].source == chosen
    assert user.space.field.hasFocus()
    user.settle()
    reference = user.button("The reference")
    user.click(reference, reference.cross.center())
    assert user.trail() == ["in red"]


def test_mistakes_are_quiet_messages(user, tmp_path):
    link = QMimeData()
    link.setUrls([QUrl("https://shop.invalid/boot.png")])
    user.drop(link)
    assert user.sees("never goes online")
    (tmp_path / "notes.png").write_text("not a picture")
    user.drop(files(tmp_path / "notes.png"))
    assert user.sees("notes.png")
    user.space.field.setText("x" * (MAX_CHARACTERS + 1))
    user.press("Ctrl+F", "Return")
    assert user.sees("Shorten it")
    assert user.space.field.text()
    assert user.rounds == ()
    assert QApplication.activeModalWidget() is None


def test_a_filter_that_cannot_be_applied_says_so_and_can_be_removed(user):
    user.say("red, under 50")
    assert user.sees("is not applied")
    (chip,) = (each for each in user.chips().values() if each.role == "idle filter")
    user.click(chip, chip.parts()["remove"].center())
    user.settle()
    assert not user.sees("is not applied")


def test_a_search_that_waits_for_preparations_shows_their_progress(open_window, library, tmp_path):
    assert models_folder().is_relative_to(tmp_path.parent), "These must be the tests' own models."
    for cache in models_folder().glob("*/vocabulary-*"):
        shutil.rmtree(cache)
    user, seen = open_window(library.folder), []
    for preparer in (user.library.listing, user.library.indexer):  # Either may get there first.
        preparer.changed.connect(lambda: seen.append(user.sees("Getting ready to search")))
    user.say("red")
    assert any(seen)
    assert user.space.grid.isVisible()


def test_a_region_and_the_closeness_control(user, photos):
    user.drop(files(photos / "0.png"))
    picker = user.space.inspector.reference.picker
    user.wait(lambda: picker.knows_size)
    box = picker.picture_box.toRect()
    QTest.mousePress(picker, LEFT, pos=box.center())
    QTest.mouseMove(picker, box.bottomRight() + QPoint(30, 30))
    QTest.mouseRelease(picker, LEFT, pos=box.bottomRight())
    x, y, width, height = user.library.search.marks.references[0].crop
    assert max(abs(x - 48), abs(y - 32), abs(width - 48), abs(height - 32)) <= 1
    user.settle()
    user.push("Use all of it")
    assert user.library.search.marks.references[0].crop == (0, 0, 96, 64)
    user.press("Ctrl+K", "Shift+Right", "Return")
    assert user.library.search.marks.references[0].crop == (24, 16, 52, 32)

    user.space.centre.header.closeness.setFocus()
    user.press("Right", "Right", "End")
    user.settle()
    assert user.trail() == ["Picture", "Region", "100% close"]
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.space.centre.header.closeness.value() == 11
    user.press("Ctrl+Shift+Z")
    assert user.library.search.marks.closeness == 0.6


def test_stacks_copies_and_pages_show_on_cards(open_window, library, photos):
    with Image.open(photos / "0.png") as small:
        small.resize((192, 128), Image.Resampling.NEAREST).save(photos / "0-large.png")
        pages = [Image.new("RGB", (90, 120), colour) for colour in ("red", "blue")]
        pages[0].save(photos / "pages.pdf", save_all=True, append_images=pages[1:])
    shutil.copy(photos / "1.png", photos / "1-copy.png")
    library.index()
    user = open_window(library.folder)
    user.wait(lambda: len(user.names()) == 8)
    notes = {note for index in range(8) for note in user.space.grid.card(index).describe()}
    assert {"Page 1 of 2", "1 other copy"} <= notes

    user.say("anything")
    closed = user.names()
    at = next(index for index, name in enumerate(closed) if name.startswith("0"))
    assert user.space.grid.card(at).stacked
    user.click_card(at)
    user.press("S")
    assert {"0.png", "0-large.png"} <= set(user.names())
    user.press("S")
    assert user.names() == closed

    user.drop(files(photos / "0.png"))
    assert user.sees("Larger copies")
    assert user.button("0-large.png", user.space.inspector)


def test_only_the_last_request_shows_and_a_dead_search_process_is_replaced(user, library):
    user.library.indexer.stop()
    user.say("first")
    for child in psutil.Process().children():
        if "serve" in child.cmdline()[-1]:
            child.kill()
    shown = []
    user.library.sheet.replaced.connect(lambda: shown.append(len(user.rounds)))
    for words in ("red", "no stripes", "round"):
        user.library.search.say(words)
    user.settle()
    expected = library.search(replace(user.library.search.request, top=listing.FIRST_PAGE))
    assert user.names() == [result.path.name for result in expected.results]
    assert shown == [4]


def test_searches_are_saved_and_resume_after_a_restart(user, open_window, library, photos):
    user.drop(files(photos / "0.png"))
    user.say("in red")
    user.say("no logo")
    rounds, names = user.rounds, user.names()
    user.window.close()
    assert [saved.name for saved in library.saved_searches()] == ["in red, no logo"]

    user = open_window(library.folder)
    user.click_row("in red, no logo")
    user.settle()
    assert (user.rounds, user.names()) == (rounds, names)
    user.choose_for_row("in red, no logo", "Rename…")
    user.wait(lambda: QApplication.activeWindow() is user.dialog())
    user.type("<b>R&D")
    user.press("Return")
    user.wait(lambda: user.sidebar_row("<b>R&D"))

    user.activate()
    user.say("darker")
    user.choose_for_row("in red, no logo, darker", "Delete")
    user.wait(lambda: not user.sidebar_row("in red, no logo, darker"))
    (pinned,) = library.saved_searches()
    assert (pinned.pinned, library.resume(pinned).rounds) == (True, rounds)
    user.push("Undo", user.space.toast)
    user.wait(lambda: user.sidebar_row("in red, no logo, darker"))


def test_a_search_that_is_made_twice_is_listed_and_deleted_once(user, library):
    for text in ("red", "blue", "red"):
        user.press("Ctrl+N")
        user.say(text)
    user.wait(lambda: [each.name for each in user.library.saved.all] == ["red", "blue"])
    user.choose_for_row("red", "Delete")
    user.wait(lambda: not user.sidebar_row("red"))
    assert [each.name for each in library.saved_searches()] == ["blue"]
