"""What the window has to tell the user in passing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from desktop_cir.errors import CirError


class Offer(NamedTuple):
    """A button's text, and what it does."""

    text: str
    accept: Callable[[], object]


@dataclass(frozen=True)
class Message:
    text: str
    offers: tuple[Offer, ...] = ()
    is_problem: bool = False


class Messages(QObject):
    posted = Signal(Message)

    def say(self, text: str, *offers: Offer) -> None:
        self.posted.emit(Message(text, offers))

    def warn(self, error: CirError, *offers: Offer) -> None:
        self.posted.emit(Message(str(error), offers, is_problem=True))
