"""Which release this is, and where it keeps things."""

from importlib import metadata

from PySide6.QtWidgets import QLabel, QWidget

from desktop_cir.logs import log_file
from desktop_cir.ui.panes import details
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets import theme
from desktop_cir.ui.widgets.dialog import Dialog
from desktop_cir.ui.widgets.layouts import column, row
from desktop_cir.ui.widgets.text import Label

ABOUT = "Image search that follows your feedback. Nothing leaves this computer."
ICON_SIDE = 48


def show_about(parent: QWidget, library: OpenLibrary) -> None:
    icon = QLabel(pixmap=theme.app_icon().pixmap(ICON_SIDE))
    version = Label(f"Desktop CIR {metadata.version('desktop-cir')}")
    top = row(icon, column(version, Label(ABOUT, "small", wrap=True), gap=2), gap=14)
    top.setStretch(1, 1)
    Dialog(
        parent,
        "About",
        top,
        *details.section("This library", [details.FileRow(library, library.folder)]),
        *details.section("The log of errors", [details.FileRow(library, log_file())]),
        confirm=None,
    )
