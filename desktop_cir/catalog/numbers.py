"""Numbers as tables write them: 1,234.50 or 1.234,50, with or without a currency."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from desktop_cir.catalog.tables import Table
from desktop_cir.errors import CirError

Mark = Literal[".", ","]

CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺₪]|EUR|USD|GBP|CHF|CAD|AUD|JPY|SEK|NOK|DKK|PLN|CZK|kr\.?|zł|Kč)"
AMOUNT = re.compile(
    rf"([-+−]?)\s*(?:{CURRENCY}\s*)?([-−]?)([0-9.,][0-9.,'’\s]{{0,30}}?)(?:[.,][-–])?"
    rf"([eE][-+]\d\d?)?\s*(?:{CURRENCY}|%)?"
)
# Digits may be grouped by the other mark, an apostrophe or a space; in India, partly in twos.
GROUPED = {
    mark: re.compile(rf"(\d*|[1-9]\d{{0,2}}(?:{gap}\d{{2,3}})*{gap}\d{{3}})(?:[{mark}](\d*))?")
    for mark, gap in ((".", r"[,'’\s]"), (",", r"[.'’\s]"))
}


@lru_cache(maxsize=100_000)
def readings(text: str) -> dict[str, float]:
    """The value under each decimal mark with which the text is a number."""
    if not (amount := AMOUNT.fullmatch(unicodedata.normalize("NFKC", text))):
        return {}
    sign = "-" if (amount[1] + amount[2]).strip("+") else ""
    found = {}
    for mark, pattern in GROUPED.items():
        if (parts := pattern.fullmatch(amount[3])) and (parts[1] or parts[2]):
            whole = re.sub(r"\D", "", parts[1])
            found[mark] = float(f"{sign}{whole or 0}.{parts[2] or 0}{amount[4] or ''}")
    return found


class Numbers:
    """Reads 1.234 by the numbers round it that leave no doubt, and refuses if there are none."""

    def __init__(self, table: Table, mark: Mark | None, witnesses: Iterable[str]) -> None:
        """`witnesses` are the columns that are known to hold numbers."""
        self._table, self._chosen, self._witnesses = table, mark, list(witnesses)
        self._marks: dict[str, set[str]] = {}

    def read(self, text: str, column: str, line: int) -> float | None:
        found = readings(text)
        if len(set(found.values())) < 2:
            return next(iter(found.values()), None)
        if text in self._table.real_numbers:
            return found["."]
        marks = {self._chosen} if self._chosen else self._marks_in(column) or self._marks_around()
        if len(marks) != 1:
            raise CirError(
                f"Line {line} of {self._table.file.name} has {text!r} under {column!r}, which is "
                f"{found['.']:g} with a decimal point and {found[',']:g} with a decimal comma. "
                "Say which the table uses, with --decimal point or --decimal comma."
            )
        return found[next(iter(marks))]

    def _marks_around(self) -> set[str]:
        return set().union(*map(self._marks_in, self._witnesses))

    def _marks_in(self, column: str) -> set[str]:
        if column not in self._marks:
            typed = {row.get(column) for row in self._table.rows} - self._table.real_numbers
            found = map(readings, typed)
            self._marks[column] = {mark for each in found if len(each) == 1 for mark in each}
        return self._marks[column]
