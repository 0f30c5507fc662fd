"""The popover in which filters are chosen."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QWidget

from desktop_cir.api import Library
from desktop_cir.errors import CirError
from desktop_cir.library.fields import FieldSummary
from desktop_cir.ui.sheets.controls import text_field
from desktop_cir.ui.sheets.filter_colour import ColourEditor
from desktop_cir.ui.sheets.filter_editors import Editor, RatingEditor, ValuesEditor
from desktop_cir.ui.sheets.filter_fields import conditions_on, field_rows, is_named, likeness
from desktop_cir.ui.sheets.filter_ranges import RangeEditor
from desktop_cir.ui.sheets.filter_words import describe, title_of
from desktop_cir.ui.sheets.row_painters import Lines
from desktop_cir.ui.sheets.rows import RowList
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.layouts import column, panel, row
from desktop_cir.ui.widgets.text import Label, Line, counted

WIDTH, HEIGHT = 600, 460


class FilterPanel(QFrame):
    """Make one for a library and keep it, connect `changed`, and call `pop_up(button, where)`.

    `changed` gives the whole new tuple after each edit. Conditions that the panel does not offer,
    such as a folder, pass through untouched. `describe` gives a condition's words for a chip.
    """

    changed = Signal(tuple)

    def __init__(self, parent: QWidget, library: OpenLibrary) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.where: tuple[str, ...] = ()
        self.editor: Editor | None = None
        self._library, self._topic = library, f"fields {id(self)}"
        self._known: dict[str, FieldSummary] = {}
        self._excuse = "Reading the library…"  # for having no fields
        self.setObjectName("popover")
        self.setAccessibleName("Filters")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)  # Or its button would reopen it.
        self.setFixedSize(WIDTH, HEIGHT)
        self._finder = text_field("Find a filter", placeholder="Find a filter or value")
        self.fields = RowList("Filters")
        Lines(self.fields)
        self._title, self._count = Line(look="heading"), Line(look="small")
        self._empty = Label(look="muted", wrap=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._clear = Button("Clear", lambda: self._replace(()), look="link", height=26)
        self._clear_all = Button("Clear all", self._remove_all, look="link", height=26)
        self._done = Button("Done", self.close, look="plain", height=26)
        self._lay_out()
        self._finder.textChanged.connect(self._find)
        self._finder.returnPressed.connect(self._enter_editor)
        self.fields.moved.connect(self._show_editor)
        self.fields.confirmed.connect(self._enter_editor)

    def pop_up(self, anchor: QWidget, where: Sequence[str]) -> None:
        """Open under `anchor`, and read again what the library can be filtered on."""
        self._finder.clear()
        self.set_where(where)
        self._show_editor()
        self._library.originals.run(
            Library.fields, then=self._take_fields, failed=self._explain, topic=self._topic
        )
        at = anchor.mapToGlobal(QPoint(0, anchor.height() + 6))
        for room in (anchor.window().geometry(), anchor.screen().availableGeometry()):
            at.setX(max(room.left(), min(at.x(), room.right() - WIDTH - 8)))
            at.setY(max(room.top(), min(at.y(), room.bottom() - HEIGHT - 8)))
        self.move(at)
        self.show()
        self._finder.setFocus()

    def set_where(self, where: Sequence[str]) -> None:
        """For conditions that change elsewhere while it is open. `changed` is not emitted."""
        self.where = tuple(where)
        self._list_fields()
        self._show_conditions()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._finder.hasFocus() and event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            self.fields.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self._library.originals.cancel(self._topic)
        if isinstance(self.editor, RangeEditor):
            self.editor.commit()
        super().hideEvent(event)

    def _lay_out(self) -> None:
        listing = panel(column(self._finder, self.fields, gap=4, margins=(10, 10, 6, 0)))
        listing.setFixedWidth(236)
        self._title.setFixedHeight(30)
        heading = row(self._title, self._clear, margins=(9, 0, 0, 0))
        heading.setStretch(0, 1)
        self._page = column(heading, self._empty, gap=6, margins=(8, 10, 10, 10))
        self._page.setStretch(1, 1)
        ending = row(self._count, self._clear_all, self._done, gap=4, margins=(18, 8, 10, 8))
        ending.setStretch(0, 1)
        body = row(listing, panel(self._page, "editor"), gap=0)
        self.setLayout(column(body, panel(row(), "rule"), ending, gap=0))

    def _take_fields(self, fields: list[FieldSummary]) -> None:
        self._known = {field.name: field for field in fields}
        self._excuse = "There is nothing to filter yet. Add a folder of pictures."
        self.set_where(self.where)
        self._show_editor()

    def _explain(self, error: CirError) -> None:
        self._known, self._excuse = {}, str(error)
        self.set_where(self.where)
        self._show_editor()

    def _list_fields(self) -> None:
        sought = self._finder.text().strip()
        self.fields.show_rows(field_rows(list(self._known.values()), self.where, sought))

    def _find(self) -> None:
        self._list_fields()
        sought = self._finder.text().strip()
        if sought and self._known:
            self.fields.go_to(
                max(self._known.values(), key=lambda each: likeness(each, sought)).name
            )
        self._show_editor(anew=True)

    def _show_editor(self, *, anew: bool = False) -> None:
        current = self.fields.current
        field = self._known.get(current.key) if current else None
        if self.editor and self.editor.field == field and not anew:
            return
        focused = self.focusWidget()
        had_focus = bool(self.editor and focused and self.editor.isAncestorOf(focused))
        if self.editor:
            self.editor.hide()
            self.editor.deleteLater()
        self.editor = self._editor_for(field) if field else None
        self._title.setText(title_of(field.name) if field else "")
        self._empty.setText(
            "No filter or value has those letters." if self._known else self._excuse
        )
        self._empty.setVisible(not field)
        if self.editor:
            self._page.addWidget(self.editor, 1)
            self.editor.show()
            self.editor.edited.connect(self._replace)
            self._order_tabs(self.editor)
            if had_focus:
                self.editor.setFocus()
        self._show_conditions()

    def _editor_for(self, field: FieldSummary) -> Editor:
        if field.kind == "colour":
            return ColourEditor(field)
        if field.name == "rating":
            return RatingEditor(field)
        if field.kind in ("number", "date"):
            return RangeEditor(field)
        sought = self._finder.text().strip()
        return ValuesEditor(field, "" if is_named(field, sought) else sought)

    def _order_tabs(self, editor: Editor) -> None:
        inside = [
            each
            for each in editor.findChildren(QWidget)
            if each.focusPolicy() & Qt.FocusPolicy.TabFocus and not each.focusProxy()
        ]
        order = [self._finder, self.fields, *inside, self._clear, self._clear_all, self._done]
        for first, second in pairwise(order):
            QWidget.setTabOrder(first, second)

    def _enter_editor(self) -> None:
        if self.editor:
            self.editor.setFocus(Qt.FocusReason.TabFocusReason)

    def _show_conditions(self) -> None:
        own = conditions_on(self.editor.field, self.where) if self.editor else []
        if self.editor:
            self.editor.show_conditions(own)
        self._clear.setVisible(bool(own))
        offered = self._offered()
        self._clear_all.setVisible(bool(offered))
        self._count.setText(
            " · ".join(map(describe, offered))
            if len(offered) < 4
            else counted(len(offered), "filter")
        )

    def _offered(self) -> list[str]:
        own = {
            each.text for field in self._known.values() for each in conditions_on(field, self.where)
        }
        return [text for text in self.where if text in own]

    def _replace(self, conditions: Sequence[str]) -> None:
        """Those on the editor's field."""
        if self.editor:
            gone = {each.text for each in self.editor.conditions}.difference(conditions)
            self._change([*(text for text in self.where if text not in gone), *conditions])

    def _remove_all(self) -> None:
        offered = self._offered()
        self._change([text for text in self.where if text not in offered])
        self._finder.setFocus()

    def _change(self, where: Sequence[str]) -> None:
        before = self.where
        self.set_where(list(dict.fromkeys(where)))
        if self.where != before:
            self.changed.emit(self.where)
