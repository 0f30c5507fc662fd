"""A cache that painting code can ask without ever waiting."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import NamedTuple

from cachetools import LRUCache
from PySide6.QtCore import QObject, QTimer, Signal

from desktop_cir.errors import CirError

type Load[K, V] = Callable[[list[K], Callable[[Sequence[V | CirError | None]], None]], None]

_OVERHEAD_BYTES = 1000


class _Entry[V](NamedTuple):
    value: V | CirError | None
    edition: int


class Fetcher[K: Hashable, V](QObject):
    """Loads one batch at a time, then forgets the other wishes and signals `arrived`.

    Whoever still wants something asks again as it repaints, so what has scrolled out of sight
    is never loaded.
    """

    arrived = Signal()

    def __init__(
        self, load: Load[K, V], *, batch: int, megabytes: int, bytes_of: Callable[[V], int]
    ) -> None:
        super().__init__()

        def weigh(entry: _Entry[V]) -> int:
            is_empty = entry.value is None or isinstance(entry.value, CirError)
            return _OVERHEAD_BYTES + (0 if is_empty else bytes_of(entry.value))  # type: ignore[arg-type]

        self._load, self._batch = load, batch
        self._entries: LRUCache[K, _Entry[V]] = LRUCache(megabytes << 20, weigh)
        self._wanted: dict[K, None] = {}
        self._edition = 0
        self._is_loading = False

    def get(self, key: K) -> V | None:
        entry = self._entries.get(key)
        if not entry or entry.edition != self._edition:
            self._wanted[key] = None
            if not self._is_loading:
                self._is_loading = True
                QTimer.singleShot(0, self, self._start)  # After the paint, to gather its wishes.
        return self.peek(key)

    def peek(self, key: K) -> V | None:
        entry = self._entries.get(key)
        return None if not entry or isinstance(entry.value, CirError) else entry.value

    def has_answered(self, key: K) -> bool:
        return key in self._entries

    def problem(self, key: K) -> CirError | None:
        entry = self._entries.get(key)
        return entry.value if entry and isinstance(entry.value, CirError) else None

    def expire(self) -> None:
        """Load everything again when it is next asked for. Until then the old values serve."""
        self._edition += 1
        self.arrived.emit()

    def clear(self) -> None:
        self._entries.clear()

    def _start(self) -> None:
        keys = list(self._wanted)[: self._batch]
        self._load(keys, partial(self._store, keys, self._edition))

    def _store(self, keys: list[K], edition: int, values: Sequence[V | CirError | None]) -> None:
        for key, value in zip(keys, values, strict=True):
            self._entries[key] = _Entry(value, edition)
        self._wanted.clear()
        self._is_loading = False
        self.arrived.emit()
