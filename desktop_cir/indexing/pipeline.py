"""Bring a library up to date with its folders."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from filelock import FileLock, Timeout

from desktop_cir import media
from desktop_cir.arrays import Floats, Pixels
from desktop_cir.encoders.device import CORES, choose_device
from desktop_cir.encoders.model import Model
from desktop_cir.encoders.runtimes import ImageEncoder, image_encoder
from desktop_cir.indexing.decoders import Decoders
from desktop_cir.indexing.flow import Meter, batches, map_ahead
from desktop_cir.indexing.pages import Page
from desktop_cir.indexing.scan import ChangedFile, scan
from desktop_cir.library import snapshots
from desktop_cir.library.content import PictureKey, digest_of
from desktop_cir.library.pictures import Picture
from desktop_cir.library.store import Store
from desktop_cir.progress import Listener, Progress

MAX_DECODERS = 16


@dataclass
class Job:
    """A file on its way through. With a digest and no pages, its content is already known."""

    file: ChangedFile
    digest: str | None = None
    is_new: bool = False
    pages: list[Page] = field(default_factory=list)
    problem: str | None = None
    is_unsettled: bool = False


def update(
    store: Store,
    choose_model: Callable[[], Model],
    device: str,
    listener: Listener,
    *,
    retry: bool,
    settle_seconds: float = 0,
) -> int:
    """Index what changed, and return how many pictures that encoded.

    Files that change again within `settle_seconds` of being found are left for a later run.
    """
    with _only_indexer(store, listener):
        model = choose_model()  # Only now, because the indexer before may have changed it.
        run = _Run(store, model, device, listener)
        changed = scan(store, listener, retry=retry)
        if changed:
            time.sleep(settle_seconds)
        lanes = min(CORES, MAX_DECODERS)
        # The decoders close first, which frees any thread that is waiting for one.
        with ThreadPoolExecutor(lanes) as threads, Decoders(lanes, model.preprocessing) as decoders:
            try:
                run.read(changed, threads, decoders)
                run.encode_known(threads, decoders)
            finally:
                threads.shutdown(wait=False, cancel_futures=True)
        snapshots.update(store, run.space, listener)
        store.spaces.serve(run.space)
        return run.encoded


@contextmanager
def _only_indexer(store: Store, listener: Listener) -> Iterator[None]:
    lock = FileLock(store.folder / "indexer.lock")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.25)
        except Timeout:
            listener(Progress("wait", "Waiting for another indexer of this library"))
    try:
        yield
    finally:
        lock.release()


class _Run:
    """Hashing and decoding run ahead on threads; only the caller's thread touches the store."""

    def __init__(self, store: Store, model: Model, device: str, listener: Listener) -> None:
        self._store, self._model, self._device, self._listener = store, model, device, listener
        self._in_flight: set[str] = set()
        self._failures: dict[str, str] = {}
        self.space = store.spaces.aim_at(model)
        self.encoded = 0

    def read(self, changed: list[ChangedFile], threads: Executor, decoders: Decoders) -> None:
        def decode(job: Job) -> Job:
            try:
                job.pages = decoders.pages(job.file.path) if job.is_new else []
            except media.UnreadableError as error:
                job.problem = str(error)
            job.is_unsettled = job.file.has_changed_again()
            return job

        meter = Meter("Indexing", len(changed), self._listener)
        hashed = map(self._sort_out, map_ahead(threads, _hash, changed, 4 * CORES))
        decoded = map_ahead(threads, decode, hashed, 8 * CORES)
        for batch in batches(decoded, lambda job: len(job.pages), lambda: self._encoder.batch_size):
            settled = [job for job in batch if not job.is_unsettled]
            vectors = iter(self._encode([page.pixels for job in settled for page in job.pages]))
            with self._store.writing():
                for job in settled:
                    self._commit(job, vectors)
            self._in_flight -= {job.digest for job in batch if job.is_new}
            meter.advance(len(batch))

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
        decoded = map_ahead(threads, decode, known, 8 * CORES)
        for batch in batches(decoded, lambda _: 1, lambda: self._encoder.batch_size):
            vectors = self._encode([pixels for _, pixels in batch])
            with self._store.writing():
                for (picture_id, _), vector in zip(batch, vectors, strict=True):
                    self._store.spaces.add(self.space, picture_id, vector)
            meter.advance(len(batch))

    @cached_property
    def _encoder(self) -> ImageEncoder:
        return image_encoder(self._model, choose_device(self._device), self._listener)

    def _encode(self, pictures: list[Pixels]) -> list[Floats]:
        self.encoded += len(pictures)
        return list(self._encoder(pictures)) if pictures else []

    def _sort_out(self, job: Job) -> Job:
        """Of files with the same content, only the first is decoded."""
        seen = job.digest in self._in_flight or job.digest in self._failures
        if job.digest and not seen and not self._store.pictures.ids_of(job.digest):
            job.is_new = True
            self._in_flight.add(job.digest)
        return job

    def _commit(self, job: Job, vectors: Iterator[Floats]) -> None:
        store, file, digest = self._store, job.file, job.digest
        if digest and job.problem:
            self._failures[digest] = job.problem
        if problem := job.problem or self._failures.get(digest or ""):
            store.files.record(file.root, file.relative, file.stamp, problem=problem)
            return
        assert digest
        for page in job.pages:
            key = PictureKey(digest, page.number)
            picture_id = store.pictures.add(key, page.facts, page.thumbnail)
            store.spaces.add(self.space, picture_id, next(vectors))
        # A copy of a file that changed under us has no picture yet, and waits for the next run.
        if store.pictures.ids_of(digest):
            store.files.record(file.root, file.relative, file.stamp, digest=digest)


def _hash(file: ChangedFile) -> Job:
    if file.stamp.size > media.MAX_FILE_BYTES:
        return Job(file, problem=f"The file is larger than {media.MAX_FILE_BYTES / 1e9:.0f} GB.")
    try:
        return Job(file, digest_of(file.path))
    except OSError as error:
        return Job(file, problem=f"The file cannot be read: {error.strerror}.")
