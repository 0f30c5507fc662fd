"""Turning the products' cells into something to filter on."""

import re
from collections import defaultdict
from collections.abc import Iterable

from desktop_cir.catalog import dates
from desktop_cir.catalog.cells import NO_VALUE, CellReader
from desktop_cir.catalog.numbers import readings
from desktop_cir.catalog.picture_names import code_in
from desktop_cir.catalog.roles import Role, squeezed
from desktop_cir.library.comparing import field_key, value_key
from desktop_cir.library.records import Facet, FacetValue, VariantRecord

CODE_ROLES: tuple[Role, ...] = ("picture", "handle", "sku", "barcode")
# Their cells are lists, or paths such as "Clothing > Hoodies", and each part is a value too.
LISTS = frozenset(("tags", "keywords", "categories", "category", "productcategory", "collections"))
PART = re.compile(r"[^,;|>]+")
PADDED = re.compile(r"0\d")
MOSTLY = 0.8


def facets_of(variants: list[VariantRecord], reader: CellReader) -> dict[str, Facet]:
    holders: dict[str, dict[str, list[int]]] = {
        column: defaultdict(list) for column in reader.table.columns
    }
    for number, variant in enumerate(variants):
        for column, text in variant.cells.items():
            holders[column][text].append(number)
        for option, text in variant.options:
            holders.setdefault(option, defaultdict(list))[text].append(number)

    codes = {reader.roles.get(role) for role in CODE_ROLES}
    facets: dict[str, Facet] = {}
    for name, cells in holders.items():
        if cells:
            facet = facets.setdefault(field_key(name), Facet(name, {}))
            is_list = squeezed(name) in LISTS
            for cell, numbers in cells.items():
                texts = _parts(cell) if is_list else [code_in(cell) if name in codes else cell]
                _add(facet, texts, numbers)
    for facet in facets.values():
        if facet.name not in codes:
            _read_kind(facet, variants, reader)
    return facets


def _parts(cell: str) -> list[str]:
    paths = [path.strip() for path in cell.split(",") if ">" in path]
    return [*filter(None, map(str.strip, PART.findall(cell))), *paths] or [cell]


def _add(facet: Facet, texts: Iterable[str], variants: list[int]) -> None:
    for key, text in {value_key(text): text for text in texts}.items():
        if key in facet.values:
            facet.values[key].variants += variants
        else:
            facet.values[key] = FacetValue(text, list(variants))


def _read_kind(facet: Facet, variants: list[VariantRecord], reader: CellReader) -> None:
    values = list(facet.values.values())
    days = dates.readings([value.text for value in values])
    if len(days) > 1:
        line, text = variants[values[0].variants[0]].line, values[0].text
        note = f"Line {line}: {text!r} under {facet.name!r} may be day or month first, so the "
        reader.notes[f"{note}column counts as text. Write its dates as 2024-01-31."] = None
    elif days:
        facet.kind, facet.values = "date", {}
        for value, day in zip(values, days.pop(), strict=True):
            _add(facet, [day.isoformat()], value.variants)
    elif _holds_numbers(values):
        facet.kind = "number"
        for value in values:
            line = variants[value.variants[0]].line
            value.number = reader.numbers.read(value.text, facet.name, line)


def _holds_numbers(values: list[FacetValue]) -> bool:
    """A few cells may say "on request". One such as 007 makes the column one of codes."""
    sample = values[:: 1 + len(values) // 1000]
    known = [value for value in sample if squeezed(value.text) not in NO_VALUE]
    numeric = sum(len(value.variants) for value in known if readings(value.text))
    is_mostly_numeric = numeric >= MOSTLY * sum(len(value.variants) for value in known)
    return numeric > 0 and is_mostly_numeric and not any(PADDED.match(one.text) for one in values)
