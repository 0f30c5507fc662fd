"""The settings that hold for every library. Each applies at once."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from desktop_cir.ui.sheets.controls import Choice, form
from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.dialog import Dialog
from desktop_cir.ui.widgets.layouts import STRETCH, row
from desktop_cir.ui.widgets.text import Label

if TYPE_CHECKING:
    from desktop_cir.ui.window import Window

APPEARANCES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
DEVICES = {"auto": "The GPU, if there is one", "cpu": "The CPU"}
SPEEDS = {"normal": "Normal, for the best results", "fast": "Fast"}
ABOUT_SPEED = (
    "On a CPU, Fast indexes new pictures sooner, and they are found a little less well. "
    "Refining encodes those pictures again, in the background."
)
LABEL_WIDTH = 96


def show_settings(window: "Window") -> None:
    def refine() -> None:
        speed.setCurrentIndex(speed.findData("normal"))
        window.library.indexer.restart(refine=True)
        dialog.accept()

    now = window.library.indexer.encoding
    devices = DEVICES if now.device in DEVICES else {**DEVICES, now.device: now.device}
    speed = _choice("Speed", SPEEDS, now.speed, partial(window.set_encoding, "speed"))
    fields = {
        "Appearance": _choice("Appearance", APPEARANCES, window.appearance, window.set_appearance),
        "Index on": _choice(
            "Index on", devices, now.device, partial(window.set_encoding, "device")
        ),
        "Speed": speed,
    }
    dialog = Dialog(
        window,
        "Settings",
        form(fields, LABEL_WIDTH, gap=8),
        Label(ABOUT_SPEED, "small", wrap=True),
        row(Button("Refine this library", refine, look="plain"), STRETCH),
        confirm=None,
    )


def _choice(
    name: str, options: Mapping[str, str], chosen: str, choose: Callable[[str], object]
) -> Choice:
    choice = Choice(name)
    choice.offer(options, chosen)
    choice.currentIndexChanged.connect(lambda: choose(choice.value))
    return choice
