from pathlib import Path
from typing import Any, get_args

import click

from desktop_cir.api import Library
from desktop_cir.cli import common
from desktop_cir.encoders.runtimes import Speed
from desktop_cir.indexing.priority import lower_priority


@click.command()
@click.argument("folders", nargs=-1, type=common.PATH, metavar="[FOLDER]...")
@click.option("--model", help="A hub name or a folder of a CLIP or SigLIP model.")
@click.option(
    "--speed",
    type=click.Choice(get_args(Speed)),
    default="normal",
    help="On a CPU, `fast` encodes new pictures sooner and a little less well.",
)
@click.option("--refine", is_flag=True, help="Encode again what `--speed fast` encoded.")
@click.option("--retry", is_flag=True, help="Read skipped files again, changed or not.")
@click.option("--watch", is_flag=True, help="Keep up with the folders until Ctrl+C.")
@common.device_option
@common.library_option
@common.json_option
def index(
    folders: tuple[Path, ...], watch: bool, library: Path | None, as_json: bool, **options: Any
) -> None:
    """Add folders, and bring every folder up to date.

    Example: desktop-cir index ~/Pictures
    """
    if watch and as_json:
        raise click.UsageError("--watch never ends, so it has no JSON to print. Drop one.")
    lower_priority()
    with Library(library) as opened, common.progress_display() as listener:
        if watch:
            opened.add_folders(folders)
            opened.watch(listener=listener, **options)
        encoded = opened.index(folders, listener=listener, **options)
        status = opened.status()
    if as_json:
        common.print_json(
            {"encoded": encoded, "pictures": status.pictures, "skipped": len(status.skipped)}
        )
        return
    click.echo(f"Pictures encoded: {encoded:,}. Searchable: {status.pictures:,}.")
    if status.skipped or status.offline:
        click.echo(
            f"Files skipped: {len(status.skipped):,}. Offline: {status.offline:,}. "
            "`desktop-cir status` has the details."
        )
