"""The user's labels, and every change to them."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from desktop_cir.api import Library
from desktop_cir.labelling.labels import Label
from desktop_cir.library.content import PictureKey
from desktop_cir.ui.state.editor import Editor, Job, Replayed
from desktop_cir.ui.state.history import Rounds
from desktop_cir.ui.state.lane import Lane
from desktop_cir.ui.state.messages import Messages
from desktop_cir.ui.state.search import Search
from desktop_cir.ui.state.undo import Step, Undo
from desktop_cir.ui.widgets.text import counted


class Labelling(QObject):
    changed = Signal()  # the count, or the list
    edited = Signal()

    def __init__(self, lane: Lane, search: Search, undo: Undo, messages: Messages) -> None:
        super().__init__()
        self._lane, self._search, self._undo = lane, search, undo
        self._editor = Editor(lane, undo, messages)
        self._editor.edited.connect(self.follow_edit)
        self._found: dict[tuple[Rounds, PictureKey], Step] = {}
        self._is_listing = False
        self.count = 0
        self.all: list[Label] | None = None  # only while it is listed, since it can be long

    def refresh(self) -> None:
        self._lane.run(_read, self._is_listing, then=self._take, topic="labels")

    def recount(self) -> None:
        """Another process may have added labels. Counting is cheap, where listing is not."""

        def compare(count: int) -> None:
            if count != self.count:
                self.follow_edit()

        self._lane.run(lambda library: library.labels.count(), then=compare, topic="label count")

    def set_listing(self, is_listing: bool) -> None:
        self._is_listing = is_listing
        self.refresh()

    def follow_edit(self) -> None:
        self.refresh()
        self.edited.emit()

    def is_found(self, key: PictureKey | None) -> bool:
        """Whether the user has said that the present search was after this picture."""
        step = key and self._found and self._found.get((self._search.history.rounds, key))
        return bool(step) and step in self._undo.done

    def toggle_found(self, key: PictureKey) -> None:
        rounds = self._search.history.rounds
        if self.is_found(key):
            self._undo.undo(self._found[rounds, key])
        else:
            done = "Saved as a label, for training to learn from."
            self._found[rounds, key] = self.record(rounds, key, done=done)
        self.changed.emit()

    def record(
        self, rounds: Rounds, target: PictureKey, done: str = "", replayed: Replayed | None = None
    ) -> Step:
        ids: list[int] = []  # The lane fills this in, so that an undo need not wait for it.
        return self._editor.edit(
            "label",
            lambda library: ids.append(library.labels.add(rounds, target)),
            lambda library: library.labels.delete(ids[-1:]),
            done=done,
            replayed=replayed,
        )

    def reword(self, label: Label, texts: Sequence[str]) -> None:
        """One text for each round."""

        def write(words: Sequence[str]) -> Job:
            return lambda library: library.labels.edit(label.id, words)

        if list(texts) != (before := [step.text for step in label.rounds]):
            self._editor.edit("rewording the label", write(texts), write(before))

    def delete(self, ids: Sequence[int]) -> None:
        taken: list[Label] = []

        def take_out(library: Library) -> None:
            taken[:] = library.labels.delete(ids)

        self._found.clear()
        self._editor.edit(
            f"deleting {counted(len(ids), 'label')}",
            take_out,
            lambda library: library.labels.put_back(taken),
            done=f"Deleted {counted(len(ids), 'label')}.",
        )

    def _take(self, read: tuple[int, list[Label] | None]) -> None:
        self.count, self.all = read
        self.changed.emit()


def _read(library: Library, with_list: bool) -> tuple[int, list[Label] | None]:
    labels = library.labels.all() if with_list else None
    return library.labels.count() if labels is None else len(labels), labels
