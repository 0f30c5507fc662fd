from pathlib import Path

import click

from desktop_cir.cli import common


@click.command()
@click.argument("file", type=common.PATH)
@common.library_option
@common.json_option
def backup(file: Path, library: Path | None, as_json: bool) -> None:
    """Write your tags, collections, ratings, labels and saved searches to a new file.

    Example: desktop-cir backup my-library.zip
    """
    with common.existing_library(library) as opened:
        opened.backup(file)
    common.report(as_json, {"backup": file.absolute()}, [f"Wrote {file}."])
