import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import click

from desktop_cir.api import Library
from desktop_cir.cli import common
from desktop_cir.curation import Entry
from desktop_cir.errors import CirError
from desktop_cir.export.destination import AlreadyExistsError
from desktop_cir.export.exporter import SUFFIXES, Exported, Layout
from desktop_cir.library.content import PictureKey
from desktop_cir.search import wire


class _Named(NamedTuple):
    path: Path
    page: int = 1
    sku: str = ""  # of the variant that a reply showed
    catalogue: str = ""


@click.command()
@click.argument("paths", nargs=-1, type=common.PATH, metavar="[PATH]...")
@click.option("--collection", help="Export this collection.")
@click.option("--results", type=common.PATH, help="Export a `search --json` reply; - is stdin.")
@click.option("--to", "file", type=common.PATH, help=f"A file: {', '.join(SUFFIXES)}.")
@click.option("--copy-to", "folder", type=common.PATH, help="A folder for copies of the originals.")
@click.option("--numbered", is_flag=True, help="Start the copies' names with their places.")
@click.option("--column", "columns", multiple=True, help="A column to show. Repeat it for more.")
@click.option("--list-columns", is_flag=True, help="Print the columns to choose from.")
@click.option("--reimportable", is_flag=True, help="The catalogue's own columns and all variants.")
@click.option("--title", default="", help="The heading of a PDF or a lookbook.")
@click.option("--currency", default="", help="A sign to put before their prices.")
@click.option("--overwrite", is_flag=True, help="Replace the --to file if it exists.")
@common.library_option
@common.json_option
def export(
    paths: tuple[Path, ...],
    collection: str | None,
    results: Path | None,
    file: Path | None,
    folder: Path | None,
    numbered: bool,
    columns: tuple[str, ...],
    list_columns: bool,
    reimportable: bool,
    title: str,
    currency: str,
    overwrite: bool,
    library: Path | None,
    as_json: bool,
) -> None:
    """Export a collection, results or pictures as files, a table, a PDF or a lookbook.

    Example: desktop-cir export --collection Autumn --to autumn.pdf
    """
    if sum(map(bool, (paths, collection, results))) != 1:
        raise click.UsageError("Name what to export by one of --collection, --results or paths.")
    if sum(map(bool, (file, folder, list_columns))) != 1:
        raise click.UsageError("Give one of --to FILE, --copy-to FOLDER or --list-columns.")
    layout = Layout(columns or None, title or collection or "", currency, reimportable)
    with common.existing_library(library) as opened:
        if collection:
            entries = opened.collections.entries(collection)
        else:
            entries = _entries(opened, _read_reply(results) if results else map(_Named, paths))
        if not (target := file or folder):
            names = opened.export.columns(entries)
            common.report(as_json, {"columns": names}, names)
            return
        with common.progress_display() as listener:
            try:
                done = (
                    opened.export.write(
                        entries, file, layout, overwrite=overwrite, listener=listener
                    )
                    if file
                    else opened.export.copy(entries, target, numbered=numbered, listener=listener)
                )
            except AlreadyExistsError:
                raise CirError(f"{file} already exists. Rename it, or add --overwrite.") from None
    _report(done, target, as_json, is_copying=not file)


def _read_reply(file: Path) -> list[_Named]:
    def named(result: dict[str, Any]) -> _Named:
        product = result.get("product")
        variant = (str(product["sku"]), str(product["catalogue"])) if product else ()
        return _Named(file.parent / result["path"], int(result.get("page", 1)), *variant)

    text = "".join(line for _, line in wire.numbered_lines(file))
    try:
        return [named(result) for result in json.loads(text)["results"] if result["path"]]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise CirError(f"{file} holds no results. Give what `search --json` prints.") from None


def _entries(library: Library, named: Iterable[_Named]) -> list[Entry]:
    by_id: dict[int, _Named] = {}
    for each in named:
        first = library.find(each.path)
        picture = first and library.find(PictureKey(first.key.digest, each.page - 1))
        if not picture:
            raise CirError(f"{each.path} is not in the library. Index its folder first.")
        by_id.setdefault(picture.id, each)
    return [
        _as_variant(library, entry, by_id[entry.pictures[0].id])
        for entry in library.export.entries(by_id)
    ]


def _as_variant(library: Library, entry: Entry, named: _Named) -> Entry:
    """Sizes share a picture, and a search shows the price of the one that met its filters."""
    if named.sku and entry.product and entry.product.sku != named.sku:
        with suppress(CirError):  # The catalogue has changed since.
            return replace(entry, product=library.collections.product(named.sku, named.catalogue))
    return entry


def _report(done: Exported, target: Path, as_json: bool, *, is_copying: bool) -> None:
    unreachable = [{"path": path, "folder": root} for path, root in done.unreachable.items()]
    reply = {"exported": done.count, "files": done.files, "unreachable": unreachable}
    common.report(as_json, reply, [f"Exported to {target}: {done.count:,}."])
    if done.warning:
        click.echo(done.warning, err=True)
    if not done.unreachable:
        return
    needed = " and ".join(f"{root} ({count:,})" for root, count in done.needed_folders.items())
    if is_copying:  # A script must not take a partial copy for a whole one.
        raise CirError(f"Some pictures were not copied. Connect {needed}, and export again.")
    click.echo(f"Some pictures are only thumbnails. For sharper ones, connect {needed}.", err=True)
