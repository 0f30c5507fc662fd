"""The text of a filter, such as "width>=2000", and the kinds of value that it can hold."""

import math
import re
from dataclasses import dataclass
from datetime import date

from desktop_cir.errors import CirError
from desktop_cir.library.sql import Clause

CONDITION = re.compile(r"\s*([^=!<>]+?)\s*(!=|<=|>=|==?|<|>)\s*(.*?)\s*", re.DOTALL)
PERIOD = re.compile(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?")
YES_OR_NO = {"yes": 1, "true": 1, "1": 1, "no": 0, "false": 0, "0": 0}


@dataclass(frozen=True)
class Condition:
    text: str
    field: str
    operator: str
    value: str

    @classmethod
    def read(cls, text: str) -> "Condition":
        match = CONDITION.fullmatch(text)
        if not match or not match[3]:
            raise CirError(
                f"Cannot read the filter {text!r}. "
                "Write a field, one of = != < <= > >=, and a value, as in width>=2000."
            )
        field, operator, value = match.groups()
        if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
            value = value[1:-1]
        return cls(text, field, operator.replace("==", "="), value)

    @property
    def is_ordering(self) -> bool:
        return self.operator[0] in "<>"

    def expected(self, what: str) -> CirError:
        return CirError(f"In the filter {self.text!r}, write {what}.")

    def holds_if(self, sql: str, *parameters: object) -> Clause:
        """For a field with no order: `sql` says what "=" means."""
        if self.is_ordering:
            raise CirError(f"The field {self.field!r} has no order. Compare it with = or !=.")
        return Clause(sql if self.operator == "=" else f"NOT ({sql})", parameters)

    def as_choice(self, choices: dict[str, int], expects: str) -> int:
        if self.value.lower() not in choices:
            raise self.expected(expects)
        return choices[self.value.lower()]

    def on_flag(self, column: str) -> Clause:
        return self.holds_if(f"({column}) = ?", self.as_choice(YES_OR_NO, "yes or no"))

    def on_number(self, column: str) -> Clause:
        if (number := plain_number(self.value)) is None:
            raise self.expected("a plain number, such as 2000 or 1.25, and 1.125 as 1.1250")
        return Clause(f"{column} {self.operator} ?", (number,))

    def on_date(self, column: str) -> Clause:
        """The column holds ISO dates. A year or a month stands for all of its days."""
        match = PERIOD.fullmatch(self.value)
        try:
            parts = [int(part) for part in match.groups() if part] if match else [0]
            first_day = date(*[*parts, 1, 1][:3])
        except ValueError:
            raise self.expected("a year, month or day, such as 2023 or 2023-07-14") from None
        length = 1 + 3 * len(parts)
        sql = f"substr({column}, 1, {length}) {self.operator} ?"
        return Clause(sql, (first_day.isoformat()[:length],))


def plain_number(text: str) -> float | None:
    # "2.000" is two thousand to some and two to others.
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
        return None
    try:
        return number if math.isfinite(number := float(text)) else None
    except ValueError:
        return None
