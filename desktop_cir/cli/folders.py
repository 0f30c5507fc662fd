from pathlib import Path

import click

from desktop_cir.cli import common


@click.group()
def folders() -> None:
    """Remove one of the library's folders, or say where it has moved."""


@folders.command()
@click.argument("folder", type=common.PATH)
@common.library_option
@common.json_option
def remove(folder: Path, library: Path | None, as_json: bool) -> None:
    """Take a folder out of the library. Its files are not touched.

    Example: desktop-cir folders remove ~/Downloads
    """
    with common.existing_library(library) as opened:
        opened.remove_folder(folder)
        left = opened.folders()
    common.report(as_json, {"folders": left}, [])


@folders.command()
@click.argument("folder", type=common.PATH)
@click.argument("new_folder", type=common.PATH)
@common.library_option
@common.json_option
def relocate(folder: Path, new_folder: Path, library: Path | None, as_json: bool) -> None:
    """Point the library at a folder's new place. Nothing is encoded again.

    Example: desktop-cir folders relocate E:/Photos F:/Photos
    """
    with common.existing_library(library) as opened, common.progress_display() as listener:
        opened.relocate_folder(folder, new_folder)
        opened.index(listener=listener)
        current = opened.folders()
    common.report(as_json, {"folders": current}, [])
