"""Keep a spreadsheet from running a cell as a formula, in a way that can be undone."""

import re

# Apostrophes that the text itself has get one more, or reading it back would lose one.
_RISKY = re.compile(r"'*(\s*[=+\-@＝＋－＠]|[\t\r])")


def defused(text: str) -> str:
    return f"'{text}" if _RISKY.match(text) else text


def undefused(cell: str) -> str:
    return cell.removeprefix("'") if _RISKY.match(cell) else cell
