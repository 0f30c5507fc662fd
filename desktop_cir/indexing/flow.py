"""Streams of work: running ahead within bounds, batching, and measuring the rate."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future

from desktop_cir.progress import Listener, Progress

# Results become searchable, and safe from a crash, at least this often while files keep coming.
MAX_BATCH_SECONDS = 1.0
MAX_BATCH_ITEMS = 1000


def map_ahead[In, Out](
    executor: Executor,
    function: Callable[[In], Out],
    items: Iterable[In],
    ahead: int,
    weight: Callable[[In], int] = lambda _: 1,
) -> Iterator[Out]:
    """Like Executor.map, which would submit every item at once and hold every result."""
    running: deque[tuple[Future[Out], int]] = deque()
    load = 0
    for item in items:
        running.append((executor.submit(function, item), weight(item)))
        load += running[-1][1]
        while load > ahead:
            future, its_weight = running.popleft()
            load -= its_weight
            yield future.result()
    while running:
        yield running.popleft()[0].result()


def batches[In](
    items: Iterable[In], pictures_in: Callable[[In], int], batch_size: Callable[[], int]
) -> Iterator[list[In]]:
    """`batch_size` is asked only once there is a picture, since that loads the encoder."""
    batch: list[In] = []
    pictures, started = 0, time.monotonic()
    for item in items:
        batch.append(item)
        pictures += pictures_in(item)
        is_due = len(batch) >= MAX_BATCH_ITEMS or time.monotonic() - started > MAX_BATCH_SECONDS
        if is_due or (pictures and pictures >= batch_size()):
            yield batch
            batch, pictures, started = [], 0, time.monotonic()
    if batch:
        yield batch


class Meter:
    """Reports progress at the recent rate, not counting the time spent paused in the listener."""

    def __init__(self, label: str, total: int, listener: Listener) -> None:
        self._label, self._total, self._listener = label, total, listener
        self._done = 0
        self._recent: deque[tuple[int, float]] = deque(maxlen=30)
        if total:
            listener(Progress("encode", label, 0, total))
        self._since = time.perf_counter()

    def advance(self, count: int) -> None:
        self._done += count
        self._recent.append((count, time.perf_counter() - self._since))
        counts, seconds = zip(*self._recent, strict=True)
        rate = sum(counts) / sum(seconds)
        self._listener(Progress("encode", self._label, self._done, self._total, rate))
        self._since = time.perf_counter()
