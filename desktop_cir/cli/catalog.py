from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import click

from desktop_cir.api import Library
from desktop_cir.catalog.numbers import Mark
from desktop_cir.catalog.reports import Report
from desktop_cir.catalog.roles import HEADERS
from desktop_cir.cli import common

MARKS: dict[str | None, Mark] = {"point": ".", "comma": ","}
SHOWN_ROWS = 20


@click.group()
def catalog() -> None:
    """Attach tables of products to the pictures."""


@catalog.command("import")
@click.argument("file", type=common.PATH)
@click.option("--name", help="The catalogue to create or update. Default: chosen from the file.")
@click.option("--match-column", metavar="COLUMN", help="The column that names the pictures.")
@click.option(
    "--role",
    "roles",
    type=(click.Choice(list(HEADERS)), str),
    multiple=True,
    metavar="ROLE COLUMN",
    help=f"Say which column plays a role: {', '.join(HEADERS)}.",
)
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="How to read 1.234.")
@click.option("--encoding", help="Of a text file that is not UTF-8, such as cp1252.")
@click.option("--preview", is_flag=True, help="Say what would happen, and change nothing.")
@common.library_option
@common.json_option
def import_(
    file: Path,
    name: str | None,
    match_column: str | None,
    roles: tuple[tuple[str, str], ...],
    decimal: str | None,
    encoding: str | None,
    preview: bool,
    library: Path | None,
    as_json: bool,
) -> None:
    """Attach a CSV, TSV, XLSX or JSON Lines table, or bring its catalogue up to date.

    Example: desktop-cir catalog import products_export.csv
    """
    open_library = common.existing_library if preview else Library
    with open_library(library) as opened, common.progress_display() as listener:
        report = (opened.catalog.preview if preview else opened.catalog.import_file)(
            file,
            name=name,
            match_column=match_column,
            roles=dict(roles),
            decimal=MARKS.get(decimal),
            encoding=encoding,
            listener=listener,
        )
    common.report(as_json, asdict(report), _describe(report))


def _describe(report: Report) -> Iterator[str]:
    yield f"Catalogue     {report.catalogue} ({'update' if report.is_update else 'new'})"
    yield f"Layout        {report.layout}"
    yield f"Columns       {', '.join(f'{role}: {name}' for role, name in report.roles.items())}"
    yield f"Products      {report.products:,} ({report.matched:,} with pictures)"
    yield f"Variants      {report.variants:,}"
    if report.discontinued:
        yield f"Discontinued  {report.discontinued:,}"
    problems = {
        "Unmatched": [
            f"Line {row.line}: {row.name or row.handle or 'names no product'}"
            for row in report.unmatched
        ],
        "Ambiguous": [
            f"Line {row.line}: {row.name} could be {' or '.join(map(str, row.files))}"
            for row in report.ambiguous
        ],
        "Not read": report.notes,
    }
    for label, lines in problems.items():
        yield from (f"{label:14}{line}" for line in lines[:SHOWN_ROWS])
        if len(lines) > SHOWN_ROWS:
            yield f"{label:14}{len(lines) - SHOWN_ROWS:,} more, which --json lists"


@catalog.command("list")
@common.library_option
@common.json_option
def list_(library: Path | None, as_json: bool) -> None:
    """List the catalogues.

    Example: desktop-cir catalog list
    """
    with common.existing_library(library) as opened:
        found = opened.catalog.all()
    lines = (
        f"{each.name}: {each.products:,} products, {each.discontinued:,} discontinued, "
        f"from {each.source}"
        for each in found
    )
    common.report(as_json, {"catalogues": [asdict(each) for each in found]}, lines)


@catalog.command()
@click.argument("name")
@common.library_option
@common.json_option
def remove(name: str, library: Path | None, as_json: bool) -> None:
    """Take a catalogue out of the library. Its pictures stay.

    Example: desktop-cir catalog remove products
    """
    with common.existing_library(library) as opened:
        opened.catalog.remove(name)
        left = opened.catalog.all()
    common.report(as_json, {"catalogues": [asdict(each) for each in left]}, [])
