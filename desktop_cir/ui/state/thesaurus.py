"""The words that the library has learned the look of, and the one that is looked up."""

from PySide6.QtCore import QObject, QTimer, Signal

from desktop_cir.errors import CirError
from desktop_cir.ui.state import word_jobs
from desktop_cir.ui.state.lane import Lane
from desktop_cir.words import Word

SETTLE_MS = 800  # Tagging comes in bursts, and each change would have the words learned again.


class Thesaurus(QObject):
    changed = Signal()
    read = Signal()  # afresh, so that whatever rests on the words may be out of date

    def __init__(self, lane: Lane) -> None:
        super().__init__()
        self._lane = lane
        self._soon = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._soon.timeout.connect(self.refresh)
        self.words: list[Word] | None = None  # until they have been read
        self.entry: list[word_jobs.Illustrated] = []
        self.problem: CirError | None = None

    def refresh(self) -> None:
        self._soon.stop()
        self._lane.run(word_jobs.all_words, then=self._take, failed=self._fail, topic="words")

    def refresh_soon(self) -> None:
        self._soon.start()

    def look_up(self, text: str) -> None:
        # It only fails for a word that has just gone, and the list will then show as much.
        job, gone = word_jobs.look_up, lambda _: self._show([])
        self._lane.run(job, text, then=self._show, failed=gone, topic="word")

    def _take(self, words: list[Word]) -> None:
        self.words, self.problem = words, None
        self.changed.emit()
        self.read.emit()

    def _fail(self, error: CirError) -> None:
        self.words, self.problem = [], error
        self.changed.emit()

    def _show(self, entry: list[word_jobs.Illustrated]) -> None:
        self.entry = entry
        self.changed.emit()
