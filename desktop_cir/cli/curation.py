"""`collection` and `tag`, which share most of their verbs."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from desktop_cir.api import Library
from desktop_cir.cli import common
from desktop_cir.curation import Curation, Entry
from desktop_cir.curation.naming import Item
from desktop_cir.library.groupings import Kind
from desktop_cir.search import wire
from desktop_cir.search.request import Request

Paths = tuple[Path, ...]
Skus = tuple[str, ...]


def naming_items[F: Callable[..., None]](command: F) -> F:
    """Gives a command `paths`, `skus` and `catalog`, which `named_items` reads."""
    for parameter in (
        click.option("--catalog", help="The catalogue to look in, if several have a SKU."),
        click.option("--sku", "skus", multiple=True, help="A product's SKU, handle or barcode."),
        click.argument("paths", nargs=-1, type=common.PATH, metavar="[PATH]..."),
    ):
        command = parameter(command)
    return command


def named_items(library: Library, paths: Paths, skus: Skus, catalog: str | None) -> list[Item]:
    if not paths and not skus:
        raise click.UsageError("Missing argument: name a picture's PATH or a product's --sku.")
    return [*paths, *(library.collections.product(sku, catalog) for sku in skus)]


def _commands(kind: Kind, example: str) -> click.Group:
    group = click.Group(
        kind, help=f"Make, list and change {kind}s. Filter with --where {kind}=NAME."
    )

    def about(summary: str, arguments: str) -> str:
        return f"{summary}\n\nExample: desktop-cir {kind} {arguments}"

    def curation(library: Library) -> Curation:
        return library.tags if kind == "tag" else library.collections

    @group.command(help=about(f"Add to a {kind}, new or not.", f"add {example} a.jpg --sku 0042"))
    @click.argument("name")
    @naming_items
    @common.library_option
    @common.json_option
    def add(name: str, library: Path | None, as_json: bool, **items: Any) -> None:
        with common.existing_library(library) as opened:
            added = curation(opened).add(name, named_items(opened, **items)).count
        common.report(as_json, {"added": added}, [f"Added: {added:,}."])

    @group.command(help=about(f"Take members out of a {kind}.", f"remove {example} a.jpg"))
    @click.argument("name")
    @naming_items
    @common.library_option
    @common.json_option
    def remove(name: str, library: Path | None, as_json: bool, **items: Any) -> None:
        with common.existing_library(library) as opened:
            removed = curation(opened).remove(name, named_items(opened, **items)).count
        common.report(as_json, {"removed": removed}, [f"Removed: {removed:,}."])

    @group.command(help=about(f"Print the members of a {kind}.", f"show {example}"))
    @click.argument("name")
    @common.library_option
    @common.json_option
    def show(name: str, library: Path | None, as_json: bool) -> None:
        with common.existing_library(library) as opened:
            _print_entries(curation(opened).entries(name), as_json)

    @group.command("list", help=about(f"Print every {kind} and its size.", "list"))
    @common.library_option
    @common.json_option
    def list_all(library: Path | None, as_json: bool) -> None:
        with common.existing_library(library) as opened:
            found = curation(opened).all()
        lines = (f"{each.pictures + each.products:>7,}  {each.name}" for each in found)
        common.report(as_json, {f"{kind}s": [vars(each) for each in found]}, lines)

    @group.command(help=about(f"Give a {kind} another name.", f"rename {example} Final"))
    @click.argument("name")
    @click.argument("new_name")
    @common.library_option
    @common.json_option
    def rename(name: str, new_name: str, library: Path | None, as_json: bool) -> None:
        with common.existing_library(library) as opened:
            edit = curation(opened).rename(name, new_name)
        common.report(as_json, {"name": edit.new_name}, [])

    @group.command(help=about(f"Delete a {kind}. Its pictures stay.", f"delete {example}"))
    @click.argument("name")
    @common.library_option
    @common.json_option
    def delete(name: str, library: Path | None, as_json: bool) -> None:
        with common.existing_library(library) as opened:
            curation(opened).delete(name)
        common.report(as_json, {"deleted": name}, [])

    return group


collection = _commands("collection", "Autumn")
tag = _commands("tag", "approved")


@collection.command()
@click.argument("name")
@naming_items
@click.option("--before", type=click.IntRange(1), help="A place in `show`. Default: the end.")
@common.library_option
@common.json_option
def move(name: str, before: int | None, library: Path | None, as_json: bool, **items: Any) -> None:
    """Put members in front of the one at a place, counted from 1.

    Example: desktop-cir collection move Autumn b.jpg --before 1
    """
    with common.existing_library(library) as opened:
        following = opened.collections.entries(name)[before - 1 :] if before else []
        anchor = following[0].member if following else None
        opened.collections.move(name, named_items(opened, **items), anchor)
        _print_entries(opened.collections.entries(name), as_json)


@collection.command()
@click.argument("name")
@click.argument("text")
@naming_items
@common.library_option
@common.json_option
def note(name: str, text: str, library: Path | None, as_json: bool, **items: Any) -> None:
    """Write a note on members. An empty TEXT removes it.

    Example: desktop-cir collection note Autumn "For the window" a.jpg
    """
    with common.existing_library(library) as opened:
        changed = opened.collections.set_note(name, named_items(opened, **items), text).count
    common.report(as_json, {"changed": changed}, [f"Notes changed: {changed:,}."])


@collection.command()
@click.argument("name")
@click.option("--where", multiple=True, help='A filter such as "price<120". Repeat it for more.')
@click.option("--top", type=int, default=Request.top, help="How many results.", show_default=True)
@common.library_option
@common.json_option
def more(name: str, where: tuple[str, ...], top: int, library: Path | None, as_json: bool) -> None:
    """Suggest pictures that would fit a collection.

    Example: desktop-cir collection more Autumn --top 12
    """
    with common.existing_library(library) as opened:
        request = opened.collections.more_for(name, where, top)
        if opened.needs_model():
            with common.progress_display() as listener:
                opened.load_search(listener)
        reply = opened.search(request, candidates="scan")
    lines = (f"{result.score:6.3f}  {result.path}" for result in reply.results)
    common.report(
        as_json, wire.write_reply(reply) | {"request": wire.write_request(request)}, lines
    )


def _print_entries(entries: Sequence[Entry], as_json: bool) -> None:
    results = [_as_json(entry) for entry in entries]
    common.report(as_json, {"results": results}, map(_as_line, entries))


def _as_json(entry: Entry) -> dict[str, Any]:
    picture = wire.write_picture(entry.picture) if entry.picture else {"path": None, "copies": []}
    return {**picture, "product": entry.product and vars(entry.product), "note": entry.note}


def _as_line(entry: Entry) -> str:
    """A picture with no note is just its path, for pipes."""
    parts = [str(entry.picture.path) if entry.picture else "(no picture)"]
    if entry.picture and entry.picture.facts.pages > 1:
        parts.append(f"(page {entry.picture.key.page + 1})")
    if (product := entry.product) and entry.member == (product.catalogue, product.handle):
        parts += [product.sku, product.title, "(discontinued)" if product.discontinued else ""]
    return "  ".join(filter(None, [*parts, entry.note and f"# {entry.note}"]))
