"""Pieces of SQL, and lists of ids on their way into and out of SQLite."""

import json
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from sqlite_utils import Database

from desktop_cir.arrays import Ids

LISTED = "(SELECT value FROM json_each(?))"


class Clause(NamedTuple):
    sql: str
    parameters: tuple[object, ...] = ()


def joined(word: str, clauses: Iterable[Clause]) -> Clause:
    """Clauses with AND or OR between them. All of none holds, and any of none does not."""
    parts = list(clauses)
    sql = f" {word} ".join(f"({part.sql})" for part in parts) or str(int(word == "AND"))
    return Clause(sql, tuple(value for part in parts for value in part.parameters))


def listed(ids: Iterable[int]) -> str:
    """The parameter of LISTED."""
    return json.dumps(ids.tolist() if isinstance(ids, np.ndarray) else list(map(int, ids)))


def select_ids(db: Database, column: str, source: str, parameters: Iterable[object] = ()) -> Ids:
    """In no order, and with repeats. A cell may itself be several ids with commas between."""
    # One string crosses into Python several times as fast as a row for each id.
    (text,) = db.execute(f"SELECT group_concat({column}) FROM {source}", [*parameters]).fetchone()
    return np.fromstring(text or "", np.int64, sep=",")


def distinct(ids: Ids) -> Ids:
    """Sorted. Ids are small, so counting is many times as fast as np.unique."""
    return np.flatnonzero(np.bincount(ids))
