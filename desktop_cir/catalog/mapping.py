"""Deciding which column plays which role."""

from collections.abc import Mapping

from desktop_cir.catalog import roles as known
from desktop_cir.catalog.layouts import PLAIN, Layout
from desktop_cir.catalog.layouts.plain import holds_file_names
from desktop_cir.catalog.matching import Matcher
from desktop_cir.catalog.picture_names import names_in
from desktop_cir.catalog.roles import Roles
from desktop_cir.catalog.tables import Table
from desktop_cir.errors import CirError
from desktop_cir.library.records import PictureName

SAMPLE_ROWS = 500
LONGEST_NAME = 2000


def choose_roles(
    table: Table, layout: Layout, chosen: Mapping[str, str], matcher: Matcher
) -> Roles:
    """`chosen` has the user's own choices, in which "" gives a role to no column.

    There is no picture role if no column of a plain table seems to name pictures.
    """
    if unknown := chosen.keys() - known.HEADERS.keys():
        raise CirError(
            f"There is no role {min(unknown)!r}. Choose from {', '.join(known.HEADERS)}."
        )
    roles = known.guess(table.columns)
    if "price" in chosen:
        roles.pop("sale_price", None)
    for role in known.HEADERS:
        if role in chosen:
            roles[role] = chosen[role] and _column_called(table, chosen[role])
    if layout is PLAIN and "picture" not in chosen:
        roles["picture"] = _picture_column(table, roles, matcher)
    picture = roles.get("picture")
    if layout is PLAIN and picture and "sku" not in roles and not holds_file_names(table, picture):
        roles["sku"] = picture
    return {role: column for role, column in roles.items() if column}


def _column_called(table: Table, name: str) -> str:
    if column := name if name in table.columns else table.by_key.get(known.squeezed(name)):
        return column
    raise CirError(
        f"{table.file.name} has no column {name!r}. Choose from {', '.join(table.columns)}."
    )


def _picture_column(table: Table, roles: Roles, matcher: Matcher) -> str:
    """The column that finds the most pictures, or that will once they are indexed."""
    sample = table.rows[:: 1 + len(table.rows) // SAMPLE_ROWS]
    amounts = {roles.get("price"), roles.get("sale_price"), roles.get("stock")}

    def merit(column: str) -> tuple[int, bool, bool, bool]:
        cells = {cell for row in sample if len(cell := row.get(column)) <= LONGEST_NAME}
        names = (PictureName(text, None) for cell in cells for text in names_in(cell)[:1])
        found = sum(any(matcher.find(name)) for name in names)
        has_files = holds_file_names(table, column)
        is_picture, is_sku = column == roles.get("picture"), column == roles.get("sku")
        # A column of counts may match a few numbered files by chance.
        if not (has_files or is_picture or is_sku) and 2 * len(cells) <= len(sample):
            found = 0
        return found * (1 + has_files), is_picture, has_files, is_sku

    merits = {column: merit(column) for column in table.columns if column not in amounts}
    return max((each for each in merits if any(merits[each])), key=merits.__getitem__, default="")
