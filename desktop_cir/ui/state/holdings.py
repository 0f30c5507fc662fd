"""What the library holds, as last read."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import median

from PySide6.QtCore import QObject, QTimer, Signal

from desktop_cir.api import Library, Status
from desktop_cir.errors import CirError
from desktop_cir.ui.state.lane import Lane
from desktop_cir.ui.state.view import Scope

SHAPE_SAMPLE = 101
LARGE_LIBRARY = 100_000


@dataclass(frozen=True)
class Overview:
    status: Status = field(default_factory=Status)
    needs_model: bool = False
    ignore_patterns: tuple[str, ...] = ()
    offline_folders: frozenset[Path] = frozenset()
    usual_aspect: float = 1.0  # width over height


class Holdings(QObject):
    changed = Signal(Overview)  # with the overview before
    touched = Signal(bool)  # after every reading, with whether anything is likely to differ

    def __init__(self, lane: Lane) -> None:
        super().__init__()
        self._lane = lane
        self.now = Overview()
        self.is_read = False
        self.problem: CirError | None = None
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._refresh_unless_reading)
        self._readings = 0

    def refresh(self, *, is_routine: bool = False) -> None:
        self._readings += 1
        self._lane.run(_read, self.now, then=partial(self._take, is_routine), failed=self._fail)

    def refresh_within(self, milliseconds: int) -> None:
        """Or less often in a very large library, where each reading takes a while."""
        milliseconds *= 1 + self.now.status.pictures // LARGE_LIBRARY
        if not self._soon.isActive() or self._soon.remainingTime() > milliseconds:
            self._soon.start(milliseconds)

    def edit(self, job: Callable[..., object], *args: object, then: Callable[[], object]) -> None:
        """Change the library, and go on once the overview shows the change."""

        def edit_and_read(library: Library) -> Overview:
            job(library, *args)
            return _read(library, Overview())

        def go_on(overview: Overview) -> None:
            self._become(overview, None)
            then()

        self._lane.run(edit_and_read, then=go_on)

    def close(self) -> None:
        self._soon.stop()

    def _refresh_unless_reading(self) -> None:
        if self._readings:
            self._soon.start()
        else:
            self.refresh(is_routine=True)

    def _take(self, is_routine: bool, overview: Overview) -> None:
        self._readings -= 1
        self._become(overview, None, is_routine)

    def _fail(self, error: CirError) -> None:
        self._readings -= 1
        self._become(self.now, error)

    def _become(
        self, overview: Overview, problem: CirError | None, is_routine: bool = False
    ) -> None:
        before, is_news = self.now, not self.is_read or problem is not self.problem
        self.now, self.problem, self.is_read = overview, problem, True
        if not problem:
            self.touched.emit(not is_routine or overview != before)  # A rename changes no count.
        if is_news or overview != before:
            self.changed.emit(before)


def _read(library: Library, before: Overview) -> Overview:
    status = library.status()
    # These two read every row of a large library, so they wait for a reason.
    same_offline = (status.offline, status.folders) == (
        before.status.offline,
        before.status.folders,
    )
    same_size = status.pictures.bit_length() == before.status.pictures.bit_length()
    return Overview(
        status,
        library.needs_model(),
        tuple(library.ignore_patterns()),
        before.offline_folders if same_offline else _offline_folders(library, status),
        before.usual_aspect if same_size else _usual_aspect(library, status.pictures),
    )


def _offline_folders(library: Library, status: Status) -> frozenset[Path]:
    def has(folder: Path, offline: str) -> bool:
        return len(library.browse([f"offline={offline}", Scope.of_folder(folder).condition])) > 0

    suspects = status.folders if status.offline else []
    return frozenset(folder for folder in suspects if has(folder, "yes") and not has(folder, "no"))


def _usual_aspect(library: Library, count: int) -> float:
    # Ids count from one, and guessing some spares listing a large library.
    ids = range(1, count) if count >= LARGE_LIBRARY else library.browse().tolist()
    pictures = library.pictures(ids[:: len(ids) // SHAPE_SAMPLE + 1])
    return median([each.facts.width / each.facts.height for each in pictures] or [1.0])
