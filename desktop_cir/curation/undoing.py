"""`Library.edits`: take back and repeat changes to tags, collections and ratings."""

from desktop_cir.library.database import storage_advice
from desktop_cir.library.groupings import GroupingEdit, Groupings
from desktop_cir.library.ratings import RatingEdit, Ratings
from desktop_cir.library.store import Store

# A plain value, which any Library on the same folder takes. It is false if nothing changed.
Edit = GroupingEdit | RatingEdit


class Edits:
    """The caller keeps the history."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def undo(self, edit: Edit) -> None:
        self.redo(edit.reversed())

    def redo(self, edit: Edit) -> None:
        with storage_advice(self._store.folder):
            if isinstance(edit, RatingEdit):
                Ratings(self._store.db).apply(edit)
            else:
                Groupings(self._store.db, edit.kind).apply(edit)
