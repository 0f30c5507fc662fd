"""Which page fills the middle of the window."""

from typing import Literal

from PySide6.QtCore import QObject, Signal

PageName = Literal[
    "pictures", "pairs", "labels", "train", "versions", "thesaurus", "suggested tags"
]


class Place(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.now: PageName = "pictures"

    def go(self, page: PageName) -> None:
        if page != self.now:
            self.now = page
            self.changed.emit()

    def go_to_pictures(self) -> None:
        self.go("pictures")
