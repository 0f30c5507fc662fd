"""One file on its way through the pipeline. These steps run on any thread, or in a child."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from desktop_cir import media
from desktop_cir.arrays import Pixels
from desktop_cir.indexing.pages import Page
from desktop_cir.indexing.walk import is_online_only
from desktop_cir.library.content import digest_of
from desktop_cir.library.files import Stamp

PagesOf = Callable[[Path], list[Page]]


@dataclass
class Job:
    """With a digest and no pages, the file's content is already known.

    With neither a digest nor a problem, it changed or left after the scan, and a later run sees
    to it.
    """

    digest: str | None = None
    pages: list[Page] = field(default_factory=list)
    problem: media.UnreadableError | None = None

    def pixels(self) -> list[Pixels]:
        return [page.pixels for page in self.pages]


def read(files: Sequence[tuple[Path, Stamp]], database: Path, pages_of: PagesOf) -> list[Job]:
    with closing(sqlite3.connect(database, timeout=30)) as db:

        def is_known(digest: str) -> bool:
            return bool(db.execute("SELECT 1 FROM pictures WHERE digest = ?", [digest]).fetchall())

        return [_read_one(path, stamp, is_known, pages_of) for path, stamp in files]


def _read_one(path: Path, stamp: Stamp, is_known: Callable[[str], bool], pages_of: PagesOf) -> Job:
    if _has_changed(path, stamp):
        return Job()
    try:
        media.check_bytes(stamp.size)
        digest = _digest(path)
        job = Job(digest) if is_known(digest) else _decoded(path, digest, pages_of)
    except media.UnreadableError as error:
        job = Job(problem=_bare(error))
    return Job() if _has_changed(path, stamp) else job


def _decoded(path: Path, digest: str, pages_of: PagesOf) -> Job:
    try:
        job = Job(digest, pages_of(path))
    except media.UnreadableError as error:
        job = Job(problem=_bare(error))
    # Readers take a failing drive for a damaged file, so the bytes are checked before blame.
    return job if _is_whole(job.pages) or _digest(path) == digest else Job()


def _has_changed(path: Path, stamp: Stamp) -> bool:
    try:
        status = path.stat()
    except OSError:
        return True
    return Stamp.of(status) != stamp or is_online_only(status)


def _digest(path: Path) -> str:
    with media.explained():
        return digest_of(path)


def _is_whole(pages: list[Page]) -> bool:
    return bool(pages) and len(pages) == pages[0].facts.pages and not pages[0].facts.truncated


def _bare(error: media.UnreadableError) -> media.UnreadableError:
    """Without the traceback, which would keep every frame's data alive."""
    return type(error)(str(error))
