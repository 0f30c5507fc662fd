"""Decode files in child processes, so that a reader that hangs or crashes costs one file."""

import contextlib
import io
import queue
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self

from PIL import Image

from desktop_cir import media
from desktop_cir.arrays import Pixels
from desktop_cir.encoders.model import Preprocessing
from desktop_cir.indexing import jobs
from desktop_cir.indexing.pages import Page, read_pages, read_pixels, ready
from desktop_cir.indexing.scan import ChangedFile
from desktop_cir.library.pictures import Picture
from desktop_cir.worker import Worker, WorkerDiedError, WorkerKilledError, WorkerTimeoutError

MAX_SECONDS_PER_FILE = 60
MAX_SECONDS_TOGETHER = 10


class Decoders:
    """Up to `count` threads may call at once."""

    def __init__(self, count: int, preprocessing: Preprocessing) -> None:
        self._preprocessing = preprocessing
        self._workers = [Worker() for _ in range(count)]
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()
        self._turn = threading.Lock()
        for worker in self._workers:
            self._idle.put(worker)

    def read(self, changed: Sequence[ChangedFile], database: Path) -> list[jobs.Job]:
        """Several files share one call, unless that goes wrong and the culprit has to be found."""
        files = [(file.path, file.stamp) for file in changed]
        if len(files) > 1:
            pages_of = partial(read_pages, preprocessing=self._preprocessing)
            with contextlib.suppress(WorkerDiedError), self._taking(1) as worker:
                done = worker.call(
                    jobs.read, files, database, pages_of, timeout=MAX_SECONDS_TOGETHER
                )
                if all(str(job.problem) != media.NO_MEMORY for job in done):
                    return done
        return jobs.read(files, database, self._pages)

    def pixels(self, picture: Picture, thumbnail: bytes) -> Pixels:
        """A known picture again, for another model. Its thumbnail stands in for an absent file."""
        if not picture.offline:
            with contextlib.suppress(media.UnreadableError):
                return self._call(read_pixels, picture.path, picture.key, self._preprocessing)
        return self._preprocessing(Image.open(io.BytesIO(thumbnail)).convert("RGB"))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.close()

    def _pages(self, path: Path) -> list[Page]:
        return self._call(read_pages, path, self._preprocessing)

    def _call[T](self, function: Callable[..., T], *args: Any) -> T:
        try:
            with self._taking(1) as worker:
                return worker.call(function, *args, timeout=MAX_SECONDS_PER_FILE)
        except WorkerTimeoutError:
            raise _too_slow() from None
        except WorkerDiedError:
            pass
        except media.UnreadableError as error:
            if str(error) != media.NO_MEMORY:
                raise
        return self._call_alone(function, *args)

    def _call_alone[T](self, function: Callable[..., T], *args: Any) -> T:
        """A second try, since the memory that other files took may have ended the first."""
        with self._taking(len(self._workers)) as worker:
            worker.call(ready)  # If no process can start, that ends the run and blames no file.
            try:
                return worker.call(function, *args, timeout=MAX_SECONDS_PER_FILE)
            except WorkerTimeoutError:
                raise _too_slow() from None
            except WorkerKilledError:
                raise media.UnreadableError(media.NO_MEMORY) from None
            except WorkerDiedError:
                raise media.UnreadableError("The reader crashed on this file.") from None

    @contextlib.contextmanager
    def _taking(self, count: int) -> Iterator[Worker]:
        with self._turn:
            taken = [self._idle.get() for _ in range(count)]
        try:
            yield taken[0]
        finally:
            for worker in taken:
                self._idle.put(worker)


def _too_slow() -> media.UnreadableError:
    return media.UnreadableError(f"Reading the file took more than {MAX_SECONDS_PER_FILE} seconds.")
