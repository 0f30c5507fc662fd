"""`collection` and `tag`, which have the same verbs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from desktop_cir.cli import common
from desktop_cir.curation import Curation
from desktop_cir.library.groupings import Kind
from desktop_cir.search.wire import write_picture


def _commands(kind: Kind, example: str) -> click.Group:
    group = click.Group(
        kind, help=f"Make, list and change {kind}s. Filter with --where {kind}=NAME."
    )

    def about(summary: str, arguments: str) -> str:
        return f"{summary}\n\nExample: desktop-cir {kind} {arguments}"

    @contextmanager
    def opening(library: Path | None) -> Iterator[Curation]:
        with common.existing_library(library) as opened:
            yield opened.tags if kind == "tag" else opened.collections

    @group.command(
        help=about(f"Add pictures to a {kind}, new or not.", f"add {example} a.jpg b.jpg")
    )
    @click.argument("name")
    @click.argument("paths", nargs=-1, required=True, type=common.PATH, metavar="PATH...")
    @common.library_option
    @common.json_option
    def add(name: str, paths: tuple[Path, ...], library: Path | None, as_json: bool) -> None:
        with opening(library) as curation:
            added = curation.add(name, paths).count
        common.report(as_json, {"added": added}, [f"Pictures added: {added:,}."])

    @group.command(help=about(f"Take pictures out of a {kind}.", f"remove {example} a.jpg"))
    @click.argument("name")
    @click.argument("paths", nargs=-1, required=True, type=common.PATH, metavar="PATH...")
    @common.library_option
    @common.json_option
    def remove(name: str, paths: tuple[Path, ...], library: Path | None, as_json: bool) -> None:
        with opening(library) as curation:
            removed = curation.remove(name, paths).count
        common.report(as_json, {"removed": removed}, [f"Pictures removed: {removed:,}."])

    @group.command(help=about(f"Print the pictures of a {kind}.", f"show {example}"))
    @click.argument("name")
    @common.library_option
    @common.json_option
    def show(name: str, library: Path | None, as_json: bool) -> None:
        with opening(library) as curation:
            pictures = curation.pictures(name)
        results = [write_picture(picture) for picture in pictures]
        common.report(as_json, {"results": results}, dict.fromkeys(each.path for each in pictures))

    @group.command("list", help=about(f"Print every {kind} and its size.", "list"))
    @common.library_option
    @common.json_option
    def list_all(library: Path | None, as_json: bool) -> None:
        with opening(library) as curation:
            found = curation.all()
        lines = (f"{each.pictures:>7,}  {each.name}" for each in found)
        common.report(as_json, {f"{kind}s": [vars(each) for each in found]}, lines)

    @group.command(help=about(f"Delete a {kind}. Its pictures stay.", f"delete {example}"))
    @click.argument("name")
    @common.library_option
    @common.json_option
    def delete(name: str, library: Path | None, as_json: bool) -> None:
        with opening(library) as curation:
            curation.delete(name)
        common.report(as_json, {"deleted": name}, [])

    return group


collection = _commands("collection", "Autumn")
tag = _commands("tag", "approved")
