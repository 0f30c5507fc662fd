"""A colour to filter by: a swatch, any shade from a field of them, or hex."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QKeyEvent, QLinearGradient, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QWidget

from desktop_cir.library.fields import FieldSummary
from desktop_cir.library.picture_filters import HEX_COLOUR
from desktop_cir.ui.sheets.controls import text_field
from desktop_cir.ui.sheets.filter_editors import Editor
from desktop_cir.ui.widgets.layouts import STRETCH, column, row
from desktop_cir.ui.widgets.painting import fill, inset, outline, painting
from desktop_cir.ui.widgets.text import Label

SWATCHES = {
    "Black": "#1C1C1E", "Grey": "#8E8E93", "White": "#F5F5F5", "Beige": "#DCC7A6",
    "Tan": "#B98650", "Brown": "#6B4226", "Burgundy": "#7A1F2B", "Red": "#D0262E",
    "Pink": "#F0A0B8", "Orange": "#EE7F2B", "Yellow": "#F2CB3A", "Olive": "#6B7040",
    "Green": "#2F8A4C", "Teal": "#1F8A8A", "Light blue": "#9CC3E6", "Blue": "#2B5FC7",
    "Navy": "#1F2A4D", "Purple": "#74459E",
}  # fmt: skip
GROUNDS = (SWATCHES["Black"], SWATCHES["White"])  # Each would vanish into one of the themes.
SWATCHES_IN_A_ROW = 9
WHITE, BLACK, CLEAR = QColor("white"), QColor("black"), QColor(0, 0, 0, 0)
STEPS = {
    Qt.Key.Key_Left: QPointF(-0.04, 0),
    Qt.Key.Key_Right: QPointF(0.04, 0),
    Qt.Key.Key_Up: QPointF(0, -0.04),
    Qt.Key.Key_Down: QPointF(0, 0.04),
}


class ColourEditor(Editor):
    def __init__(self, field: FieldSummary) -> None:
        super().__init__(field)
        self._swatches = [_Swatch(name, code) for name, code in SWATCHES.items()]
        grid = QGridLayout()
        grid.setSpacing(2)
        for place, swatch in enumerate(self._swatches):
            swatch.clicked.connect(partial(self._toggle, swatch.code))
            grid.addWidget(swatch, *divmod(place, SWATCHES_IN_A_ROW))
        self._shades, self._hues = _Shades("Shade", 180), _Hues("Hue", 18)
        self._hex = text_field("Colour in hex", placeholder="#RRGGBB")
        for pad in (self._shades, self._hues):
            pad.moved.connect(self._follow_pads)
            pad.released.connect(lambda: self._choose(self._mixed()))
        self._hex.setFixedWidth(96)
        self._hex.textEdited.connect(self._follow_typing)
        self._hex.editingFinished.connect(self._finish_typing)
        self._problem = Label(look="caution", wrap=True)
        typed = row(Label("Hex", "muted"), self._hex, self._problem)
        typed.setStretch(2, 1)
        self.setLayout(
            column(grid, self._shades, self._hues, typed, STRETCH, gap=10, margins=(9, 0, 4, 0))
        )
        self.setFocusProxy(self._swatches[0])

    @property
    def _chosen(self) -> str:
        codes = (each.value for each in self.conditions if each.operator == "=")
        return next((code.upper() for code in codes if HEX_COLOUR.fullmatch(code)), "")

    def refresh(self) -> None:
        chosen = self._chosen
        for swatch in self._swatches:
            swatch.setChecked(swatch.code == chosen)
        if _as_hex(self._hex.text()) != chosen:
            self._hex.setText(chosen)
        if chosen and chosen != self._mixed():
            shade = QColor(chosen)
            self._hues.place(QPointF(max(0, shade.hsvHueF()), 0))
            self._shades.hue = self._hues.spot.x()
            self._shades.place(QPointF(shade.hsvSaturationF(), 1 - shade.valueF()))

    def _mixed(self) -> str:
        spot = self._shades.spot
        return QColor.fromHsvF(self._hues.spot.x(), spot.x(), 1 - spot.y()).name().upper()

    def _follow_pads(self) -> None:
        self._shades.hue = self._hues.spot.x()
        self._shades.update()
        self._hex.setText(self._mixed())

    def _follow_typing(self, typed: str) -> None:
        self._problem.setText("")
        if len(code := _as_hex(typed)) == len("#RRGGBB"):
            self._choose(code)

    def _finish_typing(self) -> None:
        typed = self._hex.text().strip()
        if typed and not _as_hex(typed):
            self._problem.setText("Write it as #7A1F2B.")
        elif _as_hex(typed) != self._chosen:
            self._choose(_as_hex(typed))

    def _toggle(self, code: str) -> None:
        self._choose("" if code == self._chosen else code)

    def _choose(self, code: str) -> None:
        self._problem.setText("")
        self.edited.emit((self.written("=", code),) if code else ())


def _as_hex(typed: str) -> str:
    code = "#" + typed.strip().removeprefix("#").upper()
    return code if HEX_COLOUR.fullmatch(code) else ""


class _Swatch(QAbstractButton):
    def __init__(self, name: str, code: str) -> None:
        super().__init__()
        self.code = code
        self.setCheckable(True)
        self.setFixedSize(32, 32)
        self.setAccessibleName(name)
        self.setToolTip(name)

    def paintEvent(self, _: QPaintEvent) -> None:
        disc = inset(self.rect(), 4)
        with painting(self) as painter:
            fill(painter, disc, QColor(self.code), 12)
            outline(painter, disc, "outline" if self.code in GROUNDS else "hairline", 12)
            if self.isChecked() or self.hasFocus():
                outline(painter, self.rect(), "accent" if self.isChecked() else "faint", 16, 2)


class _Pad(QWidget):
    """A spot that the pointer or the arrow keys move, from 0 to 1 each way."""

    moved = Signal()
    released = Signal()

    def __init__(self, name: str, height: int) -> None:
        super().__init__()
        self.spot = QPointF(0.7, 0.3)
        self.setAccessibleName(name)
        self.setAccessibleDescription("The arrow keys change it.")
        self.setFixedHeight(height)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def place(self, spot: QPointF) -> None:
        self.spot = QPointF(min(1, max(0, spot.x())), min(1, max(0, spot.y())))
        self.update()

    def grounds(self) -> list[QLinearGradient]:
        raise NotImplementedError

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        self.place(QPointF(at.x() / self.width(), at.y() / self.height()))
        self.moved.emit()

    def mouseReleaseEvent(self, _: QMouseEvent) -> None:
        self.released.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in STEPS:
            self.place(self.spot + STEPS[Qt.Key(event.key())])
            self.moved.emit()
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() in STEPS and not event.isAutoRepeat():
            self.released.emit()

    def paintEvent(self, _: QPaintEvent) -> None:
        x = min(max(self.spot.x() * self.width() - 8, 1), self.width() - 17)
        y = min(max(self.spot.y() * self.height() - 8, 1), self.height() - 17)
        ring = QRectF(x, y, 16, 16)
        with painting(self) as painter:
            for ground in self.grounds():
                fill(painter, self.rect(), QBrush(ground), 9)
            outline(painter, self.rect(), *("text", 9, 1.5) if self.hasFocus() else ("hairline", 9))
            outline(painter, inset(ring, -1), QColor(0, 0, 0, 70), 9)
            outline(painter, ring, WHITE, 8, 2.5)


class _Shades(_Pad):
    hue = 0.7

    def grounds(self) -> list[QLinearGradient]:
        across, down = (
            QLinearGradient(0, 0, self.width(), 0),
            QLinearGradient(0, 0, 0, self.height()),
        )
        across.setStops([(0, WHITE), (1, QColor.fromHsvF(self.hue, 1, 1))])
        down.setStops([(0, CLEAR), (1, BLACK)])
        return [across, down]


class _Hues(_Pad):
    def grounds(self) -> list[QLinearGradient]:
        across = QLinearGradient(0, 0, self.width(), 0)
        across.setStops([(step / 6, QColor.fromHsvF(step / 6, 0.85, 0.95)) for step in range(7)])
        return [across]
