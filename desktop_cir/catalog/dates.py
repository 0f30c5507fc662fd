"""Dates as tables write them."""

import re
from collections.abc import Sequence
from datetime import date, datetime

DAY_FIRST = ("%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y")
OTHERS = ("%Y-%m-%d", "%Y/%m/%d", "%m/%d/%Y", "%m-%d-%Y", "%b %d, %Y", "%B %d, %Y")
TIME = re.compile(r"[ T]\d\d?:\d\d.*")


def readings(texts: Sequence[str]) -> set[tuple[date, ...]]:
    """The days under each format that fits every text. 01/02/2024 alone has two readings."""
    found = set()
    for form in (*DAY_FIRST, *OTHERS):
        try:
            found.add(tuple(datetime.strptime(TIME.sub("", text), form).date() for text in texts))
        except ValueError:
            continue
    return found
