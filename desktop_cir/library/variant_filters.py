"""Conditions on a product's variant: each gives the ids of the variants that meet it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from sqlite_utils import Database

from desktop_cir.arrays import Ids
from desktop_cir.library.comparing import value_key
from desktop_cir.library.conditions import Condition, plain_number
from desktop_cir.library.sql import Clause, select_ids

IS_DISCONTINUED = "product_id IN (SELECT id FROM products WHERE discontinued)"

FIELDS: dict[str, Callable[[Condition], Clause]] = {
    "price": lambda condition: condition.on_number("price"),
    "in stock": lambda condition: condition.on_flag("in_stock"),
    "discontinued": lambda condition: condition.on_flag(IS_DISCONTINUED),
}


def meeting(db: Database, clause: Clause) -> Ids:
    return select_ids(db, "id", f"variants WHERE {clause.sql}", clause.parameters)


def facets_named(db: Database, key: str) -> dict[int, str]:
    """The id and kind of this column in each catalogue that has it."""
    spellings = [key.replace("colour", "color"), key.replace("color", "colour")]
    query = "SELECT id, kind FROM facets WHERE folded = ?"
    exact = dict(db.execute(query, [key]))
    return exact or {facet: kind for name in spellings for facet, kind in db.execute(query, [name])}


def in_facets(db: Database, facets: dict[int, str], condition: Condition) -> Ids:
    if condition.operator == "!=":
        equal = in_facets(db, facets, replace(condition, operator="="))
        every = select_ids(db, "id", "variants")
        return every[~np.isin(every, equal)]
    if condition.is_ordering:  # One catalogue's text does not spoil another's numbers.
        facets = {facet: kind for facet, kind in facets.items() if kind != "text"} or facets
    found = []
    for facet, kind in facets.items():
        sql, parameters = _on_values(kind, condition)
        source = f"facet_values WHERE facet_id = ? AND {sql}"
        found.append(select_ids(db, "variants", source, [facet, *parameters]))
    return np.concatenate(found)


def _on_values(kind: str, condition: Condition) -> Clause:
    if kind == "number" and (condition.is_ordering or plain_number(condition.value) is not None):
        return condition.on_number("number")
    if kind == "date":
        return condition.on_date("folded")
    return condition.holds_if("folded = ?", value_key(condition.value))
