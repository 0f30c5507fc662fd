"""The Python API. The window and the commands do everything through it."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, NoReturn, Self

import numpy as np
from platformdirs import user_data_path

from desktop_cir import media
from desktop_cir.arrays import Ids
from desktop_cir.catalogues import Catalog
from desktop_cir.curation import Collections, Curation, Edits, Rater
from desktop_cir.encoders import store as models
from desktop_cir.encoders.device import choose_device
from desktop_cir.encoders.model import Model
from desktop_cir.encoders.runtimes import Speed
from desktop_cir.errors import CirError
from desktop_cir.export.exporter import Exporter
from desktop_cir.indexing import pipeline
from desktop_cir.labelling.keeping import keep
from desktop_cir.labelling.labels import Labels
from desktop_cir.library import archive, purging, restoring
from desktop_cir.library.content import PictureKey
from desktop_cir.library.database import storage_advice
from desktop_cir.library.fields import FieldSummary
from desktop_cir.library.files import Skipped
from desktop_cir.library.layout import DATABASE_FILE
from desktop_cir.library.pictures import Picture
from desktop_cir.library.searches import SavedSearch
from desktop_cir.library.store import Store
from desktop_cir.progress import Listener, ignore
from desktop_cir.search import evaluation, sources, wire
from desktop_cir.search.concepts import prepare_concepts
from desktop_cir.search.duplicate_groups import DuplicateGroup, find_duplicates
from desktop_cir.search.reply import Reply
from desktop_cir.search.request import Candidates, Request, Source
from desktop_cir.versions import TrainedVersions
from desktop_cir.words import Words

if TYPE_CHECKING:
    from desktop_cir.search.engine import Engine

AnyPath = str | os.PathLike[str]


@dataclass(frozen=True)
class Status:
    pictures: int = 0  # searchable
    files: int = 0  # that hold those pictures
    offline: int = 0  # files that cannot be reached now
    products: int = 0  # in all catalogues, without the discontinued
    labels: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    unsupported: dict[str, int] = field(default_factory=dict)  # files not read, by suffix
    folders: list[Path] = field(default_factory=list)
    model: str | None = None


def default_library() -> Path:
    chosen = os.environ.get("DESKTOP_CIR_LIBRARY")
    return Path(chosen) if chosen else user_data_path("desktop-cir", appauthor=False) / "library"


def library_folder(chosen: AnyPath | None) -> Path:
    # Path.expanduser raises on an unknown "~name".
    return Path(os.path.expanduser(chosen or default_library())).absolute()  # noqa: PTH111


def is_library(folder: Path) -> bool:
    return os.path.isfile(folder / DATABASE_FILE)  # noqa: PTH113 (Path.is_file can raise)


def _with_advice[**P, T](
    method: Callable[Concatenate["Library", P], T],
) -> Callable[Concatenate["Library", P], T]:
    @wraps(method)
    def advised(self: "Library", /, *args: P.args, **options: P.kwargs) -> T:
        with storage_advice(self.folder):
            return method(self, *args, **options)

    return advised


class Library:
    """A library folder, created if need be. Use one instance from one thread.

    Whatever the user can put right is raised as CirError.
    """

    def __init__(self, folder: AnyPath | None = None) -> None:
        self.folder = library_folder(folder)
        with storage_advice(self.folder):
            self._store = Store(self.folder)
        self.tags = Curation(self._store, self._store.tags)
        self.collections = Collections(self._store, self._store.collections)
        self.ratings = Rater(self._store)
        self.edits = Edits(self._store)
        self.export = Exporter(self._store)
        self.catalog = Catalog(self._store)
        self.labels = Labels(self._store)
        self.versions = TrainedVersions(self._store)
        self.words = Words(self._store)
        self._engine: Engine | None = None

    def close(self) -> None:
        self._engine = None
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Indexing

    @_with_advice
    def index(
        self,
        folders: Iterable[AnyPath] = (),
        *,
        model: AnyPath | None = None,
        device: str = "auto",
        speed: Speed = "normal",
        refine: bool = False,
        retry: bool = False,
        listener: Listener = ignore,
    ) -> int:
        """Add folders, bring every folder up to date, and return how many pictures were encoded.

        `retry` reads the skipped files again although they have not changed, and `refine` encodes
        again what an earlier run encoded with `speed="fast"`.
        """
        encoding = pipeline.Encoding(device, speed, refine)
        self._prepare(folders, device, retry)
        choose_model = partial(self._model, model, listener)
        return pipeline.update(self._store, choose_model, encoding, listener)

    @_with_advice
    def watch(
        self,
        *,
        model: AnyPath | None = None,
        device: str = "auto",
        speed: Speed = "normal",
        refine: bool = False,
        retry: bool = False,
        listener: Listener = ignore,
    ) -> NoReturn:
        """Index now and whenever the folders change, until the listener raises.

        While idle, it reports the stage "watch" about twice a second and holds no lock.
        """
        from desktop_cir.indexing import watching

        def update(report: Listener) -> int:
            nonlocal model
            choose_model = partial(self._model, model, report)
            model = None  # Later runs follow the library, whose model another process may change.
            return pipeline.update(
                self._store, choose_model, encoding, report, watching.QUIET_SECONDS
            )

        encoding = pipeline.Encoding(device, speed, refine)
        self._prepare((), device, retry)
        watching.watch(self._store, update, listener)

    @_with_advice
    def needs_model(self) -> bool:
        """Whether indexing or searching would first have to download or prepare a model."""
        space = self._store.spaces.target()
        return not (models.installed(space.fingerprint) if space else models.installed())

    @_with_advice
    def folders(self) -> list[Path]:
        return [root.path for root in self._store.files.roots()]

    @_with_advice
    def add_folders(self, folders: Iterable[AnyPath]) -> None:
        """Add folders, or one folder, for the next `index` to read."""
        several = [folders] if isinstance(folders, str | os.PathLike) else folders
        self._store.files.add_roots(map(Path, several))

    @_with_advice
    def remove_folder(self, folder: AnyPath) -> None:
        """Hide a folder's pictures. Adding it again encodes nothing."""
        self._store.files.remove_root(Path(folder))

    @_with_advice
    def relocate_folder(self, folder: AnyPath, new_folder: AnyPath) -> None:
        """Say where a folder has moved. The next `index` brings its files back online."""
        self._store.files.relocate_root(Path(folder), Path(new_folder))

    @_with_advice
    def ignore_patterns(self) -> list[str]:
        return list(self._store.settings.get("ignore", []))

    @_with_advice
    def set_ignore_patterns(self, patterns: Iterable[str]) -> None:
        """The next `index` applies them, also to what is already indexed."""
        patterns = [patterns] if isinstance(patterns, str) else patterns
        cleaned = dict.fromkeys(filter(None, (pattern.strip() for pattern in patterns)))
        self._store.settings.set("ignore", list(cleaned))

    @_with_advice
    def status(self) -> Status:
        files, space = self._store.files, self._store.spaces.serving()
        return Status(
            pictures=self._store.pictures.count(),
            files=files.count(),
            offline=files.count_offline(),
            products=self._store.products.count(),
            labels=self._store.labels.count(),
            skipped=files.skipped(),
            unsupported=files.unsupported(),
            folders=self.folders(),
            model=space.source if space else None,
        )

    # Upkeep

    @_with_advice
    def backup(self, file: AnyPath) -> None:
        """Write the tags, collections, ratings, labels and saved searches to a new file."""
        archive.write(self._store.db, self.folder, Path(file))

    @_with_advice
    def restore(self, file: AnyPath) -> restoring.Restored:
        """Add what a backup has and the library lacks, even before the pictures are indexed."""
        return restoring.restore(self._store, Path(file))

    @_with_advice
    def purge(self, listener: Listener = ignore) -> purging.Purged:
        """Drop the pictures that no file holds any more, and the vectors of earlier models."""
        self._engine = None
        return purging.purge(self._store, listener)

    # Searching

    @_with_advice
    def search(self, request: Request, *, candidates: Candidates = "auto") -> Reply:
        return self._current_engine(ignore).search(request, candidates)

    @_with_advice
    def load_search(self, listener: Listener = ignore) -> None:
        """Load now what the first search would wait for. Does nothing in an empty library."""
        if self._store.spaces.serving():
            self._current_engine(listener).load(listener)

    def evaluate(
        self,
        file: AnyPath,
        *,
        composer: str = "intent",
        candidates: Candidates = "auto",
        listener: Listener = ignore,
    ) -> dict[str, evaluation.Scores]:
        """Score a file of judged searches: for each kind, each measure in percent."""
        self.load_search(listener)
        return evaluation.evaluate(
            Path(file),
            lambda request: self.search(request, candidates=candidates),
            self._store,
            composer,
            listener,
        )

    @_with_advice
    def save_search(
        self, request: Request, name: str, *, pinned: bool = True, replacing: int | None = None
    ) -> int:
        """Store a search and return its id. Of those not pinned, only the latest 50 are kept."""
        rounds = tuple(step.renamed(self.keep) for step in request.rounds)
        stored = wire.write_request(replace(request, rounds=rounds))
        return self._store.searches.save(name, stored, pinned, replacing)

    @_with_advice
    def saved_searches(self) -> list[SavedSearch]:
        return self._store.searches.all()

    def resume(self, saved: SavedSearch) -> Request:
        return wire.read_request(saved.request, self.folder, Request(()))

    @_with_advice
    def delete_search(self, search_id: int) -> None:
        self._store.searches.delete(search_id)

    # Pictures

    @_with_advice
    def browse(self, where: Sequence[str] = (), sort: str | None = None) -> Ids:
        """One picture id for each searchable content, by default in the order of indexing.

        `sort` is "date", "name" or "price", with "-" in front for the reverse.
        """
        ids = self._store.pictures.matching(where, first_pages=True)
        if sort:
            return np.array(self._store.pictures.sorted_by(ids.tolist(), sort, where), ids.dtype)
        return ids

    @_with_advice
    def fields(self) -> list[FieldSummary]:
        """Everything that can be filtered on and has data."""
        return self._store.fields()

    @_with_advice
    def pictures(self, ids: Iterable[int], where: Sequence[str] = ()) -> list[Picture]:
        return self._store.pictures.get(ids, where)

    @_with_advice
    def find(self, source: Source) -> Picture | None:
        """The library's picture with the same content, if it has one."""
        return self._store.pictures.find(sources.key_of(self._store, source))

    @_with_advice
    def duplicates(self, listener: Listener = ignore) -> list[DuplicateGroup]:
        """Every group of exact and near copies. Needs no model, and changes nothing."""
        return find_duplicates(self._store, listener)

    @_with_advice
    def thumbnail(self, picture_id: int) -> bytes | None:
        """A JPEG."""
        return self._store.pictures.thumbnail(picture_id)

    @_with_advice
    def open_picture(self, source: Source, at_least: int) -> media.Decoded:
        """Upright sRGB pixels from the file, or from the thumbnail if the file is out of reach."""
        return sources.open_picture(self._store, source, at_least)

    @_with_advice
    def keep(self, source: Source) -> PictureKey:
        """Name a picture by its content, copying it into the library if it lies outside."""
        return keep(self._store, source)

    def _prepare(self, folders: Iterable[AnyPath], device: str, retry: bool) -> None:
        if device != "auto":
            choose_device(device)  # A wrong wish fails before any work.
        self.add_folders(folders)
        if not self.folders():
            raise CirError("The library has no folders yet. Name a folder of pictures to index.")
        self._store.files.retry(None if retry else media.NO_MEMORY)

    def _model(self, source: AnyPath | None, listener: Listener) -> Model:
        space, versions = self._store.spaces.target(), self._store.versions
        if source:
            model = models.install(os.fspath(source), listener)
            # Naming the library's own model again leaves its tuning on.
            if space and space.fingerprint != model.fingerprint == versions.base_of(space):
                model = versions.model_of(space, listener)
        elif space:
            model = versions.model_of(space, listener)
        else:
            model = models.install(listener=listener)
        prepare_concepts(model, listener)  # Now, so that the first search does not wait for it.
        return model

    def _current_engine(self, listener: Listener) -> "Engine":
        from desktop_cir.search.engine import Engine  # Only searching loads ONNX Runtime.

        space = self._store.spaces.serving()
        if not space:
            raise CirError(f"Nothing is indexed in {self.folder}. Index a folder first.")
        if not self._engine or self._engine.space != space:
            model = self._store.versions.model_of(space, listener)
            self._engine = Engine(self._store, space, model)
        return self._engine
