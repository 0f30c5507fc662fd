"""Vectors of the labels' texts and pictures, kept on disk so that only new labels are encoded."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import cached_property
from pathlib import Path

import numpy as np

from desktop_cir.arrays import Floats, Pixels
from desktop_cir.encoders.model import Model
from desktop_cir.encoders.runtimes import ImageEncoder, image_encoder
from desktop_cir.errors import CirError
from desktop_cir.indexing.flow import Meter, batches, map_ahead
from desktop_cir.library.content import PictureKey
from desktop_cir.library.spaces import STORED_TYPE
from desktop_cir.search.embedder import Embedder
from desktop_cir.search.marks import Shown
from desktop_cir.search.request import Crop, Source
from trainer.method import Run

Named = tuple[Shown, Pixels]


class RememberingEmbedder(Embedder):
    """After `prepare`, only `pixels` touches the library, so several threads can compose."""

    def __init__(self, run: Run, model: Model) -> None:
        super().__init__(run.store, run.store.spaces.find(model.fingerprint), model)
        self._run = run
        self._file = run.store.versions.work_folder / f"{model.fingerprint}.db"
        self._unsaved: list[str] = []
        self._files: dict[Source, Source] = {}
        self._known = _read(self._file)

    def texts(self, texts: Sequence[str]) -> Floats:
        if new := [text for text in dict.fromkeys(texts) if f"text {text}" not in self._known]:
            for text, vector in zip(new, self._text_encoder(new), strict=True):
                self._remember(f"text {text}", vector)
        vectors = np.array([self._known[f"text {text}"] for text in texts], np.float32)
        return vectors.reshape(len(texts), self.model.dimensions)

    def picture(self, source: Source, crop: Crop | None = None) -> Floats:
        return self._known[_name(Shown(source, crop))].astype(np.float32)

    def pixels(self, source: Source, crop: Crop | None) -> Pixels:
        return super().pixels(self._files.get(source, source), crop)

    def knows(self, text: str) -> bool:
        return f"text {text}" in self._known

    def missing(self, pictures: Sequence[Shown]) -> list[Shown]:
        """Those that would have to be encoded."""
        for shown in pictures:
            assert isinstance(shown.source, PictureKey)
            if not shown.crop and (stored := self._stored(shown.source)) is not None:
                self._known[_name(shown)] = stored
        return [shown for shown in pictures if _name(shown) not in self._known]

    def prepare(
        self, pictures: Sequence[Shown], files: Mapping[Source, Source]
    ) -> dict[Shown, str]:
        """Encode what is missing, and return why some could not be."""
        missing, problems = self.missing(pictures), {}
        self._files.update(files)

        def decoded() -> Iterator[Named]:
            for shown in missing:
                try:
                    yield shown, self.pixels(shown.source, shown.crop)
                except CirError as error:
                    problems[shown] = str(error)

        def encode(batch: list[Named]) -> tuple[list[Named], Floats]:
            return batch, self._device_encoder([pixels for _, pixels in batch])

        meter = Meter("Encoding the labels' pictures", len(missing), self._run.listener)
        batched = batches(decoded(), lambda _: 1, lambda: self._device_encoder.batch_size)
        with ThreadPoolExecutor(2) as callers:
            for batch, vectors in map_ahead(callers, encode, batched, ahead=1):
                self.remember_pictures(zip((shown for shown, _ in batch), vectors, strict=True))
                meter.advance(len(batch))
        return problems

    def remember_pictures(self, vectors: Iterable[tuple[Shown, Floats]]) -> None:
        for shown, vector in vectors:
            self._remember(_name(shown), vector)
        self.save()

    def save(self) -> None:
        names = [self._unsaved.pop() for _ in range(len(self._unsaved))]
        rows = [(name.encode(errors="surrogatepass"), self._known[name].data) for name in names]
        if rows:
            with closing(sqlite3.connect(self._file)) as db, db:
                db.executemany("REPLACE INTO vectors VALUES (?, ?)", rows)

    def _remember(self, name: str, vector: Floats) -> None:
        # Rounded at once, so that a run gives the same result from a cold cache and a warm one.
        self._known[name] = vector.astype(STORED_TYPE)
        self._unsaved.append(name)

    @cached_property
    def _device_encoder(self) -> ImageEncoder:
        return image_encoder(self.model, self._run.device, self._run.listener)


def _read(file: Path) -> dict[str, Floats]:
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        rows = _rows_in(file)
    except sqlite3.OperationalError:
        raise  # The file is sound, but locked or on a full disk.
    except sqlite3.DatabaseError:
        file.unlink()  # All that it held can be encoded again.
        rows = _rows_in(file)
    return {
        name.decode(errors="surrogatepass"): np.frombuffer(vector, STORED_TYPE)
        for name, vector in rows
    }


def _rows_in(file: Path) -> list[tuple[bytes, bytes]]:
    with closing(sqlite3.connect(file)) as db:
        db.execute("CREATE TABLE IF NOT EXISTS vectors (name BLOB PRIMARY KEY, vector BLOB)")
        return db.execute("SELECT name, vector FROM vectors").fetchall()


def _name(shown: Shown) -> str:
    assert isinstance(shown.source, PictureKey)
    return f"picture {shown.source.digest} {shown.source.page} {shown.crop and list(shown.crop)}"
