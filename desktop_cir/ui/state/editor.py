"""Makes a change to the library that the one line of undo can take back."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from desktop_cir.api import Library
from desktop_cir.errors import CirError
from desktop_cir.ui.state.lane import Lane
from desktop_cir.ui.state.messages import Messages, Offer
from desktop_cir.ui.state.undo import Step, Undo

Job = Callable[[Library], object]
Replayed = Callable[[bool], object]  # hears True of an undo, and False of a redo


class Editor(QObject):
    edited = Signal()  # once the library has the change, or has refused it

    def __init__(self, lane: Lane, undo: Undo, messages: Messages) -> None:
        super().__init__()
        self._lane, self._undo, self._messages = lane, undo, messages

    def edit(
        self, name: str, do: Job, undo: Job, *, done: str = "", replayed: Replayed | None = None
    ) -> Step:
        """`done` confirms it. A change that fails is replayed backwards."""

        def replay(job: Job, backwards: bool) -> None:
            self._lane.run(job, then=lambda _: self.edited.emit())
            if replayed:
                replayed(backwards)
            if done or not replayed:  # What changes may be out of sight.
                self._messages.say(f"{'Undone' if backwards else 'Redone'}: {name}.")

        def finish(_: object) -> None:
            self.edited.emit()
            if done and step in self._undo.done:
                self._messages.say(done, Offer("Undo", partial(self._undo.undo, step)))

        def fail(error: CirError) -> None:
            if replayed and step in self._undo.done:
                replayed(True)
            self._undo.forget(lambda each: each is step)
            self._messages.warn(error)
            self.edited.emit()

        step = Step(name, partial(replay, undo, True), partial(replay, do, False))
        self._undo.note(step)
        self._lane.run(do, then=finish, failed=fail)
        return step
