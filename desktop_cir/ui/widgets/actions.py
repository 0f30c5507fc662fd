"""Commands and menus, each in one line."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from desktop_cir.ui.state.messages import Offer
from desktop_cir.ui.widgets.text import menu_text

SEPARATOR = None


def action(owner: QObject, text: str, triggered: Callable[[], object], *keys: str) -> QAction:
    made = QAction(menu_text(text), owner)
    made.setShortcuts([QKeySequence(each) for each in keys])
    made.triggered.connect(lambda: triggered())
    return made


def switch(
    owner: QObject, text: str, is_on: bool, toggled: Callable[[bool], object], *keys: str
) -> QAction:
    made = action(owner, text, lambda: toggled(made.isChecked()), *keys)
    made.setCheckable(True)
    made.setChecked(is_on)
    return made


def fill_menu(menu: QMenu, entries: Iterable[QAction | QMenu | Offer | None]) -> QMenu:
    for entry in entries:
        if entry is None:
            menu.addSeparator()
        elif isinstance(entry, QMenu):
            menu.addMenu(entry)
        else:
            menu.addAction(action(menu, *entry) if isinstance(entry, Offer) else entry)
    return menu


def pop_up(owner: QWidget, at: QPoint, entries: Iterable[QAction | QMenu | Offer | None]) -> None:
    menu = fill_menu(QMenu(owner.window()), entries)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.popup(at)
