"""Drives a window through its widgets, as someone at the keyboard and mouse would."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QLineEdit

from desktop_cir.ui.transfer import as_selection, file_url

PATIENCE_MS = 60_000
LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


def files(*paths):
    data = QMimeData()
    data.setUrls([file_url(path) for path in paths])
    return data


class User:
    def __init__(self, qtbot, window):
        self._qtbot, self.window = qtbot, window

    @property
    def space(self):
        return self.window.workspace

    @property
    def library(self):
        return self.window.library

    @property
    def rounds(self):
        return self.library.search.history.rounds

    def wait(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def activate(self):
        self.window.activateWindow()
        self.wait(lambda: QApplication.activeWindow() is self.window)

    def settle(self):
        library = self.library
        self.wait(lambda: not library.search.is_reading_pictures and not library.listing.is_busy)
        assert library.listing.problem is None

    # Looking

    def names(self):
        sheet = self.library.sheet
        pictures = [sheet.picture(index) for index in range(len(sheet))]
        return [picture.path.name for picture in pictures if picture]

    def cards(self):
        """Once they have been read."""
        self.settle()
        sheet, grid = self.library.sheet, self.space.grid
        shown = range(len(sheet))
        self.wait(lambda: all(sheet.picture(at) or not sheet.picture_id(at) for at in shown))
        return [grid.card(index) for index in shown]

    def titles(self):
        self.wait(lambda: all(card.product for card in self.cards()))
        return [card.product.title for card in self.cards()]

    def filters(self):
        return [pill.words for pill in self.space.centre.header.chips.pills]

    def count_of(self, name):
        row = self.sidebar_row(name)
        return row and int(row.entry.note)

    def texts(self, within=None):
        labels = (within or self.window).findChildren(QLabel)
        return [label.text() for label in labels if label.isVisible()]

    def sees(self, words):
        return any(words in text for text in self.texts())

    def trail(self):
        return [step.words for step in self.space.centre.header.trail.steps]

    def chips(self):
        return {button.chip.text: button for button in self.space.centre.header.chips.buttons}

    def button(self, name, within=None):
        buttons = (within or self.window).findChildren(QAbstractButton)
        shown = (each for each in buttons if each.isVisible())
        return next((each for each in shown if each.accessibleName().startswith(name)), None)

    def dialog(self):
        return next(each for each in self.window.findChildren(QDialog) if each.isVisible())

    def sidebar_row(self, text):
        rows = self.space.sidebar.findItems(text, Qt.MatchFlag.MatchExactly)
        return rows[0] if rows else None

    # Doing

    def press(self, *shortcuts):
        for shortcut in shortcuts:
            keys = QKeySequence(shortcut)[0]
            QTest.keyClick(QApplication.focusWidget(), keys.key(), keys.keyboardModifiers())

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)

    def say(self, text):
        self.press("Ctrl+F")
        self.type(text)
        self.press("Return")
        self.settle()

    def click(self, widget, at=None, modifier=PLAIN):
        QTest.mouseClick(widget, LEFT, modifier, at or widget.rect().center())

    def push(self, name, within=None):
        self.wait(lambda: self.button(name, within))
        self.click(self.button(name, within))

    def click_card(self, index, control=None, modifier=PLAIN):
        card = self.space.grid.card(index)
        at = card.buttons()[control].center() if control else card.box.center()
        self.click(self.space.grid.viewport(), at, modifier)

    def click_row(self, text):
        self.wait(lambda: self.sidebar_row(text))
        sidebar = self.space.sidebar
        self.click(sidebar.viewport(), sidebar.visualItemRect(self.sidebar_row(text)).center())

    def choose_for_row(self, text, choice):
        sidebar = self.space.sidebar
        self.wait(lambda: self.sidebar_row(text))
        end = sidebar.visualItemRect(self.sidebar_row(text)).bottomRight() - QPoint(12, 12)
        self.click(sidebar.viewport(), end)
        menu = QApplication.activePopupWidget()
        chosen = next(each for each in menu.actions() if each.text() == choice)
        self.click(menu, menu.actionGeometry(chosen).center())
        if not QApplication.activeModalWidget():
            self.activate()

    def choose(self, *path):
        """From the menu bar. The last name may be the end of an entry."""
        menu = self.window.menuBar()
        for name in path[:-1]:
            menu = next(each for each in menu.actions() if each.text() == name).menu()
        next(each for each in menu.actions() if each.text().endswith(path[-1])).trigger()

    def answer(self, text):
        """A dialog that asks for one thing."""
        self.wait(lambda: self.dialog().isAncestorOf(QApplication.focusWidget()))
        self.type(text)
        self.press("Return")
        self.activate()

    def select(self, *indices):
        self.space.grid.setFocus()
        for at, index in enumerate(indices):
            self.space.grid.scroll_to(index)
            self.click_card(index, modifier=Qt.KeyboardModifier.ControlModifier if at else PLAIN)

    def sort(self, order):
        self.push("Sort")
        menu = QApplication.activePopupWidget()
        chosen = next(each for each in menu.actions() if each.text() == order)
        self.click(menu, menu.actionGeometry(chosen).center())
        self.activate()
        self.settle()

    def drag_to(self, widget, at, data=None):
        """The grid's selection, unless there is other data."""
        data, copy = data or as_selection(QMimeData()), Qt.DropAction.CopyAction
        for kind in (QDragEnterEvent, QDragMoveEvent, QDropEvent):
            QApplication.sendEvent(widget, kind(QPointF(at), copy, data, LEFT, PLAIN))

    def drag_to_row(self, text, data=None):
        sidebar = self.space.sidebar
        self.wait(lambda: self.sidebar_row(text))
        at = sidebar.visualItemRect(self.sidebar_row(text)).center()
        self.drag_to(sidebar.viewport(), at, data)

    def drop(self, data, zone=None):
        """As a file manager does that would rather move the file."""
        space = self.space
        both = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
        shift = Qt.KeyboardModifier.ShiftModifier
        at = QPointF(space.rect().center())
        QApplication.sendEvent(space, QDragEnterEvent(at, both, data, LEFT, shift))
        if zone:
            at = space.drop_zones.mapTo(space, space.drop_zones.box(zone).center())
        QApplication.sendEvent(space, QDragMoveEvent(at, both, data, LEFT, shift))
        event = QDropEvent(at, both, data, LEFT, shift)
        QApplication.sendEvent(space, event)
        self.settle()
        return event

    # In the dialogs and the popover

    def filter(self, field, *, tick=None, typing=None, into=None):
        panel = self.space.errands.filter_panel
        self.push("Filters")
        self.wait(lambda: any(row.key == field for row in panel.fields.rows))
        panel.fields.go_to(field)
        if tick:
            panel.editor.values.go_to(tick)
            QTest.keyClick(panel.editor.values, Qt.Key.Key_Space)
        else:
            box = self.text_box(into, panel)
            QTest.keyClicks(box, typing)
            QTest.keyClick(box, Qt.Key.Key_Return)
        self.push("Done", panel)
        self.activate()
        self.settle()

    def text_box(self, name, within):
        boxes = (each for each in within.findChildren(QLineEdit) if each.isVisible())
        return next(each for each in boxes if each.accessibleName() == name)

    def push_when_ready(self, name, within):
        self.wait(lambda: (button := self.button(name, within)) and button.isEnabled())
        self.push(name, within)

    def close_dialog(self):
        self.push("Close", self.dialog())
        self.activate()

    def export(self, kind, folder):
        """In the export dialog, which is open. Returns what it says at the end."""
        dialog = self.dialog()
        self.wait(lambda: self.button("Export", dialog).isEnabled())
        dialog.kinds.go_to(kind)
        self.text_box("Folder", dialog).setText(str(folder))
        self.push("Export", dialog)
        self.wait(lambda: self.button("Export again", dialog))
        said = " ".join(self.texts(dialog))
        self.close_dialog()
        return said
