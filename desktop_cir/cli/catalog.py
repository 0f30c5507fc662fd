from dataclasses import asdict
from pathlib import Path

import click

from desktop_cir.cli import common


@click.group()
def catalog() -> None:
    """Attach tables of products to the pictures."""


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
