"""The list of keys, read from the menus so that it cannot go out of date."""

from collections.abc import Iterable

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLayout, QMenu, QWidget

from desktop_cir.ui.widgets.dialog import Dialog
from desktop_cir.ui.widgets.layouts import STRETCH, column, row
from desktop_cir.ui.widgets.text import Label

OTHER_KEYS = {
    "Moving about": {
        "From the field to the pictures": "Down",
        "Select several": "Shift+Right",
        "Select all": "Ctrl+A",
        "Select none": "Esc",
        "Zoom the large preview": "Z",
    },
    "On a chip": {"Flip": "Space", "Edit": "Return", "Remove": "Del"},
}
IN_SUBMENUS = {"Rate, from 0 up to": "5", "Move, by any arrow": "Alt+Right"}
COLUMNS = (
    ("Search", "On a chip"),
    ("Picture", "Moving about"),
    ("Organise", "View"),
    ("File", "Training"),
)


def show_shortcuts(parent: QWidget, menus: Iterable[QMenu]) -> None:
    groups = {
        title: {name: QKeySequence(keys) for name, keys in group.items()}
        for title, group in OTHER_KEYS.items()
    }
    for menu in menus:
        with_keys = (each for each in menu.actions() if not each.shortcut().isEmpty())
        groups[menu.title()] = {e.iconText(): e.shortcut() for e in with_keys}
    groups["Organise"] |= {name: QKeySequence(keys) for name, keys in IN_SUBMENUS.items()}
    columns = row(gap=28)
    for titles in COLUMNS:
        columns.addLayout(column(*(_group(title, groups[title]) for title in titles), STRETCH), 1)
    Dialog(parent, "Keyboard shortcuts", columns, confirm=None, width=1120)


def _group(title: str, keys: dict[str, QKeySequence]) -> QLayout:
    native = QKeySequence.SequenceFormat.NativeText
    rows = (
        row(Label(name), STRETCH, Label(key.toString(native), "key")) for name, key in keys.items()
    )
    return column(Label(title, "section"), *rows, gap=5, margins=(0, 6, 0, 6))
