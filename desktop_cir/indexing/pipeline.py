"""Bring a library up to date with its folders."""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import cached_property, partial
from typing import TypeVar

from desktop_cir import media
from desktop_cir.arrays import Floats, Pixels
from desktop_cir.catalog.linking import link_new_files
from desktop_cir.encoders.device import CORES, choose_device
from desktop_cir.encoders.model import Model
from desktop_cir.encoders.runtimes import ImageEncoder, image_encoder
from desktop_cir.indexing import jobs, sidecars
from desktop_cir.indexing.decoders import Decoders
from desktop_cir.indexing.flow import Meter, batches, map_ahead
from desktop_cir.indexing.jobs import Job
from desktop_cir.indexing.scan import ChangedFile, scan
from desktop_cir.keywords.upkeep import Upkeep
from desktop_cir.library import edits, snapshots
from desktop_cir.library.content import PictureKey
from desktop_cir.library.links import Links
from desktop_cir.library.pictures import Picture
from desktop_cir.library.store import Store
from desktop_cir.progress import Listener

MAX_DECODERS = 16
AHEAD_PER_CORE = 8

T = TypeVar("T")


def update(
    store: Store,
    choose_model: Callable[[], Model],
    device: str,
    listener: Listener,
    settle_seconds: float = 0,
) -> int:
    """Index what changed, and return how many pictures that encoded.

    Files that change again within `settle_seconds` of being found are left for a later run.
    """
    with store.only_indexer(listener):
        model = choose_model()  # Only now, because the indexer before may have changed it.
        run = _Run(store, model, device, listener)
        changed, paired = scan(store, listener)
        if changed:
            time.sleep(settle_seconds)
        lanes = min(CORES, MAX_DECODERS)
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
        snapshots.update(store, run.space, listener)
        store.spaces.serve(run.space)
    # Last, and without the lock, so that no picture and no other indexer waits for it.
    Upkeep(store).keep_up(listener)
    return run.encoded


class _Run:
    """Hashing and decoding run ahead on threads; only the caller's thread touches the store."""

    def __init__(self, store: Store, model: Model, device: str, listener: Listener) -> None:
        self._store, self._model, self._device, self._listener = store, model, device, listener
        self._in_flight: set[str] = set()
        self._failures: dict[str, str] = {}
        self.space = store.spaces.aim_at(model)
        self.encoded = 0

    def read(self, changed: list[ChangedFile], threads: Executor, decoders: Decoders) -> None:
        meter = Meter("Indexing", len(changed), self._listener)
        roots = self._store.files.roots()
        wanted = (file for file in changed if file.root in roots)
        identified = map(self._sort_out, map_ahead(threads, jobs.identify, wanted, 4 * CORES))
        decoded = map_ahead(
            threads,
            partial(jobs.decode, decoders),
            identified,
            AHEAD_PER_CORE * CORES,
            weight=lambda job: AHEAD_PER_CORE if job.may_have_many_pages() else 1,
        )
        for batch, vectors in self._encode(decoded, Job.pixels):
            with self._store.writing():
                for job in batch:
                    if not job.is_unsettled:
                        self._commit(job, vectors)
            self._in_flight -= {job.digest for job in batch if job.is_new}
            meter.advance(len(batch))
            roots[:] = self._store.files.roots()  # The user may have removed one.

    def encode_known(self, threads: Executor, decoders: Decoders) -> None:
        """Encode the pictures that another model indexed."""
        pictures = self._store.pictures

        def decode(known: tuple[Picture, bytes]) -> tuple[int, Pixels]:
            return known[0].id, decoders.pixels(*known)

        missing = self._store.spaces.unencoded(self.space)
        meter = Meter("Encoding with the new model", len(missing), self._listener)
        known = (
            (picture, pictures.thumbnail(picture_id) or b"")
            for picture_id in missing
            for picture in pictures.get([picture_id])
        )
        decoded = map_ahead(threads, decode, known, AHEAD_PER_CORE * CORES)
        for batch, vectors in self._encode(decoded, lambda known: [known[1]]):
            with self._store.writing():
                for (picture_id, _), vector in zip(batch, vectors, strict=True):
                    self._store.spaces.add(self.space, picture_id, vector)
            meter.advance(len(batch))

    @cached_property
    def _encoder(self) -> ImageEncoder:
        return image_encoder(self._model, choose_device(self._device), self._listener)

    def _encode(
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

    def _sort_out(self, job: Job) -> Job:
        """Of files with the same content, only the first is decoded."""
        seen = job.digest in self._in_flight or job.digest in self._failures
        if job.digest and not seen and not self._store.pictures.ids_of(job.digest):
            job.is_new = True
            self._in_flight.add(job.digest)
        return job

    def _commit(self, job: Job, vectors: Iterator[Floats]) -> None:
        store, file, digest = self._store, job.file, job.digest
        if isinstance(job.problem, media.InaccessibleError):
            store.files.record_unreachable(file.root, file.relative, str(job.problem))
            return
        if digest and job.problem:
            self._failures[digest] = str(job.problem)
        if problem := job.problem or self._failures.get(digest or ""):
            store.files.record(file.root, file.relative, file.stamp, problem=str(problem))
            return
        assert digest
        for page in job.pages:
            key = PictureKey(digest, page.number)
            picture_id = store.pictures.add(key, page.facts, page.thumbnail)
            store.details.add(picture_id, page.metadata, page.colours)
            store.spaces.add(self.space, picture_id, next(vectors))
        # A copy of a file that changed under us has no picture yet, and waits for the next run.
        if store.pictures.ids_of(digest):
            store.files.record(file.root, file.relative, file.stamp, digest=digest)
