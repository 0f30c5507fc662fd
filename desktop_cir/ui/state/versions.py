"""The trained versions, and which of them searches use."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from desktop_cir.api import Library
from desktop_cir.errors import CirError
from desktop_cir.library.versions import UNTRAINED, Version
from desktop_cir.progress import Progress
from desktop_cir.ui.state import training_jobs as jobs
from desktop_cir.ui.state.errand import Errand
from desktop_cir.ui.state.lane import Lane
from desktop_cir.ui.state.messages import Messages


def name_of(number: int) -> str:
    return "Untrained" if number == UNTRAINED else f"Version {number}"


class Versions(QObject):
    changed = Signal()
    # Either may follow from a switch here, from training, or from the command line.
    switched = Signal()  # Searches have another version now.
    retargeted = Signal()  # The indexer has other vectors to make.

    def __init__(self, folder: Path, store: Lane, messages: Messages) -> None:
        super().__init__()
        self._store, self._messages = store, messages
        self._errand = Errand(folder, self._fail)
        self._errand.progressed.connect(self._note)
        self._is_read = False
        self.all: list[Version] = []
        self.active = UNTRAINED
        self.is_waiting = False  # for the pictures to be encoded for the active version
        self.progress: Progress | None = None

    def refresh(self) -> None:
        self._store.run(_read, then=self._take, topic="versions")

    def use(self, number: int) -> None:
        self._run("Switching", jobs.use_version, number, report=self._in_use)

    def roll_back(self) -> None:
        self._run("Rolling back", jobs.roll_back, report=self._in_use)

    def import_file(self, file: Path) -> None:
        self._run("Importing", jobs.import_version, file, report=self._in_use)

    def export(self, number: int, file: Path) -> None:
        done = f"Exported version {number} as “{file.name}”."
        self._run("Exporting", jobs.export_version, number, file, report=lambda _: done)

    def delete(self, number: int) -> None:
        done = f"Deleted version {number}."
        self._run("Deleting", jobs.delete_version, number, report=lambda _: done)

    def cancel(self) -> None:
        self._errand.stop()
        self.refresh()

    def close(self) -> None:
        self._errand.close()

    def _run(
        self, label: str, job: Callable[..., object], *args: object, report: Callable[..., str]
    ) -> None:
        if not self.progress:
            self._errand.run(label, job, *args, then=partial(self._finish, report))

    def _finish(self, report: Callable[..., str], result: object) -> None:
        self.cancel()  # Which ends the process, and with it whatever model it loaded.
        # Behind the refresh, since what there is to say depends on it.
        self._store.run(lambda _: result, then=lambda _: self._messages.say(report(result)))

    def _in_use(self, number: int) -> str:
        name = "the untrained model" if number == UNTRAINED else f"version {number}"
        if self.is_waiting:
            return f"Searches will use {name} once the pictures are indexed for it."
        return f"Searches now use {name}."

    def _fail(self, error: CirError) -> None:
        self.cancel()
        self._messages.warn(error)

    def _note(self, progress: Progress | None) -> None:
        self.progress = progress
        self.changed.emit()

    def _take(self, read: tuple[list[Version], int, bool]) -> None:
        active, was_waiting, was_read = self.active, self.is_waiting, self._is_read
        self._is_read = True
        if read == (self.all, active, was_waiting):
            return
        self.all, self.active, self.is_waiting = read
        self.changed.emit()
        is_another = was_read and self.active != active
        if is_another and (was_waiting or self.is_waiting):
            self.retargeted.emit()
        if not self.is_waiting and (is_another or was_waiting):
            self.switched.emit()


def _read(library: Library) -> tuple[list[Version], int, bool]:
    versions = library.versions
    return versions.all(), versions.active(), versions.is_waiting()
