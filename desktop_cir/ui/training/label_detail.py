"""The selected label at a size that can be judged, with its words to correct."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from desktop_cir.labelling.labels import Label
from desktop_cir.search.request import MAX_CHARACTERS, Round
from desktop_cir.ui.panes.tile import Tile
from desktop_cir.ui.panes.trail import describe
from desktop_cir.ui.sheets.controls import text_field
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets import text
from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.keys import RETURN_KEYS
from desktop_cir.ui.widgets.layouts import STRETCH, column, panel, refill, row
from desktop_cir.ui.widgets.page import scrolling

WIDTH = 340
ROUND_HEIGHT = 30
ROUND_GAP = 6
ROUNDS_IN_SIGHT = 4


class LabelDetail(QFrame):
    left = Signal()

    def __init__(self, library: OpenLibrary) -> None:
        super().__init__()
        self._labelling = library.labelling
        self._label: Label | None = None
        self.fields: dict[int, QLineEdit] = {}  # by the place of their round
        self._reference = Tile(library.images, "The picture that the search started from")
        self._target = Tile(library.images, "The picture that it was after")
        self._rounds = column(gap=ROUND_GAP)
        self._words = scrolling(self._rounds)
        self._words.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._words.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.delete = Button("Delete", icon="trash", look="plain")
        ending = row(text.Label("Return saves your changes.", "small"), STRETCH, self.delete)
        layout = column(self._reference, self._words, self._target, ending, gap=10)
        layout.setContentsMargins(14, 14, 14, 12)
        for place in (0, 2):
            layout.setStretch(place, 1)
        self.setLayout(layout)
        self.setObjectName("well")
        self.setAccessibleName("The selected label")
        self.setFixedWidth(WIDTH)

    def show_labels(self, labels: list[Label]) -> None:
        many = f"Delete {len(labels):,}" if len(labels) > 1 else "Delete"
        self.delete.relabel(many, "trash")
        self.delete.setEnabled(bool(labels))
        if not labels or labels[0] == self._label:
            return
        before, label = self._label, labels[0]
        self._label = label
        self._reference.show_picture(label.reference)
        self._reference.setVisible(label.reference is not None)
        self._target.show_picture(label.target)
        if before and before.id == label.id and any(f.hasFocus() for f in self.fields.values()):
            return  # Saving one round's words must not disturb the typing of the next.
        for field in self.fields.values():
            field.blockSignals(True)
        self.fields = {}
        refill(self._rounds, [self._row(*each) for each in enumerate(label.rounds)])
        in_sight = min(len(label.rounds), ROUNDS_IN_SIGHT)
        self._words.setFixedHeight(in_sight * (ROUND_HEIGHT + ROUND_GAP) - ROUND_GAP)
        fields = list(self.fields.values())
        for first, second in zip(fields, [*fields[1:], self.delete], strict=False):
            QWidget.setTabOrder(first, second)

    def edit(self) -> None:
        """The last round that has words, since those are what a label usually gets wrong."""
        fields = list(self.fields.values())
        if field := next((each for each in reversed(fields) if each.text()), fields[-1]):
            field.setFocus()
            field.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._label and event.key() == Qt.Key.Key_Escape:
            for place, field in self.fields.items():
                field.setText(self._label.rounds[place].text)
        if event.key() in (Qt.Key.Key_Escape, *RETURN_KEYS):
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def _row(self, place: int, step: Round) -> QWidget:
        field = text_field(f"Words of round {place + 1}", step.text, describe(step))
        field.setMaxLength(MAX_CHARACTERS)
        field.setCursorPosition(0)
        field.setFixedHeight(ROUND_HEIGHT)
        field.editingFinished.connect(self._save)
        self.fields[place] = field
        number = text.Label(str(place + 1), "small")
        number.setMinimumWidth(12)
        is_alone = bool(self._label and len(self._label.rounds) == 1)
        return panel(row(field) if is_alone else row(number, field, gap=6))

    def _save(self) -> None:
        if not self._label or not any(field.isModified() for field in self.fields.values()):
            return
        texts = [
            field.text().strip() if field.isModified() else step.text
            for field, step in zip(self.fields.values(), self._label.rounds, strict=True)
        ]
        for field in self.fields.values():
            field.setModified(False)
        self._labelling.reword(self._label, texts)
