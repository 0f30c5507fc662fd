from pathlib import Path

import click

from desktop_cir.api import Library
from desktop_cir.cli import common


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@common.library_option
@common.json_option
def restore(file: Path, library: Path | None, as_json: bool) -> None:
    """Add what a backup holds to the library. Nothing is replaced or removed.

    Example: desktop-cir restore my-library.zip
    """
    with Library(library) as opened:
        added = opened.restore(file)
    summary = (
        f"Tags added to pictures: {added.tagged:,}. Pictures added to collections: "
        f"{added.collected:,}. Ratings added: {added.rated:,}. Searches added: {added.searches:,}. "
        f"Labels added: {added.labels:,}."
    )
    common.report(as_json, vars(added), [summary])
