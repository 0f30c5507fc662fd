"""What a pane shows when it has nothing else: a sign, an explanation, and what to do next."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from desktop_cir.progress import Progress
from desktop_cir.ui.state.messages import Offer
from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.layouts import STRETCH, column, panel, refill, row
from desktop_cir.ui.widgets.painting import draw_icon, fill, painting
from desktop_cir.ui.widgets.text import Label


@dataclass(frozen=True)
class Wording:
    icon: str  # with none, the placard's illustration takes its place
    title: str
    text: str = ""
    offers: tuple[Offer, ...] = ()  # the first is the one to take
    footnote: str = ""
    progress: Progress | None = None


class ProgressBar(QProgressBar):
    def __init__(self, width: int | None = None) -> None:
        super().__init__()
        if width:
            self.setFixedWidth(width)
        self.setTextVisible(False)
        self.setAccessibleName("Progress")

    def show_progress(self, progress: Progress | None) -> None:
        self.setVisible(progress is not None)
        if progress:
            self.setMaximum(1000 if progress.total else 0)  # Zero makes it sweep to and fro.
            self.setValue(1000 * progress.done // progress.total if progress.total else 0)


class _Sign(QWidget):
    name = "image"

    def paintEvent(self, _: QPaintEvent) -> None:
        with painting(self) as painter:
            fill(painter, self.rect(), "accent_soft", self.width() * 0.3)
            draw_icon(painter, self.rect(), self.name, "accent_text", self.width() // 2)


class Placard(QWidget):
    def __init__(self, illustration: QWidget | None = None, *, small: bool = False) -> None:
        super().__init__()
        self._sign, self._illustration = _Sign(), illustration or QWidget()
        self._sign.setFixedSize(*(44, 44) if small else (60, 60))
        self._title = Label(look="heading" if small else "title", wrap=True)
        self._text = Label(look="small" if small else "muted", wrap=True)
        self._footnote = Label(look="small", wrap=True)
        self._bar, self._buttons = ProgressBar(280), row(gap=10)
        for label in (self._title, self._text, self._footnote):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        block = column(
            STRETCH,
            row(STRETCH, self._sign, self._illustration, STRETCH, gap=0),
            6,
            self._title,
            self._text,
            8,
            row(STRETCH, self._bar, self._buttons, STRETCH, gap=14),
            8,
            self._footnote,
            STRETCH,
            margins=(0, 0, 0, 24),
        )
        middle = panel(block)
        middle.setMaximumWidth(460)
        layout = row(STRETCH, middle, STRETCH, gap=0, margins=(20, 0, 20, 0))
        layout.setStretch(1, 100)
        self.setLayout(layout)
        self.wording: Wording | None = None

    def show_wording(self, wording: Wording) -> None:
        before, self.wording = self.wording, wording
        self._sign.name = wording.icon
        self._sign.setVisible(bool(wording.icon))
        self._illustration.setVisible(not wording.icon)
        self._sign.update()
        self._title.setText(wording.title)
        self._text.setText(wording.text)
        self._footnote.setText(wording.footnote)
        self._bar.show_progress(wording.progress)
        if not before or before.offers != wording.offers:
            buttons = (
                Button(
                    text,
                    accept,
                    look="plain" if index or wording.progress else "primary",
                    height=36,
                )
                for index, (text, accept) in enumerate(wording.offers)
            )
            refill(self._buttons, buttons)
