"""One line of undo for everything: the search's rounds, filters, and what the user curates."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

MAX_STEPS = 1000


@dataclass(eq=False)
class Step:
    name: str  # follows "Undo" in the menu
    undo: Callable[[], object]
    redo: Callable[[], object]
    is_of_search: bool = False


class Undo(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.done: list[Step] = []
        self.undone: list[Step] = []

    def note(self, step: Step) -> None:
        self.done, self.undone = [*self.done[1 - MAX_STEPS :], step], []
        self.changed.emit()

    def undo(self, step: Step | None = None) -> None:
        """The latest step, unless a message's button asks for its own."""
        step = step or next(reversed(self.done), None)
        if step and step in self.done:
            self.done.remove(step)
            self.undone.append(step)
            step.undo()
            self.changed.emit()

    def redo(self) -> None:
        if self.undone:
            self.done.append(self.undone.pop())
            self.done[-1].redo()
            self.changed.emit()

    def forget(self, is_void: Callable[[Step], bool]) -> None:
        self.done = [step for step in self.done if not is_void(step)]
        self.undone = [step for step in self.undone if not is_void(step)]
        self.changed.emit()
