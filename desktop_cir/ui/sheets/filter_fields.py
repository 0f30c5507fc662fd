"""The list of fields to filter on: their order, and finding one among many."""

from collections.abc import Sequence

from desktop_cir.errors import CirError
from desktop_cir.library.comparing import comparable, field_key
from desktop_cir.library.conditions import Condition
from desktop_cir.library.fields import FieldSummary
from desktop_cir.ui.sheets.filter_words import title_of, value_words
from desktop_cir.ui.sheets.rows import Row

# The built-in fields, each with its icon.
GROUPS = {
    "Products": {"price": "money", "in stock": "package", "discontinued": "archive"},
    "Pictures": {
        "colour": "palette",
        "orientation": "crop",
        "format": "file",
        "transparent": "circle-half",
        "width": "arrows-left-right",
        "height": "arrows-down-up",
        "size": "hard-drive",
        "taken": "calendar-blank",
        "offline": "cloud-slash",
    },
    "Organised by": {"rating": "star", "tag": "tag", "collection": "cards", "keyword": "hash"},
}
COLUMNS = "Catalogue columns"
COLUMN_ICONS = {"number": "sliders-horizontal", "date": "calendar-blank"}


def conditions_on(field: FieldSummary, where: Sequence[str]) -> list[Condition]:
    return [each for each in map(_read, where) if each and _key(each) == field_key(field.name)]


def is_named(field: FieldSummary, sought: str) -> bool:
    return any(
        comparable(sought) in comparable(each) for each in (field.name, title_of(field.name))
    )


def likeness(field: FieldSummary, sought: str) -> int:
    """Most for a field's name, then for a whole value, then for part of one, and else 0."""
    if is_named(field, sought):
        return 3
    listed = field.values if field.kind in ("text", "flag") else []
    values = [comparable(value_words(field.name, value)) for value, _ in listed]
    wanted = comparable(sought)
    return (wanted in values) + any(wanted in value for value in values)


def field_rows(fields: Sequence[FieldSummary], where: Sequence[str], sought: str) -> list[Row]:
    """Those that have the sought letters in their name or in one of their values."""
    found = {each.name: each for each in fields if likeness(each, sought)}
    best_first = sorted(found.items(), key=lambda each: -likeness(each[1], sought))
    columns = {
        name: COLUMN_ICONS.get(field.kind, "list-bullets")
        for name, field in best_first
        if not field.built_in
    }
    rows = []
    for heading, icons in {**GROUPS, COLUMNS: columns}.items():
        if names := [name for name in icons if name in found]:
            rows.append(Row(heading, heading, is_heading=True))
        for name in names:
            is_set = bool(conditions_on(found[name], where))
            note = "On" if is_set else ""
            rows.append(Row(name, title_of(name), note=note, icon=icons[name], is_lit=is_set))
    return rows


def _read(text: str) -> Condition | None:
    try:
        return Condition.read(text)
    except CirError:
        return None


def _key(condition: Condition) -> str:
    key = field_key(condition.field)
    if key not in ("colour", "color"):
        return key
    # A colour in words means the catalogue's column.
    return "colour" if condition.value.startswith("#") else field_key(f"product.{key}")
