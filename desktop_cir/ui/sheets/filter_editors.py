"""The controls for one field of the filters."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from desktop_cir.catalog.facets import LISTS
from desktop_cir.catalog.roles import squeezed
from desktop_cir.library.comparing import comparable
from desktop_cir.library.conditions import Condition
from desktop_cir.library.fields import MAX_VALUES, FieldSummary
from desktop_cir.ui.sheets.controls import text_field
from desktop_cir.ui.sheets.filter_words import describe, title_of, value_words
from desktop_cir.ui.sheets.row_painters import Lines
from desktop_cir.ui.sheets.rows import Row, RowList
from desktop_cir.ui.widgets.layouts import column
from desktop_cir.ui.widgets.text import Label

# A picture can have several of these at once, so choosing a second one narrows the first.
MANY_VALUED = LISTS | {"tag", "collection", "keyword"}
SHORT_LIST = 9


class Editor(QWidget):
    edited = Signal(tuple)  # all the conditions on its field

    def __init__(self, field: FieldSummary) -> None:
        super().__init__()
        self.field = field
        self.conditions: Sequence[Condition] = ()

    def show_conditions(self, conditions: Sequence[Condition]) -> None:
        self.conditions = conditions
        self.refresh()

    def refresh(self) -> None:
        """Bring the controls into line with `conditions`."""

    def written(self, operator: str, value: str) -> str:
        # Reading a condition takes off one pair of quotes, and "=" would join the operator.
        is_plain = value[0] not in "'\"=" and value == value.strip()
        return f"{self.field.name}{operator}" + (value if is_plain else f'"{value}"')


class ValuesEditor(Editor):
    """A list of values with their counts, each of which can be required or left out."""

    def __init__(self, field: FieldSummary, sought: str = "") -> None:
        super().__init__(field)
        self._is_many_valued = squeezed(field.name) in MANY_VALUED
        self._finder = text_field("Find a value", sought, "Find a value")
        self.values = RowList(f"Values of {title_of(field.name)}")
        self.values.setAccessibleDescription("Space requires a value, and minus leaves it out.")
        Lines(self.values)
        self._footnote = Label(look="small", wrap=True)
        self._footnote.setContentsMargins(9, 0, 0, 0)
        self.setLayout(column(self._finder, self.values, self._footnote))
        is_long = len(field.values) > SHORT_LIST or bool(sought)
        self._finder.setVisible(is_long)
        self.setFocusProxy(self._finder if is_long else self.values)
        self._finder.textChanged.connect(self._find)
        self._finder.returnPressed.connect(self._require_current)
        self.values.picked.connect(lambda row: self._toggle("=", row))
        self.values.excluded.connect(lambda row: self._toggle("!=", row))

    def refresh(self) -> None:
        sought = self._finder.text().strip()
        ticks = {comparable(each.value): each.operator for each in self.conditions}
        counts = {comparable(value): (value, f"{count:,}") for value, count in self.field.values}
        unlisted = {comparable(each.value): (each.value, "") for each in self.conditions}
        values = {key: each for key, each in unlisted.items() if key not in counts} | counts
        is_cut = len(counts) >= MAX_VALUES
        if sought and is_cut:
            values.setdefault(comparable(sought), (sought, ""))
        rows = [
            Row(
                value,
                words,
                note=count,
                tick="off" if key not in ticks else "not" if ticks[key] == "!=" else "on",
                is_one_of=not self._is_many_valued,
                can_exclude=self.field.kind != "flag",
            )
            for key, (value, count) in values.items()
            if value
            and comparable(sought) in comparable(words := value_words(self.field.name, value))
        ]
        # A value that is typed in full comes first, unless it is only a guess.
        rows.sort(key=lambda row: not row.note or comparable(row.text) != comparable(sought))
        self.values.show_rows(rows)
        self._footnote.setText(self._advice(bool(rows), is_cut))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down and self._finder.hasFocus():
            self.values.setFocus(Qt.FocusReason.TabFocusReason)
        else:
            super().keyPressEvent(event)

    def _find(self) -> None:
        self.refresh()
        self.values.go_to(None)

    def _advice(self, has_rows: bool, is_cut: bool) -> str:
        if not has_rows:
            return "No value has those letters."
        if is_cut:
            return f"These are the {MAX_VALUES} commonest. Type any other in full."
        if self.field.kind == "flag":
            return ""
        choose = "Pictures need all that you tick" if self._is_many_valued else "Choose one"
        return f"{choose}. The minus leaves a value out."

    def _require_current(self) -> None:
        if row := self.values.current:
            self._toggle("=", row)

    def _toggle(self, operator: str, row: Row) -> None:
        kept = [each for each in self.conditions if comparable(each.value) != comparable(row.key)]
        added = []
        if row.tick == "off" or (row.tick == "on" and operator == "!="):
            added = [self.written(operator, row.key)]
            if not self._is_many_valued:  # Two values that are both required would leave nothing.
                kept = [each for each in kept if each.operator == operator == "!="]
        self.edited.emit((*(each.text for each in kept), *added))


class RatingEditor(Editor):
    def __init__(self, field: FieldSummary) -> None:
        super().__init__(field)
        self.values = RowList("Ratings")
        Lines(self.values)
        self.setLayout(column(self.values))
        self.setFocusProxy(self.values)
        self.values.picked.connect(
            lambda row: self.edited.emit(() if row.tick == "on" else (row.key,))
        )

    def refresh(self) -> None:
        chosen = [self.written(each.operator, each.value) for each in self.conditions]
        stars = {self.written(">=", str(least)): "★" * least for least in range(5, 0, -1)}
        offered = dict.fromkeys([*stars, self.written("=", "0"), *chosen])
        self.values.show_rows(
            [
                Row(
                    each,
                    describe(each),
                    note=stars.get(each, ""),
                    is_one_of=True,
                    tick="on" if each in chosen else "off",
                )
                for each in offered
            ]
        )
