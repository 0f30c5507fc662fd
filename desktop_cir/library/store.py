"""One open library folder. A Store belongs to the thread that opened it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from desktop_cir.library.catalogues import Catalogues
from desktop_cir.library.database import Settings, connect, writing
from desktop_cir.library.details import Details
from desktop_cir.library.fields import FieldSummary, has_data, summaries
from desktop_cir.library.files import Files
from desktop_cir.library.groupings import Groupings
from desktop_cir.library.labels import LabelRows
from desktop_cir.library.layout import CACHE_FOLDER, REFERENCES_FOLDER, VERSIONS_FOLDER
from desktop_cir.library.pictures import Pictures
from desktop_cir.library.products import Products
from desktop_cir.library.references import References
from desktop_cir.library.searches import Searches
from desktop_cir.library.spaces import Spaces
from desktop_cir.library.texts import Texts
from desktop_cir.library.versions import Versions
from desktop_cir.progress import Listener, Progress


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.cache_folder = folder / CACHE_FOLDER
        self.db = connect(folder)
        self.settings = Settings(self.db)
        self.files = Files(self.db)
        self.pictures = Pictures(self.db)
        self.details = Details(self.db)
        self.catalogues = Catalogues(self.db)
        self.products = Products(self.db)
        self.texts = Texts(self.db)
        self.spaces = Spaces(self.db)
        self.searches = Searches(self.db)
        self.labels = LabelRows(self.db)
        self.tags = Groupings(self.db, "tag")
        self.collections = Groupings(self.db, "collection")
        self.references = References(folder / REFERENCES_FOLDER)
        self.versions = Versions(folder / VERSIONS_FOLDER, self.settings)

    def fields(self) -> list[FieldSummary]:
        return summaries(self.db)

    def has_data(self, field: str) -> bool:
        """For "price", "in stock", "taken", "rating" or "colour". Far quicker than `fields`."""
        return has_data(self.db, field)

    def writing(self) -> AbstractContextManager[None]:
        return writing(self.db)

    @contextmanager
    def only_indexer(self, listener: Listener) -> Iterator[None]:
        """Wait until no other process is changing pictures, vectors or caches."""
        lock = FileLock(self.folder / "indexer.lock")
        while not lock.is_locked:
            try:
                lock.acquire(timeout=0.25)
            except Timeout:
                listener(Progress("wait", "Waiting for another indexer of this library"))
        try:
            yield
        finally:
            lock.release()

    def version(self) -> tuple[int, int]:
        """Changes whenever this connection or another commits."""
        return self.db.execute("PRAGMA data_version").fetchone()[0], self.db.conn.total_changes

    def close(self) -> None:
        self.db.close()
