"""`Library.ratings`: stars on pictures."""

from collections.abc import Iterable

from desktop_cir.curation.naming import Items, picture_keys_of
from desktop_cir.library.database import storage_advice
from desktop_cir.library.ratings import RatingEdit, Ratings
from desktop_cir.library.store import Store


class Rater:
    def __init__(self, store: Store) -> None:
        self._store, self._ratings = store, Ratings(store.db)

    def of(self, picture_ids: Iterable[int]) -> dict[int, int]:
        """For each picture that has stars, the user's, or else those inside its file."""
        with storage_advice(self._store.folder):
            return self._ratings.shown(picture_ids)

    def set(self, items: Items, stars: int | None) -> RatingEdit:
        """Nought overrules the rating inside a file, and None goes back to it."""
        with storage_advice(self._store.folder):
            return self._ratings.set(picture_keys_of(self._store, items), stars)
