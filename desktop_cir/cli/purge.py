from pathlib import Path

import click

from desktop_cir.cli import common


@click.command()
@common.library_option
@common.json_option
def purge(library: Path | None, as_json: bool) -> None:
    """Forget pictures whose files have gone, and the vectors of earlier models.

    Offline and labelled pictures stay. Example: desktop-cir purge
    """
    with common.existing_library(library) as opened, common.progress_display() as listener:
        purged = opened.purge(listener)
    lines = [f"Pictures purged: {purged.pictures:,}. Earlier models: {purged.models:,}."]
    if purged.backup:
        lines.append(f"Their tags and collections are in {purged.backup}.")
    common.report(as_json, vars(purged), lines)
