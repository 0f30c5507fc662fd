"""What the dialogs share: a heading, a quiet message, progress, and a process for slow work."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import QDialog, QWidget

from desktop_cir.errors import CirError
from desktop_cir.progress import Progress
from desktop_cir.ui import desktop
from desktop_cir.ui.state.errand import Errand
from desktop_cir.ui.state.messages import Message, Offer
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.layouts import column, fitting_on_screen, row
from desktop_cir.ui.widgets.notice import Notice
from desktop_cir.ui.widgets.placard import ProgressBar
from desktop_cir.ui.widgets.text import Line, readable


class SheetDialog(QDialog):
    """It does not block, and closing it or its window ends its process."""

    def __init__(self, parent: QWidget, library: OpenLibrary, title: str) -> None:
        super().__init__(parent.window())
        self.library, self.errand = library, Errand(library.folder, self.warn)
        self._title, self._subtitle = Line(look="sheet"), Line(look="muted")
        self._notice, self._caution = Notice(), Notice("warning")
        self._bar, self._doing = ProgressBar(140), Line(look="small")
        self._has_revealed = False
        self.setWindowTitle(readable(title))
        self.setAccessibleName(readable(title))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.show_heading(title)
        self.errand.progressed.connect(self.show_progress)
        self.finished.connect(self.errand.close)
        library.messages.posted.connect(self._relay)
        parent.window().installEventFilter(self)

    def present(self, body: QWidget, buttons: list[Button], width: int, height: int) -> None:
        ending = row(self._bar, self._doing, *buttons)
        ending.setStretch(1, 1)
        messages = column(self._notice, self._caution, gap=0)
        heading = column(self._title, self._subtitle, gap=3)
        layout = column(heading, body, messages, ending, gap=14, margins=(22, 20, 22, 18))
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._bar.setVisible(self.errand.is_busy)
        self.resize(fitting_on_screen(self, QSize(width, height)))
        self.open()

    def show_heading(self, title: str, subtitle: str = "") -> None:
        self._title.setText(title)
        self._subtitle.setText(subtitle)

    def show_progress(self, progress: Progress | None) -> None:
        self._bar.show_progress(progress)
        self._doing.setText(progress.describe() if progress else "")

    def tell(self, message: Message | None) -> None:
        is_problem = bool(message and message.is_problem)
        self._notice.show_message(None if is_problem else message)
        self._caution.show_message(message if is_problem else None)

    def warn(self, problem: CirError | str, *offers: Offer) -> None:
        self.tell(Message(str(problem), offers, is_problem=True))

    def focus_offer(self) -> None:
        """For a question, whose first answer is the harmless one."""
        offers = [each for each in self._caution.findChildren(Button) if each.isVisible()]
        offers[0].setFocus()

    def reveal(self, path: Path) -> None:
        self._has_revealed = True
        desktop.reveal(self.library, path)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self.parent() and event.type() == QEvent.Type.Close:
            self.done(QDialog.DialogCode.Rejected)
        return False

    def _relay(self, message: Message) -> None:
        # Revealing reports its problems to the window, which this dialog covers.
        if self._has_revealed and message.is_problem:
            self.tell(message)
