"""Long work that can be stopped at any moment."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from desktop_cir.errors import CirError
from desktop_cir.progress import Progress
from desktop_cir.ui.state.lane import Failed, Lane
from desktop_cir.worker import Worker


class Errand(QObject):
    """One job at a time, in a process of its own. Every job takes a `listener`."""

    progressed = Signal(object)  # a Progress, or None once there is no job

    def __init__(self, folder: Path, failed: Failed) -> None:
        super().__init__()
        self._folder, self._failed = folder, failed
        self._lane: Lane | None = None
        self.is_busy = False

    def run[T](
        self,
        label: str,
        job: Callable[..., T],
        *args: object,
        then: Callable[[T], object],
        failed: Failed | None = None,
    ) -> None:
        """A job that is still running is stopped first."""
        if self.is_busy:
            self.stop()
        lane = self._lane = self._lane or Lane(self._folder, self._failed, Worker())

        def succeed(result: T) -> None:
            self._report(None)
            then(result)

        def fail(error: CirError) -> None:
            self._report(None)
            (failed or self._failed)(error)

        def listen(progress: Progress) -> None:
            lane.post(partial(self._report, progress))

        self._report(Progress("prepare", label))
        lane.run(job, *args, then=succeed, failed=fail, listener=listen)

    def stop(self) -> None:
        self.close()
        self._report(None)

    def close(self) -> None:
        """End the process without a word. The job's callbacks are never called."""
        if self._lane:
            self._lane.close()
        self._lane = None

    def _report(self, progress: Progress | None) -> None:
        self.is_busy = progress is not None
        self.progressed.emit(progress)
