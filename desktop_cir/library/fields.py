"""What a library can be filtered on, with the values that it holds."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from sqlite_utils import Database

from desktop_cir.library.column_values import SHOWN_LINKS, ColumnValues
from desktop_cir.library.comparing import comparable
from desktop_cir.library.filters import BUILT_IN, COLUMN_PREFIX
from desktop_cir.library.picture_filters import MEMBERS, RATED
from desktop_cir.library.variant_filters import IS_DISCONTINUED

FieldKind = Literal["number", "date", "text", "flag", "colour"]
MAX_VALUES = 200

SHOWN = "NOT IN (SELECT id FROM pictures WHERE hidden)"
HAS_DATA = {
    "price": "SELECT 1 FROM variants WHERE price IS NOT NULL",
    "in stock": "SELECT 1 FROM variants WHERE in_stock IS NOT NULL",
    "taken": f"SELECT 1 FROM details WHERE taken IS NOT NULL AND picture_id {SHOWN}",
    "rating": f"SELECT 1 FROM ({RATED}) WHERE stars > 0 AND id {SHOWN}",
    "colour": f"SELECT 1 FROM colours WHERE picture_id {SHOWN}",
}


def _grouped(kind: str) -> str:
    return f"""SELECT name AS value FROM groupings JOIN (SELECT DISTINCT * FROM ({MEMBERS}))
        ON grouping_id = id WHERE kind = '{kind}' AND picture_id {SHOWN}"""


def _of_pictures(expression: str) -> str:
    return f"SELECT {expression} AS value FROM pictures WHERE NOT hidden"


def _of_variants(expression: str) -> str:
    return f"""SELECT DISTINCT picture_id, {expression} AS value
        FROM links JOIN variants ON variants.id = variant_id WHERE picture_id {SHOWN}"""


# Each query gives a row for every searchable picture, file or variant that has a value.
VALUES: dict[str, tuple[FieldKind, str]] = {
    "price": (
        "number",
        f"SELECT price AS value FROM variants WHERE id IN (SELECT variant_id FROM {SHOWN_LINKS})",
    ),
    "in stock": ("flag", _of_variants("in_stock")),
    "discontinued": (
        "flag",
        f"{_of_variants(IS_DISCONTINUED)} AND EXISTS (SELECT 1 FROM products WHERE discontinued)",
    ),
    "tag": ("text", _grouped("tag")),
    "collection": ("text", _grouped("collection")),
    "rating": ("number", f"SELECT stars AS value FROM ({RATED}) WHERE stars > 0 AND id {SHOWN}"),
    "taken": ("date", f"SELECT date(taken) AS value FROM details WHERE picture_id {SHOWN}"),
    "keyword": ("text", f"SELECT keyword AS value FROM keywords WHERE picture_id {SHOWN}"),
    "format": ("text", _of_pictures("format")),
    "orientation": (
        "text",
        _of_pictures("iif(width = height, 'square', iif(width > height, 'landscape', 'portrait'))"),
    ),
    "transparent": ("flag", _of_pictures("transparent")),
    "width": ("number", _of_pictures("width")),
    "height": ("number", _of_pictures("height")),
    "size": ("number", "SELECT size AS value FROM locations"),
    "offline": (
        "flag",
        """SELECT offline AS value FROM files
        WHERE EXISTS (SELECT 1 FROM files WHERE offline) AND digest IS NOT NULL""",
    ),
}


@dataclass(frozen=True)
class FieldSummary:
    name: str  # as a filter spells it
    kind: FieldKind
    built_in: bool
    minimum: float | str | None = None  # of a number, or of a date as 2023-07-14
    maximum: float | str | None = None
    # For text and flags: the commonest values, most frequent first, each with its count.
    values: list[tuple[str, int]] = field(default_factory=list)


def has_data(db: Database, name: str) -> bool:
    return bool(db.execute(f"{HAS_DATA[name]} LIMIT 1").fetchone())


def summaries(db: Database) -> list[FieldSummary]:
    """The built-in fields that have data, then the catalogues' columns."""
    found = [summary for name in VALUES if (summary := _built_in(db, name))]
    if has_data(db, "colour"):
        found.append(FieldSummary("colour", "colour", built_in=True))
    return [*found, *_columns(db)]


def _built_in(db: Database, name: str) -> FieldSummary | None:
    kind, query = VALUES[name]
    if kind in ("number", "date"):
        least, most = db.execute(f"SELECT min(value), max(value) FROM ({query})").fetchone()
        return None if least is None else FieldSummary(name, kind, True, least, most)
    counts = db.execute(
        f"""SELECT value, count(*) FROM ({query}) WHERE value IS NOT NULL
        GROUP BY value ORDER BY 2 DESC, 1"""
    ).fetchall()
    if kind == "flag":
        counts = [("yes" if value else "no", count) for value, count in counts]
    return FieldSummary(name, kind, True, values=_commonest(counts)) if counts else None


def _columns(db: Database) -> Iterator[FieldSummary]:
    """Columns of one name in several catalogues are one field."""
    by_key: dict[str, list[tuple[int, str, FieldKind, str]]] = {}
    for key, *facet in db.execute("SELECT folded, id, name, kind, summary FROM facets"):
        by_key.setdefault(key, []).append(tuple(facet))
    values = ColumnValues(db)
    for key, facets in by_key.items():
        _, name, kind, _ = facets[0]
        alike = {facet: summary for facet, _, its_kind, summary in facets if its_kind == kind}
        held = values.held(alike, kind, MAX_VALUES)
        if held and (held.ordered or kind == "text"):
            spelled = name if set(name).isdisjoint("=!<>") else key
            prefix = COLUMN_PREFIX if key in BUILT_IN else ""
            least, most = min(held.ordered, default=None), max(held.ordered, default=None)
            yield FieldSummary(prefix + spelled, kind, False, least, most, held.commonest)


def _commonest(counts: list[tuple[str, int]]) -> list[tuple[str, int]]:
    spellings: dict[str, str] = {}
    total: Counter[str] = Counter()
    for value, count in counts:
        total[spellings.setdefault(comparable(value), value)] += count
    return total.most_common(MAX_VALUES)
