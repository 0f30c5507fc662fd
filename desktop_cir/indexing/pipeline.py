"""Bring a library up to date with its folders."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import get_args

from desktop_cir import media
from desktop_cir.arrays import Floats, Pixels
from desktop_cir.catalog.linking import link_new_files
from desktop_cir.encoders.device import choose_device
from desktop_cir.encoders.model import Model
from desktop_cir.encoders.runtimes import ImageEncoder, Speed, image_encoder
from desktop_cir.errors import CirError
from desktop_cir.indexing import sidecars
from desktop_cir.indexing.decoders import Decoders
from desktop_cir.indexing.flow import Meter, batches, map_ahead
from desktop_cir.indexing.jobs import Job
from desktop_cir.indexing.pacing import AHEAD_PER_CORE, Pace
from desktop_cir.indexing.scan import ChangedFile, scan
from desktop_cir.keywords.upkeep import Upkeep
from desktop_cir.library import edits, snapshots
from desktop_cir.library.content import PictureKey
from desktop_cir.library.layout import DATABASE_FILE
from desktop_cir.library.links import Links
from desktop_cir.library.pictures import Picture
from desktop_cir.library.store import Store
from desktop_cir.progress import Listener, Progress

Read = tuple[ChangedFile, Job]


@dataclass(frozen=True)
class Encoding:
    device: str = "auto"
    speed: Speed = "normal"
    refine: bool = False  # Encode again what was encoded fast.

    def __post_init__(self) -> None:
        if self.speed not in get_args(Speed):
            raise CirError(f"There is no speed {self.speed!r}. Choose normal or fast.")
        if self.refine and self.speed == "fast":
            raise CirError("Refining encodes at the normal speed. Ask for one or the other.")


def update(
    store: Store,
    choose_model: Callable[[], Model],
    encoding: Encoding,
    listener: Listener,
    settle_seconds: float = 0,
) -> int:
    """Index what changed, and return how many pictures that encoded.

    Files that change again within `settle_seconds` of being found are left for a later run.
    """
    with store.only_indexer(listener):
        model = choose_model()  # Only now, because the indexer before may have changed it.
        run = _Run(store, model, encoding, listener)
        changed, paired = scan(store, listener)
        if changed:
            time.sleep(settle_seconds)
        lanes = run.pace.decoders
        # The decoders close first, which frees any thread that is waiting for one.
        with ThreadPoolExecutor(lanes) as threads, Decoders(lanes, model.preprocessing) as decoders:
            try:
                run.read(changed, threads, decoders)
                with store.writing():
                    Links(store.db).follow_edits()
                edits.settle(store)
                link_new_files(store)
                for root, found in paired.items():
                    sidecars.read_changed(store, root, found)
                run.encode_known(threads, decoders)
            finally:
                threads.shutdown(wait=False, cancel_futures=True)
        space = store.spaces.after_refining(run.space)
        snapshots.update(store, space, listener)
        store.spaces.serve(space)
    # Last, and without the lock, so that no picture and no other indexer waits for it.
    Upkeep(store).keep_up(listener)
    return run.encoded


class _Run:
    """Hashing and decoding run ahead on threads; only the caller's thread writes to the store."""

    def __init__(self, store: Store, model: Model, encoding: Encoding, listener: Listener) -> None:
        self._store, self._model, self._encoding, self._listener = store, model, encoding, listener
        self._in_flight: set[str] = set()
        self._pause = threading.Lock()
        self.pace = Pace.of(model, encoding.device)
        self.space = store.spaces.aim_at(model)
        self.encoded = 0

    def read(self, changed: list[ChangedFile], threads: Executor, decoders: Decoders) -> None:
        def read(group: list[ChangedFile]) -> Iterable[Read]:
            with self._pause:
                pass
            return zip(group, decoders.read(group, self._store.folder / DATABASE_FILE), strict=True)

        meter = Meter("Indexing", len(changed), self._report)
        roots = self._store.files.roots()
        groups = self.pace.grouped(file for file in changed if file.root in roots)
        decoded = map_ahead(threads, read, groups, self.pace.ahead, self.pace.pictures_in)
        distinct = map(self._unless_copy, chain.from_iterable(decoded))
        for batch, vectors in self._encode(distinct, lambda read: read[1].pixels()):
            with self._store.writing():
                for file, job in batch:
                    self._commit(file, job, vectors)
            self._in_flight -= {job.digest for _, job in batch if job.pages}
            meter.advance(len(batch))
            roots[:] = self._store.files.roots()  # The user may have removed one.

    def encode_known(self, threads: Executor, decoders: Decoders) -> None:
        """Encode the pictures that another model indexed, or that are to be refined."""
        pictures, spaces = self._store.pictures, self._store.spaces

        def decode(known: tuple[Picture, bytes]) -> tuple[int, Pixels]:
            return known[0].id, decoders.pixels(*known)

        missing = spaces.unencoded(self.space)
        hasty = spaces.hasty(self.space) if self._encoding.refine else []
        label = "Encoding with the new model" if missing else "Refining"
        meter = Meter(label, len(missing) + len(hasty), self._listener)
        known = (
            (picture, pictures.thumbnail(picture_id) or b"")
            for picture_id in (*missing, *hasty)
            for picture in pictures.get([picture_id])
        )
        decoded = map_ahead(threads, decode, known, AHEAD_PER_CORE * self.pace.decoders)
        refined = set(hasty)
        for batch, vectors in self._encode(decoded, lambda known: [known[1]]):
            with self._store.writing():
                for (picture_id, _), vector in zip(batch, vectors, strict=True):
                    if picture_id in refined:
                        spaces.refine(self.space, picture_id, vector)
                    else:
                        spaces.add(self.space, picture_id, vector, self._encoder.is_hasty)
            meter.advance(len(batch))

    @cached_property
    def _encoder(self) -> ImageEncoder:
        device = choose_device(self._encoding.device)
        return image_encoder(self._model, device, self._listener, self._encoding.speed)

    def _report(self, progress: Progress) -> None:
        """A listener that blocks stops the decoders too, however much is queued for them."""
        with self._pause:
            self._listener(progress)

    def _encode[T](
        self, items: Iterable[T], pixels_of: Callable[[T], list[Pixels]]
    ) -> Iterator[tuple[list[T], Iterator[Floats]]]:
        """Batches with their vectors. The next has begun meanwhile, so the encoder never idles."""

        def encode(batch: list[T]) -> tuple[list[T], list[Floats]]:
            pictures = [pixels for item in batch for pixels in pixels_of(item)]
            return batch, list(self._encoder(pictures)) if pictures else []

        batched = batches(
            items, lambda item: len(pixels_of(item)), lambda: self._encoder.batch_size
        )
        with ThreadPoolExecutor(2) as callers:
            for batch, vectors in map_ahead(callers, encode, batched, ahead=1):
                self.encoded += len(vectors)
                yield batch, iter(vectors)

    def _unless_copy(self, read: Read) -> Read:
        """Of new files with the same content, only the first is encoded."""
        file, job = read
        if job.digest and job.pages:
            if job.digest in self._in_flight or self._store.pictures.ids_of(job.digest):
                return file, Job(job.digest)
            self._in_flight.add(job.digest)
        return read

    def _commit(self, file: ChangedFile, job: Job, vectors: Iterator[Floats]) -> None:
        store = self._store
        if isinstance(job.problem, media.InaccessibleError):
            store.files.record_unreachable(file.root, file.relative, str(job.problem))
        elif job.problem:
            store.files.record(file.root, file.relative, file.stamp, problem=str(job.problem))
        elif job.digest:
            for page in job.pages:
                key = PictureKey(job.digest, page.number)
                picture_id = store.pictures.add(key, page.facts, page.thumbnail)
                store.details.add(picture_id, page.metadata, page.colours)
                store.spaces.add(self.space, picture_id, next(vectors), self._encoder.is_hasty)
            store.files.record(file.root, file.relative, file.stamp, digest=job.digest)
