"""One file on its way through the pipeline. These steps run on any thread."""

from dataclasses import dataclass, field

from desktop_cir import media
from desktop_cir.arrays import Pixels
from desktop_cir.indexing.decoders import Decoders
from desktop_cir.indexing.pages import Page
from desktop_cir.indexing.scan import ChangedFile
from desktop_cir.library.content import digest_of


@dataclass
class Job:
    """With a digest and no pages, the file's content is already known."""

    file: ChangedFile
    digest: str | None = None
    is_new: bool = False
    pages: list[Page] = field(default_factory=list)
    problem: media.UnreadableError | None = None
    is_unsettled: bool = False  # It changed or left after the scan, so a later run sees to it.

    def pixels(self) -> list[Pixels]:
        return [] if self.is_unsettled else [page.pixels for page in self.pages]

    def may_have_many_pages(self) -> bool:
        return self.is_new and self.file.relative.lower().endswith((b".pdf", b".ai"))


def identify(file: ChangedFile) -> Job:
    if file.has_changed_again():
        return Job(file, is_unsettled=True)
    try:
        media.check_bytes(file.stamp.size)
        return Job(file, _digest(file))
    except media.UnreadableError as error:
        return Job(file, problem=_bare(error))


def decode(decoders: Decoders, job: Job) -> Job:
    if job.is_new:
        try:
            job.pages = decoders.pages(job.file.path)
        except media.UnreadableError as error:
            job.problem = _bare(error)
    job.is_unsettled |= job.file.has_changed_again()
    if job.is_new and not job.is_unsettled and not _is_whole(job.pages):
        # Readers take a failing drive for a damaged file, so the bytes are checked before blame.
        try:
            job.is_unsettled = _digest(job.file) != job.digest
        except media.UnreadableError as error:
            job.pages, job.problem = [], _bare(error)
    return job


def _digest(file: ChangedFile) -> str:
    with media.explained():
        return digest_of(file.path)


def _is_whole(pages: list[Page]) -> bool:
    return bool(pages) and len(pages) == pages[0].facts.pages and not pages[0].facts.truncated


def _bare(error: media.UnreadableError) -> media.UnreadableError:
    """Without the traceback, which would keep every frame's data alive."""
    return type(error)(str(error))
