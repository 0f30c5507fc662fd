"""Conditions such as "width>=2000", as SQL over `pictures`, `files` and `roots`."""

import math
import os
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlite_utils import Database

from desktop_cir.errors import CirError
from desktop_cir.library.files import absolute, full_path
from desktop_cir.library.groupings import Kind, folded

CONDITION = re.compile(r"\s*([^=!<>]+?)\s*(!=|<=|>=|==?|<|>)\s*(.*?)\s*", re.DOTALL)
MAX_CONDITIONS = 100
FORMAT_ALIASES = {"jpg": "jpeg", "tif": "tiff", "heif": "heic"}
YES_OR_NO = {"yes": 1, "true": 1, "1": 1, "no": 0, "false": 0, "0": 0}
ORIENTATIONS = {"landscape": 1, "square": 0, "portrait": -1}


@dataclass(frozen=True)
class Field:
    sql: str  # with {} where the operator goes
    read: Callable[[str], object]  # raises ValueError or KeyError
    expects: str
    ordered: bool = False


def _number(text: str) -> float:
    # "2.000" is two thousand to some and two to others.
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text) or not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


def _format(text: str) -> str:
    name = text.lower().removeprefix(".")
    return FORMAT_ALIASES.get(name, name)


def _comparable(name: str) -> bytes:
    return os.fsencode(unicodedata.normalize("NFC", name).casefold())


def _composed(path: bytes) -> bytes:
    return path if path.isascii() else os.fsencode(unicodedata.normalize("NFC", os.fsdecode(path)))


def _folder(text: str) -> bytes:
    return _composed(os.fsencode(absolute(Path(text))))


def _member_of(kind: Kind) -> Field:
    members = f"""SELECT digest, page FROM members JOIN groupings ON groupings.id = grouping_id
        WHERE kind = '{kind}' AND folded = ?"""
    return Field(f"((pictures.digest, pictures.page) IN ({members})) {{}} 1", folded, f"a {kind}")


def _numeric(column: str) -> Field:
    return Field(f"{column} {{}} ?", _number, "a plain number, such as 2000", ordered=True)


FIELDS = {
    "width": _numeric("width"),
    "height": _numeric("height"),
    "size": _numeric("files.size"),
    "format": Field("format {} ?", _format, "a format, such as png"),
    "orientation": Field(
        "max(-1, min(1, width - height)) {} ?",
        lambda text: ORIENTATIONS[text.lower()],
        "landscape, portrait or square",
    ),
    "transparent": Field("transparent {} ?", lambda text: YES_OR_NO[text.lower()], "yes or no"),
    "offline": Field("offline {} ?", lambda text: YES_OR_NO[text.lower()], "yes or no"),
    "name": Field("file_name(files.path) {} ?", _comparable, "a file name"),
    "folder": Field("is_inside(roots.path, files.path, ?) {} 1", _folder, "a folder"),
    "tag": _member_of("tag"),
    "collection": _member_of("collection"),
}


def register_functions(db: Database) -> None:
    def file_name(path: bytes) -> bytes:
        return _comparable(os.fsdecode(path.rpartition(b"/")[2]))

    def is_inside(root: bytes, path: bytes, folder: bytes) -> bool:
        root, path = _composed(root), _composed(path)
        if os.sep != "/":
            return full_path(root, path).is_relative_to(os.fsdecode(folder))
        return (root.rstrip(b"/") + b"/" + path).startswith(folder.rstrip(b"/") + b"/")

    db.conn.create_function("file_name", 1, file_name, deterministic=True)
    db.conn.create_function("is_inside", 3, is_inside, deterministic=True)


def to_sql(conditions: Sequence[str]) -> tuple[str, list[object]]:
    """An expression that holds when all the conditions do, and its parameters."""
    if len(conditions) > MAX_CONDITIONS:
        raise CirError(f"A search takes at most {MAX_CONDITIONS} filters. Remove some.")
    parsed = [_parse(condition) for condition in conditions]
    return " AND ".join(f"({sql})" for sql, _ in parsed) or "1", [value for _, value in parsed]


def _parse(condition: str) -> tuple[str, object]:
    match = CONDITION.fullmatch(condition)
    if not match or not match[3]:
        raise CirError(
            f"Cannot read the filter {condition!r}. "
            "Write a field, one of = != < <= > >=, and a value, as in width>=2000."
        )
    name, operator, value = match[1].lower(), match[2], match[3]
    if name not in FIELDS:
        raise CirError(f"There is no field {name!r} to filter on. Choose from {', '.join(FIELDS)}.")
    field = FIELDS[name]
    if operator[0] in "<>" and not field.ordered:
        raise CirError(f"The field {name!r} has no order. Compare it with = or !=.")
    if value[0] == value[-1] and value[0] in "'\"":
        value = value[1:-1]
    try:
        return field.sql.format(operator), field.read(value)
    except (ValueError, KeyError):
        raise CirError(f"In the filter {condition!r}, write {field.expects}.") from None
