from pathlib import Path

import click

from desktop_cir.api import Library
from desktop_cir.cli import common


@click.command()
@click.argument("patterns", nargs=-1, metavar="[PATTERN]...")
@click.option("--remove", is_flag=True, help="Stop ignoring these patterns.")
@common.library_option
@common.json_option
def ignore(patterns: tuple[str, ...], remove: bool, library: Path | None, as_json: bool) -> None:
    """List, add or remove patterns of files and folders that the next `index` leaves out.

    Example: desktop-cir ignore "*_draft.*" exports/small
    """
    with Library(library) as opened:
        others = [pattern for pattern in opened.ignore_patterns() if pattern not in patterns]
        opened.set_ignore_patterns(others if remove else [*others, *patterns])
        current = opened.ignore_patterns()
    common.report(as_json, {"patterns": current}, current)
