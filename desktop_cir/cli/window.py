from pathlib import Path

import click

from desktop_cir.cli import common


@click.command()
@click.argument("folder", type=common.PATH, required=False)
@common.device_option
@common.library_option
def window(folder: Path | None, device: str, library: Path | None) -> None:
    """Open the window, adding FOLDER to the library.

    Example: desktop-cir ~/Pictures
    """
    from desktop_cir.ui.launch import launch  # The other verbs run without Qt.

    launch(library, folder, device)
