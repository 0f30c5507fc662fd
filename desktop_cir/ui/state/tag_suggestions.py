"""Tags that pictures seem to deserve, and the user's answers to them."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Signal

from desktop_cir.api import Library
from desktop_cir.curation import Edit
from desktop_cir.errors import CirError
from desktop_cir.library.content import PictureKey
from desktop_cir.ui.state import word_jobs
from desktop_cir.ui.state.editor import Editor
from desktop_cir.ui.state.fetcher import Fetcher
from desktop_cir.ui.state.lane import Lane
from desktop_cir.ui.widgets.text import counted
from desktop_cir.words import TagSuggestion

QUEUE_LENGTH = 400
Found = Sequence[TagSuggestion]


class TagSuggestions(QObject):
    changed = Signal()

    def __init__(self, lane: Lane, editor: Editor) -> None:
        super().__init__()
        self._lane, self._editor = lane, editor
        self._for_pictures: Fetcher[PictureKey, Found] = Fetcher(
            self._load, batch=1, megabytes=1, bytes_of=lambda found: 1000 * len(found)
        )
        self._for_pictures.arrived.connect(self.changed)
        self._answered: set[tuple[PictureKey, str]] = set()  # Hidden before the library knows.
        self._queue: Found = ()
        self.is_loading = False
        self.problem: CirError | None = None

    def of(self, key: PictureKey) -> list[str]:
        return [each.tag for each in self._open(self._for_pictures.get(key) or ())]

    def by_tag(self) -> dict[str, list[PictureKey]]:
        """The queue, in an order that stays put as it is worked through."""
        groups: dict[str, list[PictureKey]] = {each.tag: [] for each in self._queue}
        for each in self._open(self._queue):
            groups[each.tag].append(each.picture.key)
        return {tag: keys for tag, keys in groups.items() if keys}

    def expire(self) -> None:
        self._for_pictures.expire()

    def fetch(self) -> None:
        self.is_loading = True
        job = word_jobs.queue
        self._lane.run(job, QUEUE_LENGTH, then=self._take, failed=self._fail, topic="queue")
        self.changed.emit()

    def answer(self, tag: str, right: Sequence[PictureKey], wrong: Sequence[PictureKey]) -> None:
        answered, made = {(key, tag) for key in (*right, *wrong)}, list[Edit]()

        def do(library: Library) -> None:
            made[:] = [library.words.accept(tag, right)] if right else []
            library.words.reject(tag, wrong)

        def undo(library: Library) -> None:
            for edit in made:
                library.edits.redo(edit.reversed())
            library.words.unreject(tag, wrong)

        def replayed(backwards: bool) -> None:
            self._answered = self._answered - answered if backwards else self._answered | answered
            self.changed.emit()

        name = "tagging" if right else "rejecting the tag"
        self._editor.edit(
            name, do, undo, done=_told(tag, len(right), len(wrong)), replayed=replayed
        )
        replayed(False)

    def _open(self, found: Found) -> Found:
        return [each for each in found if (each.picture.key, each.tag) not in self._answered]

    def _load(self, keys: list[PictureKey], done: Callable[[Sequence[Found]], None]) -> None:
        job = word_jobs.tags_for
        self._lane.run(job, keys[0], then=lambda one: done([one]), failed=lambda _: done([()]))

    def _take(self, queue: Found) -> None:
        self._queue, self.is_loading, self.problem = queue, False, None
        self.changed.emit()

    def _fail(self, error: CirError) -> None:
        self._queue, self.is_loading, self.problem = (), False, error
        self.changed.emit()


def _told(tag: str, right: int, wrong: int) -> str:
    if not right:
        return f"“{tag}” will not be suggested again for {counted(wrong, 'picture')}."
    rejected = f", and rejected it for {wrong:,}" if wrong else ""
    return f"Tagged {counted(right, 'picture')} “{tag}”{rejected}."
