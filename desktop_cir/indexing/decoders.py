"""Decode files in child processes, so that a reader that hangs or crashes costs one file."""

import contextlib
import io
import queue
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self, TypeVar

from PIL import Image

from desktop_cir import media
from desktop_cir.arrays import Pixels
from desktop_cir.encoders.model import Preprocessing
from desktop_cir.indexing.pages import Page, read_pages, read_pixels
from desktop_cir.library.pictures import Picture
from desktop_cir.worker import Worker, WorkerDiedError, WorkerTimeoutError

MAX_SECONDS_PER_FILE = 60

T = TypeVar("T")


class Decoders:
    """Up to `count` threads may call at once."""

    def __init__(self, count: int, preprocessing: Preprocessing) -> None:
        self._preprocessing = preprocessing
        self._workers = [Worker() for _ in range(count)]
        self._idle: queue.LifoQueue[Worker] = queue.LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def pages(self, path: Path) -> list[Page]:
        return self._call(read_pages, path, self._preprocessing)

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

    def _call(self, function: Callable[..., T], *args: Any) -> T:
        worker = self._idle.get()
        try:
            try:
                return worker.call(function, *args, timeout=MAX_SECONDS_PER_FILE)
            except WorkerTimeoutError:
                raise
            except WorkerDiedError:
                # Something else may have killed it, and the file would be blamed until it changes.
                return worker.call(function, *args, timeout=MAX_SECONDS_PER_FILE)
        except WorkerTimeoutError:
            reason = f"Reading the file took more than {MAX_SECONDS_PER_FILE} seconds."
            raise media.UnreadableError(reason) from None
        except WorkerDiedError:
            raise media.UnreadableError("The reader crashed on this file.") from None
        finally:
            self._idle.put(worker)
