"""Pass the user's data on from what a file held to what it holds after an edit.

A path with new content has not always been edited: files may have swapped names or been numbered
anew. It counts as edited if, once everything is read, fewer files hold the old content than before.
The notes are in the database, so they outlast a kill and a spell in which the file is unreadable.
"""

from collections.abc import Iterable

from desktop_cir.library.content import Facts, PictureKey
from desktop_cir.library.database import in_short_transactions
from desktop_cir.library.files import Root
from desktop_cir.library.ratings import Ratings
from desktop_cir.library.rejections import Rejections
from desktop_cir.library.store import Store


def note(store: Store, root: Root, paths: Iterable[bytes]) -> None:
    """Remember what these files hold, before they are read again."""
    for some in in_short_transactions(paths):
        with store.writing():
            store.db.conn.executemany(
                """INSERT OR IGNORE INTO edits SELECT root_id, path, digest,
                    (SELECT count(*) FROM files AS copies WHERE copies.digest = files.digest)
                FROM files WHERE root_id = ? AND path = ? AND digest IS NOT NULL""",
                ((root.id, path) for path in some),
            )


def settle(store: Store) -> None:
    """Call when every changed file has been read."""
    rows = store.db.execute(
        """SELECT root_id, path, old_digest, digest,
            (SELECT count(*) FROM files AS copies WHERE copies.digest = old_digest), old_files
        FROM edits JOIN files USING (root_id, path) WHERE digest IS NOT NULL"""
    ).fetchall()
    for some in in_short_transactions(rows, size=200):
        with store.writing():
            for root_id, path, old, new, files_now, files_before in some:
                if old != new and files_now < files_before:
                    _pass_on(store, old, new, is_old_gone=not files_now)
                store.db.execute(
                    "DELETE FROM edits WHERE root_id = ? AND path = ?", [root_id, path]
                )


def unsettled(store: Store) -> set[str]:
    """The earlier contents of edited files whose data a stopped indexer has yet to pass on."""
    query = "SELECT old_digest FROM edits JOIN files USING (root_id, path) WHERE digest IS NOT NULL"
    return {digest for (digest,) in store.db.execute(query)}


def _pass_on(store: Store, old: str, new: str, *, is_old_gone: bool) -> None:
    old_pages, new_pages = store.pictures.pages_of(old), store.pictures.pages_of(new)
    for curated in (store.tags, store.collections, Ratings(store.db), Rejections(store.db)):
        curated.pass_on(list(old_pages), list(new_pages))
    if not is_old_gone:  # Searches and labels stay with a copy that was not edited.
        return
    for key, facts in old_pages.items():
        successor = PictureKey(new, key.page)
        if successor in new_pages:
            is_resized = _size(facts) != _size(new_pages[successor])
            for naming in (store.searches, store.labels):
                naming.replace_picture(key, successor, unless_cropped=is_resized)


def _size(facts: Facts) -> tuple[int, int]:
    return facts.width, facts.height
