from pathlib import Path
from typing import Any

import click

from desktop_cir.cli import common
from desktop_cir.cli.curation import named_items, naming_items
from desktop_cir.library.ratings import MAX_STARS


@click.command()
@click.argument("stars", type=click.Choice([*map(str, range(MAX_STARS + 1)), "clear"]))
@naming_items
@common.library_option
@common.json_option
def rate(stars: str, library: Path | None, as_json: bool, **items: Any) -> None:
    """Give pictures 0 to 5 stars. `clear` goes back to the rating inside each file.

    Example: desktop-cir rate 4 a.jpg b.jpg
    """
    with common.existing_library(library) as opened:
        given = None if stars == "clear" else int(stars)
        changed = opened.ratings.set(named_items(opened, **items), given).count
    common.report(as_json, {"changed": changed}, [f"Ratings changed: {changed:,}."])
