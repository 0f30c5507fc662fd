"""Offline image search that follows feedback, round after round."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from desktop_cir.api import Library as Library
    from desktop_cir.errors import CirError as CirError
    from desktop_cir.search.request import ChipEdit as ChipEdit
    from desktop_cir.search.request import Crop as Crop
    from desktop_cir.search.request import Request as Request
    from desktop_cir.search.request import Round as Round

# After each product, NumPy's OpenBLAS keeps its threads spinning on the cores that the encoder
# needs next. This shortens that wait, and is read once, when NumPy is imported.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
# Torch's threads spin while they wait for each other, which is many times slower on a busy machine.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("GOMP_SPINCOUNT", "30000")  # Yet waking them for each small step costs more.

_HOMES = {
    "Library": "api",
    "CirError": "errors",
    **dict.fromkeys(("ChipEdit", "Crop", "Request", "Round"), "search.request"),
}


def __getattr__(name: str) -> object:
    # On demand, because every child process imports this package and most need little of it.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
