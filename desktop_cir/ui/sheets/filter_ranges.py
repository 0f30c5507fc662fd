"""The two ends of a range of numbers or dates."""

import re
from decimal import Decimal

from PySide6.QtWidgets import QLineEdit

from desktop_cir.errors import CirError
from desktop_cir.library.conditions import Condition, plain_number
from desktop_cir.library.fields import FieldSummary
from desktop_cir.ui.sheets.controls import text_field
from desktop_cir.ui.sheets.filter_editors import Editor
from desktop_cir.ui.sheets.filter_words import title_of, value_words
from desktop_cir.ui.sheets.span_slider import SpanSlider
from desktop_cir.ui.widgets.layouts import STRETCH, column, row
from desktop_cir.ui.widgets.text import Label

UNITS = {"size": ("MB", 1_000_000), "width": ("px", 1), "height": ("px", 1)}
NUMBER = re.compile(r"-?(\d{1,15}([.,]\d{0,9})?|[.,]\d{1,9})")
AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


class RangeEditor(Editor):
    """An end takes effect on Return, or when the keyboard leaves it."""

    def __init__(self, field: FieldSummary) -> None:
        super().__init__(field)
        unit, self._scale = UNITS.get(field.name, ("", 1))
        self._ends: dict[str, QLineEdit] = {}
        boxes = []
        for sign, words, bound in ((">", "From", field.minimum), ("<", "Up to", field.maximum)):
            end = text_field(f"{title_of(field.name)} {words.lower()}", "", self._shown(bound))
            end.editingFinished.connect(self.commit)
            self._ends[sign] = end
            boxes.append(column(Label(f"{words} ({unit})" if unit else words, "small"), end, gap=4))
        self._problem = Label(look="caution", wrap=True)
        about = Label(self._about(), "small", wrap=True)
        layout = column(row(*boxes, gap=10), about, self._problem, STRETCH, margins=(9, 2, 4, 0))
        self._slider: SpanSlider | None = None
        least, most = field.minimum, field.maximum
        if isinstance(least, int | float) and isinstance(most, int | float) and least < most:
            self._slider = SpanSlider(least, most)
            self._slider.moved.connect(self._follow_slider)
            self._slider.released.connect(self.commit)
            layout.insertWidget(1, self._slider)
        self.setLayout(layout)
        self._problem.hide()
        self.setFocusProxy(self._ends[">"])

    def refresh(self) -> None:
        span = []
        for sign, end in self._ends.items():
            values = (each.value for each in self.conditions if each.operator[0] in (sign, "="))
            value = next(values, None)
            span.append(plain_number(value or ""))
            if not end.isModified():
                end.setText(self._shown(value))
        if self._slider:
            self._slider.show_span(*span)

    def commit(self) -> None:
        if not any(end.isModified() for end in self._ends.values()):
            return
        try:
            ends = {sign: self._read(end.text().strip()) for sign, end in self._ends.items()}
            if all(ends.values()) and self._is_backwards(ends[">"], ends["<"]):
                raise CirError("The range ends before it starts.")
        except CirError as error:
            self._problem.setText(str(error))
            self._problem.show()
            return
        self._problem.hide()
        # An end that is as it was keeps its operator: "under 120" does not become "up to 120".
        before = {(each.operator[0], each.value): each.text for each in self.conditions}
        written = [
            before.get((sign, value)) or self.written(f"{sign}=", value)
            for sign, value in ends.items()
            if value
        ]
        for end in self._ends.values():
            end.setModified(False)
        self.edited.emit(
            (*(each.text for each in self.conditions if each.operator == "!="), *written)
        )

    def _follow_slider(self, handle: int, value: float | None) -> None:
        end = self._ends["><"[handle]]
        end.setText(self._shown(value))
        end.setModified(True)

    def _about(self) -> str:
        field = self.field
        least, most = (
            value_words(
                field.name,
                each if isinstance(each, str) else self._spelled(Decimal(str(each or 0))),
            )
            for each in (field.minimum, field.maximum)
        )
        span = f"The library has {least} to {most}." if least != most else f"All have {least}."
        return f"{span} A year or a month will do." if field.kind == "date" else span

    def _shown(self, value: float | str | None) -> str:
        if value is None or self.field.kind == "date":
            return str(value or "")
        number = plain_number(value) if isinstance(value, str) else value
        return (
            str(value)
            if number is None
            else self._spelled(round(Decimal(str(number)) / self._scale, 6))
        )

    def _read(self, typed: str) -> str:
        """The value as a condition spells it."""
        if not typed:
            return ""
        if self.field.kind == "date":
            try:
                return str(Condition("", "", "=", typed).on_date("").parameters[0])
            except CirError:
                raise CirError("Write a date as 2023, 2023-07 or 2023-07-14.") from None
        if not NUMBER.fullmatch(typed) or AMBIGUOUS.fullmatch(typed):
            raise CirError("Write a plain number, such as 2000 or 19.90.")
        return _plain(Decimal(typed.replace(",", ".")) * self._scale)

    def _spelled(self, number: Decimal) -> str:
        lacks_cents = self.field.name == "price" and number.normalize().as_tuple().exponent == -1
        return _plain(number) + "0" * lacks_cents

    def _is_backwards(self, start: str, end: str) -> bool:
        return start[: len(end)] > end if self.field.kind == "date" else float(start) > float(end)


def _plain(number: Decimal) -> str:
    text = f"{number.normalize():f}"
    return f"{text}0" if AMBIGUOUS.fullmatch(text) else text
