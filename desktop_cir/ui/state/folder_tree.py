"""The folders under the library's own, read from disk as they are unfolded."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from desktop_cir.ui.state import jobs
from desktop_cir.ui.state.holdings import Holdings
from desktop_cir.ui.state.lane import Lane

MAX_SUBFOLDERS = 1000


class Branch(NamedTuple):
    folder: Path
    depth: int
    is_open: bool | None  # None once it is known to have no subfolders


class FolderTree(QObject):
    changed = Signal()

    def __init__(self, originals: Lane, holdings: Holdings) -> None:
        super().__init__()
        self._originals, self._holdings = originals, holdings
        self._open: dict[Path, list[Path]] = {}

    def branches(self) -> Iterator[Branch]:
        for root in self._holdings.now.status.folders:
            yield from self._from(root, 0)

    def set_open(self, folder: Path, is_open: bool) -> None:
        if is_open:
            self._originals.run(jobs.subfolders, folder, then=partial(self._unfold, folder))
        else:
            self._open.pop(folder, None)
            self.changed.emit()

    def _unfold(self, folder: Path, subfolders: list[Path]) -> None:
        self._open[folder] = subfolders[:MAX_SUBFOLDERS]
        self.changed.emit()

    def _from(self, folder: Path, depth: int) -> Iterator[Branch]:
        subfolders = self._open.get(folder)
        yield Branch(folder, depth, None if subfolders == [] else subfolders is not None)
        for subfolder in subfolders or ():
            yield from self._from(subfolder, depth + 1)
