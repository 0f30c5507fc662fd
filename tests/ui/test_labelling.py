import json
import time

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QFileDialog

from desktop_cir.search.request import Round
from tests.ui.user import files

ODD = '<b>R&D</b> "2"'


def stored(library):
    return [(label.text, label.reference, label.target) for label in library.labels.all()]


def keys_of(library):
    return [picture.key for picture in library.pictures(library.browse().tolist())]


def test_this_is_it_records_every_round_and_can_be_taken_back(user, library):
    user.select(0)
    assert not user.space.picture_actions.found.isEnabled()
    assert "found" not in user.cards()[0].buttons()

    user.say("red")
    user.click_card(0, "dislike")
    user.say("darker")
    target = user.cards()[1].picture.key
    user.click_card(1, "found")
    user.wait(
        lambda: user.sees("Saved as a label") and user.sidebar_row("Labels").entry.note == "1"
    )
    assert [(each.rounds, each.target) for each in library.labels.all()] == [(user.rounds, target)]
    assert [card.is_found for card in user.cards()[:2]] == [False, True]

    user.push("Undo", user.space.toast)
    user.wait(lambda: not library.labels.count())
    assert not user.cards()[1].is_found
    user.select(2)
    user.press("Space", "F")
    user.wait(lambda: stored(library) == [("red; darker", None, user.cards()[2].picture.key)])
    user.push("This is it", user.space.lightbox)
    user.wait(lambda: not library.labels.count())


def test_pairs_are_described_skipped_swapped_and_corrected_by_keyboard(open_window, sample_library):
    user, library = open_window(sample_library.folder), sample_library
    user.press("Ctrl+2")
    page = user.space.pages.current
    user.wait(lambda: page.reference.key)

    def shown():
        return page.reference.key, page.target.key

    first = shown()
    user.press("Return")
    assert shown() == first
    user.type(ODD)
    user.press("Return")
    skipped = shown()
    user.press("Down")
    third = shown()
    assert len({first, skipped, third}) == 3
    user.type("in rde")
    user.press("Up", "Return")
    user.wait(lambda: stored(library) == [("in rde", *third[::-1]), (ODD, *first)])
    user.wait(lambda: user.sees("2 new · 2 labels"))

    user.press("Ctrl+Z")
    assert (shown(), page.field.text()) == (third[::-1], "in rde")
    user.press("Ctrl+Z")
    assert (shown(), page.field.text()) == (skipped, "")
    user.wait(lambda: stored(library) == [(ODD, *first)])
    user.press("Down", "Backspace", "Backspace")
    user.type("ed")
    user.press("Return")
    user.wait(lambda: stored(library) == [("in red", *third[::-1]), (ODD, *first)])

    user.press("Ctrl+F")
    assert user.space.field.hasFocus()
    assert user.space.grid.isVisible()


def test_labels_are_found_reworded_and_deleted_with_undo(user, library):
    user.click_row("Labels")
    page = user.space.pages.current
    assert user.sees("No labels yet")
    keys = keys_of(library)
    library.labels.add([Round(image=keys[0]), Round(text="red"), Round(text="wide")], keys[1])
    for text in ("blue", ODD):
        library.labels.add([Round(text=text)], keys[2])
    user.library.holdings.refresh()

    def listed():
        return [label.text for label in page.list.labels]

    user.wait(lambda: listed() == [ODD, "blue", "red; wide"] and page.list.hasFocus())
    user.press("End", "Return")
    user.type("narrow")
    user.press("Return")
    user.wait(lambda: listed() == [ODD, "blue", "red; narrow"])
    assert library.labels.all()[2].rounds[0] == Round(image=keys[0])
    user.press("Return")
    user.type("a slip")
    user.press("Esc", "Home", "Shift+Down", "Del")
    user.wait(lambda: listed() == ["red; narrow"] and user.sees("Deleted 2 labels"))
    user.press("Ctrl+Z", "Ctrl+Z")
    user.wait(lambda: listed() == [ODD, "blue", "red; wide"])
    assert [field.text() for field in page.detail.fields.values()] == ["", "red", "wide"]

    page.find_words.setText("BLU")
    assert listed() == ["blue"]
    page.find_words.setText("green")
    user.push("Show all labels")
    assert len(listed()) == 3


def test_an_import_lists_bad_rows_and_an_export_holds_the_rest(
    user, library, photos, tmp_path, monkeypatch
):
    good = {"reference": "0.png", "text": "in red", "target": "1.png"}
    file = photos / "labels.jsonl"
    file.write_text("\n".join([json.dumps(good), "{", json.dumps({**good, "target": "no.png"})]))
    user.click_row("Labels")
    user.drag_to(user.space.pages.current, QPoint(200, 200), files(file))
    dialog = user.dialog()
    user.wait(lambda: user.sees("Added 1 label, and left out 2 rows"))
    assert [row.text for row in dialog.problems.rows] == ["Line 2", "Line 3"]
    assert "no.png" in dialog.problems.rows[1].hint
    user.close_dialog()

    out = tmp_path / "out.csv"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(out), ""))
    user.push("Export")
    user.wait(lambda: user.sees("Exported 1 label"))
    assert "in red" in out.read_text()
    assert not user.space.toast.message.is_problem

    library.labels.add([Round(text="blue"), Round(text="darker")], photos / "2.png")
    user.library.holdings.refresh()
    listed = user.space.pages.current.list
    user.wait(lambda: [each.text for each in listed.chosen] == ["blue; darker"])
    out = tmp_path / "flattened.csv"
    user.push("Export")
    user.wait(lambda: user.sees("Exported 2 labels") and user.sees("Simplified: 1."))
    assert user.space.toast.message.is_problem


def test_advice_names_no_command_nor_a_control_that_is_not_there(user, tmp_path, monkeypatch):
    file = tmp_path / "labels.csv"
    file.write_text("reference,text,target\n0.png,café,1.png\n", "cp1252")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_, **__: (str(file), ""))
    user.choose("File", "Restore from a backup…")
    user.wait(lambda: user.sees("Give one that File > Back up made."))
    user.choose("Training", "Import labels…")
    user.wait(lambda: user.sees("Save it as CSV UTF-8 or XLSX."))


def test_ten_thousand_labels_are_listed_selected_and_searched_at_once(user, library):
    keys = keys_of(library)
    library.labels.add([Round(image=keys[0], text="first")], keys[1])
    one = library.labels.all()[0]
    rounds = ((Round(image=keys[0], text=f"label {number}"),) for number in range(9999))
    library.labels.put_back(type(one)(at + 2, 0, each, keys[1]) for at, each in enumerate(rounds))
    user.library.holdings.refresh()
    user.click_row("Labels")
    page = user.space.pages.current
    user.wait(lambda: len(page.list.labels) == 10_000)
    started = time.thread_time()
    user.press("End", "Ctrl+A")
    assert user.button("Delete 10,000")
    page.find_words.setText("label 999")
    page.repaint()
    assert time.thread_time() - started < 1
    assert user.sees("10 of 10,000 labels")
