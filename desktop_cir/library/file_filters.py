"""Conditions on a file, as SQL over `locations`."""

import os
from collections.abc import Callable
from pathlib import Path

from sqlite_utils import Database

from desktop_cir.library.comparing import comparable, stem_of
from desktop_cir.library.conditions import Condition
from desktop_cir.library.files import Files
from desktop_cir.library.paths import absolute, composed_path
from desktop_cir.library.sql import Clause, joined

IS_OFFLINE = """EXISTS (SELECT 1 FROM files WHERE offline) AND EXISTS (SELECT 1 FROM files AS file
    WHERE file.root_id = locations.root_id AND file.path = locations.path AND file.offline)"""


def _name(_: Database, condition: Condition) -> Clause:
    name = comparable(condition.value)
    return condition.holds_if("stem = ? AND name = ?", stem_of(name), name)


def _folder(db: Database, condition: Condition) -> Clause:
    if "\0" in condition.value:
        raise condition.expected("a folder")
    folder, places = composed_path(absolute(Path(condition.value))), []
    for root in Files(db).roots():
        if composed_path(root.path).is_relative_to(folder):
            places.append(Clause("locations.root_id = ?", (root.id,)))
        elif folder.is_relative_to(composed_path(root.path)):
            inner = os.fsencode(folder.relative_to(composed_path(root.path)).as_posix())
            # "0" is the character after "/".
            sql = "locations.root_id = ? AND folder >= ? AND folder < ?"
            places.append(Clause(sql, (root.id, inner + b"/", inner + b"0")))
    sql, parameters = joined("OR", places)
    return condition.holds_if(sql, *parameters)


FIELDS: dict[str, Callable[[Database, Condition], Clause]] = {
    "size": lambda _, condition: condition.on_number("locations.size"),
    "offline": lambda _, condition: condition.on_flag(IS_OFFLINE),
    "name": _name,
    "folder": _folder,
}
