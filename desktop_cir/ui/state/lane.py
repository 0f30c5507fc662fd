"""The one way to leave the GUI thread."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from desktop_cir.api import Library
from desktop_cir.errors import CirError
from desktop_cir.progress import Listener
from desktop_cir.ui.state.advice import for_the_window
from desktop_cir.ui.state.jobs import ready, with_library
from desktop_cir.worker import Worker

Failed = Callable[[CirError], None]


class Lane(QObject):
    """Runs jobs in order, each with the lane's own Library, and answers on the GUI thread.

    With a worker, the jobs run in its process, so they and their results must pickle.
    """

    _posted = Signal(object)

    def __init__(
        self,
        folder: Path,
        failed: Failed,
        worker: Worker | None = None,
        timeout: float | None = None,
    ) -> None:
        super().__init__()
        self._folder, self._failed, self._worker, self._timeout = folder, failed, worker, timeout
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="lane")
        self._library: Library | None = None
        self._numbers = count()
        self._latest: dict[str, int] = {}
        self._closed = False
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def run[T](
        self,
        job: Callable[..., T],
        *args: object,
        then: Callable[[T], object] | None = None,
        failed: Failed | None = None,
        topic: str | None = None,
        listener: Listener | None = None,
    ) -> None:
        """Queue `job(library, *args)`. It supersedes earlier jobs on the same topic.

        A listener runs on the lane's thread, and reaches the GUI thread through `post`.
        """
        number = next(self._numbers)
        if topic:
            self._latest[topic] = number

        def is_wanted() -> bool:
            return not topic or self._latest.get(topic) == number

        def answer(callback: Callable[[Any], object] | None, value: object) -> None:
            if callback and is_wanted():
                callback(value)

        def work() -> None:
            try:
                if is_wanted():
                    self.post(partial(answer, then, self._call(job, args, listener)))
            except Exception as error:
                self.post(partial(answer, failed or self._failed, _as_message(error)))

        if not self._closed:
            self._thread.submit(work)

    def start(self) -> None:
        """Have the process ready for the first job. This does not open the library."""
        if self._worker:
            self._thread.submit(self._worker.call, ready)

    def cancel(self, topic: str) -> None:
        self._latest.pop(topic, None)

    def post(self, callback: Callable[[], object]) -> None:
        """From any thread: call this on the GUI thread, unless the lane has closed by then."""
        self._posted.emit(callback)

    def close(self) -> None:
        """Kill the process, or let the thread finish its queue, which may hold the user's edits."""
        if self._closed:
            return
        self._closed = True
        if self._worker:
            self._worker.close()
        self._thread.submit(lambda: self._library.close() if self._library else None)
        self._thread.shutdown()

    def _call[T](
        self, job: Callable[..., T], args: tuple[object, ...], listener: Listener | None
    ) -> T:
        if self._worker:
            result: T = self._worker.call(
                with_library, self._folder, job, *args, timeout=self._timeout, listener=listener
            )
            return result
        self._library = self._library or Library(self._folder)
        return job(self._library, *args)

    def _deliver(self, callback: Callable[[], object]) -> None:
        if not self._closed:
            callback()


def _as_message(error: Exception) -> CirError:
    if isinstance(error, CirError):
        return for_the_window(error)
    logging.getLogger(__name__).error("A background job failed", exc_info=error)
    return CirError(f"Something went wrong ({error}). Try again.")
