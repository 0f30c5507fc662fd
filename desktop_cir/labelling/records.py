"""The rows of a triplet file, whatever its format, with their fields under our own names."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from desktop_cir.catalog import files
from desktop_cir.catalog.picture_names import is_file_name
from desktop_cir.catalog.roles import first_of, squeezed
from desktop_cir.catalog.tables import READERS
from desktop_cir.errors import CirError
from desktop_cir.labelling.formulas import undefused

MAX_BYTES = 200_000_000
MAX_ROWS = 200_000

# Compared without case, spaces or punctuation. Earlier ones win. The last of each are those of
# Shoes (Guo et al., 2018), FashionIQ (Wu et al., 2021) and CIRR (Liu et al., 2021).
HEADERS = {
    "reference": "reference referenceimage referencepicture referencepath ref source sourceimage "
    "image referenceimagename candidate",
    "text": "text feedback modification modificationtext relativecaption captions caption",
    "target": "target targetimage targetpicture targetpath imagename targethard",
    "rounds": "rounds",
}
_GAP = re.compile(r"\s*")


class Record(NamedTuple):
    line: int
    fields: dict[str, Any]
    problem: str = ""
    entry: int = 0  # its place in a JSON list, which may be all on one line


def read_records(file: Path, encoding: str) -> list[Record]:
    read = READERS.get(file.suffix.lower(), files.read_delimited)
    try:
        if file.stat().st_size > MAX_BYTES:
            raise CirError(f"{file.name} is over {MAX_BYTES // 10**6} MB. Split it into several.")
        if read is files.read_workbook:
            return _within_limit(file, _table(file, read(file, encoding), []))
        with files.text_of(file, encoding) as stream:
            text = stream.read()
        if read is files.read_json_lines and re.match(r"\s*\[\s*[{\]]", text):
            return _within_limit(file, _json_list(file, text))
        if text.count("\n") > MAX_ROWS + files.FIRST_ROWS:  # before the slow part
            raise _too_long(file)
        if read is files.read_json_lines:
            return _within_limit(file, _json_lines(text))
        misquoted: list[int] = []
        lines = files.read_delimited(file, encoding, misquoted)
        return _within_limit(file, _table(file, lines, misquoted))
    except OSError as error:
        raise CirError(f"Cannot read {file}: {error.strerror}. Check the path.") from None


def _within_limit(file: Path, records: Iterable[Record]) -> list[Record]:
    found = list(islice(records, MAX_ROWS + 1))
    if len(found) > MAX_ROWS:
        raise _too_long(file)
    return sorted(found, key=lambda record: record.line)


def _too_long(file: Path) -> CirError:
    return CirError(f"{file.name} has more than {MAX_ROWS:,} rows. Split it into several.")


def _roles(names: Iterable[str]) -> dict[str, str]:
    """The column or key that plays each part."""
    by_key = {squeezed(name): name for name in reversed(list(names))}
    return {role: name for role, keys in HEADERS.items() if (name := first_of(by_key, keys))}


def _table(file: Path, lines: list[files.Line], misquoted: list[int]) -> Iterator[Record]:
    filled = [(number, cells) for number, cells in lines if "".join(cells).strip()]
    start = _header_index(file, filled)
    header = filled[start][1]
    roles = _roles(header)
    # A spreadsheet pads the header to its widest row.
    width = max(index for index, name in enumerate(header, 1) if name.strip())
    for number in misquoted:
        yield Record(number, {}, "A quotation mark is out of place. Close the quotation.")
    for number, cells in filled[start + 1 :]:
        if "".join(cells[width:]).strip():
            problem = "The row has more cells than the header. Put quotation marks round its text."
            yield Record(number, {}, problem)
        elif cells != header:
            row = zip_longest(header, (undefused(cell.strip()) for cell in cells), fillvalue="")
            yield _record(number, dict(reversed(list(row))), roles)


def _header_index(file: Path, lines: list[files.Line]) -> int:
    for index, (_, cells) in enumerate(lines[: files.FIRST_ROWS]):
        if {"text", "target"} <= _roles(cells).keys():
            return index
    raise CirError(
        f"{file.name} has no header with text and target. "
        "Name its columns reference, text and target in the first row."
    )


def _json_lines(text: str) -> Iterator[Record]:
    for number, line in enumerate(text.split("\n"), 1):
        if line := line.lstrip("\ufeff").strip():  # Files that were joined keep their marks.
            value = None
            with suppress(ValueError, RecursionError):
                value = json.loads(line)
            yield _object(number, value)


def _json_list(file: Path, text: str) -> Iterator[Record]:
    """Entry by entry, to learn the line of each."""
    decoder = json.JSONDecoder()
    line, counted, entry = 1, 0, 0
    at = _after_gap(text, text.index("[") + 1)
    while not text.startswith("]", at):
        line, counted, entry = line + text.count("\n", counted, at), at, entry + 1
        try:
            value, end = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            raise CirError(
                f"{file.name} is not whole JSON from line {line} on ({error}). Mend it there."
            ) from None
        yield _object(line, value)._replace(entry=entry)
        at = _after_gap(text, end)
        at = _after_gap(text, at + text.startswith(",", at))
    if text[at + 1 :].strip():
        raise CirError(f"{file.name} goes on after its list. Give one list, or one object a line.")


def _after_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _object(line: int, value: object) -> Record:
    if not isinstance(value, dict):
        return Record(line, {}, "This is not a JSON object. Write one whole object a line.")
    return _record(line, value, _roles(value))


def _record(line: int, row: dict[str, Any], roles: dict[str, str]) -> Record:
    """A text or a reference under a name that we do not know must not be dropped in silence."""
    fields = {role: row[name] for role, name in roles.items() if row[name] is not None}
    if "rounds" in roles or "target" not in roles:
        return Record(line, fields)
    if "text" not in roles:
        return Record(line, {}, 'The key "text" is missing. Give it, if only as "".')
    if "reference" not in roles:
        for name, value in row.items():
            if name not in roles.values() and isinstance(value, str) and is_file_name(value):
                return Record(line, {}, f"If {name!r} holds the reference, name it reference.")
    return Record(line, fields)
