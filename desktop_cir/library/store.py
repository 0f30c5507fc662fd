"""One open library folder. A Store belongs to the thread that opened it."""

from contextlib import AbstractContextManager
from pathlib import Path

from desktop_cir.library.database import Settings, connect, writing
from desktop_cir.library.files import Files
from desktop_cir.library.pictures import Pictures
from desktop_cir.library.references import References
from desktop_cir.library.searches import Searches
from desktop_cir.library.spaces import Spaces

# Scans skip these names, so a library may lie inside a folder that it, or another, indexes.
CACHE_FOLDER = "desktop-cir-cache"
REFERENCES_FOLDER = "desktop-cir-references"


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.cache_folder = folder / CACHE_FOLDER
        self.db = connect(folder)
        self.settings = Settings(self.db)
        self.files = Files(self.db)
        self.pictures = Pictures(self.db)
        self.spaces = Spaces(self.db)
        self.searches = Searches(self.db)
        self.references = References(folder / REFERENCES_FOLDER)

    def writing(self) -> AbstractContextManager[None]:
        return writing(self.db)

    def version(self) -> tuple[int, int]:
        """Changes whenever this connection or another commits."""
        return self.db.execute("PRAGMA data_version").fetchone()[0], self.db.conn.total_changes

    def close(self) -> None:
        self.db.close()
