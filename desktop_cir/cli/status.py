from dataclasses import asdict
from pathlib import Path

import click

from desktop_cir.api import Library, Status, is_library, library_folder
from desktop_cir.cli import common


@click.command()
@common.library_option
@common.json_option
def status(library: Path | None, as_json: bool) -> None:
    """Say what the library holds, and which files were skipped and why.

    Example: desktop-cir status --json
    """
    folder = library_folder(library)
    found = Status()
    if is_library(folder):
        with Library(folder) as opened:
            found = opened.status()
    lines = [
        f"Library   {folder}{'' if is_library(folder) else ' (not created yet)'}",
        f"Model     {found.model or 'none yet'}",
        f"Pictures  {found.pictures:,}",
        f"Files     {found.files:,} ({found.offline:,} offline)",
        f"Products  {found.products:,}",
        f"Labels    {found.labels:,}",
        *(f"Folder    {path}" for path in found.folders),
        *(f"Not read  {count:,} {suffix}" for suffix, count in found.unsupported.items()),
        *(f"Skipped   {skipped.path}: {skipped.reason}" for skipped in found.skipped),
    ]
    common.report(as_json, {"library": folder, **asdict(found)}, lines)
