"""Two similar pictures side by side, and a line in which to say how they differ."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QLayout, QLineEdit

from desktop_cir.progress import Progress
from desktop_cir.search.request import MAX_CHARACTERS
from desktop_cir.ui.panes.field import HEIGHT
from desktop_cir.ui.panes.tile import Tile
from desktop_cir.ui.state.messages import Offer
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.state.pairs import Pair
from desktop_cir.ui.widgets.buttons import Button, Icon
from desktop_cir.ui.widgets.key_hint import with_key
from desktop_cir.ui.widgets.layouts import STRETCH, column, panel, row
from desktop_cir.ui.widgets.page import MARGIN, Page
from desktop_cir.ui.widgets.placard import Wording
from desktop_cir.ui.widgets.text import Label, Line, counted

ABOUT = "Say what should change to get from the first picture to the second."


class DifferenceField(QLineEdit):
    skipped = Signal()
    swapped = Signal()
    went_back = Signal()

    def __init__(self) -> None:
        super().__init__(maxLength=MAX_CHARACTERS)
        self.setObjectName("difference")
        self.setAccessibleName("How the second picture differs")
        self.setPlaceholderText("How does the second differ? “in red, with a lower heel”")
        self.setFixedHeight(HEIGHT)

    def event(self, event: QEvent) -> bool:
        is_offer = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride
        if is_offer and not self.text() and event.matches(QKeySequence.StandardKey.Redo):  # type: ignore[attr-defined]
            event.ignore()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down:
            self.skipped.emit()
        elif event.key() == Qt.Key.Key_Up:
            self.swapped.emit()
        elif event.key() == Qt.Key.Key_Escape:
            self.setText("")
        elif event.matches(QKeySequence.StandardKey.Undo) and not self.isUndoAvailable():
            self.went_back.emit()
        else:
            super().keyPressEvent(event)


class PairsPage(Page):
    def __init__(self, library: OpenLibrary) -> None:
        super().__init__("Describe pairs", ABOUT)
        self._library, self._pairs = library, library.pairs
        self._shown: Pair | None = None
        self.reference = Tile(library.images, "The picture to start from")
        self.target = Tile(library.images, "The picture to find")
        self._names = Line(look="small"), Line(look="small")
        self._count, self._last = (
            Label(look="muted"),
            Line("", "small", Qt.TextElideMode.ElideRight),
        )
        self.field = DifferenceField()
        self.field.returnPressed.connect(self._save)
        self.field.skipped.connect(self._skip)
        self.field.swapped.connect(self._swap)
        self.field.went_back.connect(self._pairs.go_back)
        self._back = Button("Undo", self._pairs.go_back, height=26)
        pictures = row(
            _captioned(self.reference, "From", self._names[0]),
            Icon("arrow-right", "faint", 22),
            _captioned(self.target, "To", self._names[1]),
            gap=12,
        )
        keys = row(
            self._last,
            with_key(Button("Skip", self._skip, height=26), "Down"),
            with_key(Button("Swap", self._swap, height=26), "Up"),
            with_key(self._back, "Ctrl+Z"),
            with_key(Button("Save", self._save, look="link", height=26), "Return"),
            gap=12,
        )
        for layout, places in ((pictures, (0, 2)), (keys, (0,))):
            for place in places:
                layout.setStretch(place, 1)
        body = column(pictures, 8, self.field, keys, margins=(MARGIN, 2, MARGIN, 14))
        body.setStretch(0, 1)
        self.lay_out(panel(body), self._count)
        self._retry = Offer("Look again", self._pairs.fetch)
        self._go_back = Offer("Back to the last pair", self._pairs.go_back)
        self._pairs.changed.connect(self._follow)
        library.labelling.changed.connect(self._follow)

    def showEvent(self, _: QShowEvent) -> None:
        self._pairs.fetch()
        self.field.setFocus()

    def _save(self) -> None:
        if self._shown and (text := self.field.text().strip()):
            self._pairs.save(text)

    def _skip(self) -> None:
        if self._shown:
            self._pairs.skip()

    def _swap(self) -> None:
        if self._shown:
            self._pairs.swap(self.field.text())

    def _follow(self) -> None:
        pairs, saved = self._pairs, self._pairs.saved
        total = counted(self._library.labelling.count, "label")
        self._count.setText(f"{len(saved):,} new · {total}" if saved else total)
        self._last.setText(f"Saved “{saved[-1].text}”" if saved else "")
        self._back.setEnabled(pairs.can_go_back)
        pair = next(iter(pairs.waiting), None)
        self.explain(None if pair else self._why_none())
        before, self._shown = self._shown, pair
        if not pair or pair is before:
            return
        following = pairs.waiting[min(1, len(pairs.waiting) - 1)]
        self.reference.show_picture(pair.reference.key, following.reference.key)
        self.target.show_picture(pair.target.key, following.target.key)
        for name, picture in zip(self._names, (pair.reference, pair.target), strict=True):
            name.setText(picture.path.name)
        self.field.setText(pair.text)
        if self.isVisible():
            self.field.setFocus()

    def _why_none(self) -> Wording:
        pairs = self._pairs
        if pairs.is_loading:
            return Wording(
                "arrows-left-right", "Finding similar pictures", progress=Progress("prepare", "")
            )
        if pairs.problem:
            return Wording("warning", "No pairs to offer", str(pairs.problem), (self._retry,))
        if pairs.can_go_back:
            text = "Every similar pair has been offered. More come as the library grows."
            return Wording("check-circle", "That was the last pair", text, (self._go_back,))
        text = "Pairs are pictures that look alike but not the same, and none is left to describe."
        return Wording("arrows-left-right", "No pairs to offer", text, (self._retry,))


def _captioned(tile: Tile, role: str, name: Line) -> QLayout:
    layout = column(row(Label(role, "section"), name, STRETCH, margins=(2, 0, 2, 0)), tile, gap=6)
    layout.setStretch(1, 1)
    return layout
