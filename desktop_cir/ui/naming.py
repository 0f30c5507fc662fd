"""Asking for a name or a note."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from desktop_cir.library.groupings import MAX_NAME_LENGTH, MAX_NOTE_LENGTH, Kind
from desktop_cir.ui.state.messages import Offer
from desktop_cir.ui.state.saved import Saved, SavedSearches
from desktop_cir.ui.widgets.dialog import Dialog
from desktop_cir.ui.widgets.keys import RETURN_KEYS
from desktop_cir.ui.widgets.text import readable

MAX_LISTED = 200
NAME = Qt.ItemDataRole.UserRole
STEPS: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class _NameField(QLineEdit):
    """Typing narrows its list of names, and the arrows move through that."""

    def __init__(self, kind: Kind, names: Sequence[str]) -> None:
        super().__init__()
        self._kind, self._names = kind, names
        self.choices = QListWidget()
        self.choices.setObjectName("choices")
        self.choices.setAccessibleName(f"{kind.capitalize()}s")
        self.choices.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.choices.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.choices.setFixedHeight(30 * min(len(names) + 1, 7) + 4)
        self.setAccessibleName("Name")
        self.setPlaceholderText(f"Find a {kind}, or name a new one" if names else "Name")
        self.setMaxLength(MAX_NAME_LENGTH)
        self.textChanged.connect(self._narrow)
        self._narrow("")

    @property
    def chosen(self) -> str:
        return str(self.choices.currentItem().data(NAME)) if self.choices.count() else ""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in STEPS and self.choices.count():
            row = self.choices.currentRow() + STEPS[event.key()]
            self.choices.setCurrentRow(row % self.choices.count())
        else:
            super().keyPressEvent(event)

    def _narrow(self, text: str) -> None:
        text = text.strip()
        typed = text.casefold()
        found = [name for name in self._names if typed in name.casefold()]
        starting = [name for name in found if name.casefold().startswith(typed)]
        # Return completes a name that was begun, but "red" must not turn into "ordered".
        rows = {name: name for name in (sorted(starting, key=len) if text else starting)}
        if text and typed not in map(str.casefold, found):
            rows[text] = f"New {self._kind} “{text}”"
        rows |= {name: name for name in found}
        self.choices.clear()
        for name, words in list(rows.items())[:MAX_LISTED]:
            item = QListWidgetItem(readable(words), self.choices)
            item.setData(NAME, name)
            item.setSizeHint(QSize(0, 30))
        self.choices.setCurrentRow(0)


def pick_name(
    parent: QWidget, title: str, kind: Kind, names: Sequence[str], picked: Callable[[str], object]
) -> None:
    field = _NameField(kind, names)
    confirm = Offer("Add", lambda: picked(field.chosen) if field.chosen else None)
    dialog = Dialog(parent, title, field, field.choices, confirm=confirm, width=380)
    if not names:  # It would be a gap, and then only repeat what is typed.
        field.choices.hide()
        dialog.adjustSize()
    field.choices.itemClicked.connect(dialog.accept)


def ask_name(parent: QWidget, title: str, name: str, named: Callable[[str], object]) -> None:
    field = QLineEdit(name, maxLength=MAX_NAME_LENGTH)
    field.setAccessibleName("Name")
    field.selectAll()
    confirm = Offer("Save", lambda: named(field.text().strip()) if field.text().strip() else None)
    Dialog(parent, title, field, confirm=confirm, width=380)


def name_search(parent: QWidget, searches: SavedSearches, saved: Saved) -> None:
    ask_name(parent, "Name this search", saved.name, partial(searches.rename, saved))


class _NoteField(QPlainTextEdit):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_return = event.key() in RETURN_KEYS
        if is_return and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            event.ignore()  # It goes on to the dialog, which saves.
        else:
            super().keyPressEvent(event)


def ask_note(parent: QWidget, title: str, note: str, written: Callable[[str], object]) -> None:
    field = _NoteField(note)
    field.setAccessibleName("Note")
    field.setPlaceholderText("Return saves, and Shift+Return starts a new line.")
    field.setTabChangesFocus(True)
    field.setFixedHeight(110)
    field.selectAll()

    def keep_to_the_limit() -> None:
        if len(text := field.toPlainText()) > MAX_NOTE_LENGTH:
            field.setPlainText(text[:MAX_NOTE_LENGTH])

    field.textChanged.connect(keep_to_the_limit)
    Dialog(parent, title, field, confirm=Offer("Save", lambda: written(field.toPlainText())))
