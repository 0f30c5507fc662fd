"""The few shapes that everything is painted from."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import qtawesome
from PySide6.QtCore import QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QImage,
    QPaintDevice,
    QPainter,
    QPainterPath,
    QPainterPathStroker,
    QPen,
    QTransform,
)

from desktop_cir.ui.widgets.text import readable
from desktop_cir.ui.widgets.theme import colour

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
_EM = 256
_PANE_DIVIDERS = {"left-pane": 88, "right-pane": 168}  # Icons that the font lacks.

Box = QRect | QRectF
Paint = str | QColor  # a name in colours.toml, or a colour


@contextmanager
def painting(device: QPaintDevice) -> Iterator[QPainter]:
    with QPainter(device) as painter:
        painter.setRenderHints(SMOOTH)
        yield painter


def inset(box: Box, by: float) -> QRectF:
    return QRectF(box).adjusted(by, by, -by, -by)


def fitted(size: QSize | QSizeF, box: Box, *, cover: bool = False) -> QRectF:
    mode = Qt.AspectRatioMode
    fit = mode.KeepAspectRatioByExpanding if cover else mode.KeepAspectRatio
    placed = QRectF(0, 0, 0, 0)
    placed.setSize(QSizeF(size).scaled(QRectF(box).size(), fit))
    placed.moveCenter(QRectF(box).center())
    return placed


def fill(painter: QPainter, box: Box, paint: Paint | QBrush, radius: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(paint) if isinstance(paint, str) else paint)
    painter.drawRoundedRect(QRectF(box), radius, radius)


def outline(painter: QPainter, box: Box, paint: Paint, radius: float, width: float = 1) -> None:
    """A line just inside the box."""
    painter.setPen(QPen(_colour(paint), width))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(inset(box, width / 2), radius - width / 2, radius - width / 2)


def draw_image(painter: QPainter, box: Box, image: QImage, radius: float) -> None:
    """Cover the box. As a brush, because a clip path would leave the corners jagged."""
    placed = fitted(image.size(), box, cover=True)
    # A brush repeats, so the outermost pixels would blend with the opposite edge.
    bleed = max(0.5, placed.width() / image.width() / 2)
    placed = inset(placed, -bleed)
    brush = QBrush(image)
    across, down = placed.width() / image.width(), placed.height() / image.height()
    brush.setTransform(QTransform(across, 0, 0, down, placed.x(), placed.y()))
    fill(painter, box, brush, radius)


def draw_whole_image(painter: QPainter, box: Box, image: QImage, radius: float, tile: Box) -> None:
    """On a rounded tile. The image's own corners round off only as they near the tile's."""
    margin = box.x() - tile.x() + box.y() - tile.y()
    draw_image(painter, box, image, max(0, radius - margin))


def draw_icon(painter: QPainter, box: Box, name: str, paint: Paint, size: float = 16) -> None:
    """A Phosphor icon in the middle of the box, as an outline so that it is sharp at any scale."""
    centre = QRectF(box).center()
    corner = round(centre.x() - size / 2), round(centre.y() - size / 2)
    placing = QTransform(size / _EM, 0, 0, size / _EM, *corner)
    painter.fillPath(placing.map(_glyph(name)), _colour(paint))


def draw_text(
    painter: QPainter,
    box: Box,
    text: str,
    paint: Paint,
    font: QFont,
    align: Qt.AlignmentFlag = LEFT,
    elide: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
) -> None:
    painter.setFont(font)
    painter.setPen(_colour(paint))
    line = painter.fontMetrics().elidedText(readable(text), elide, int(box.width()) + 1)
    painter.drawText(QRectF(box), align | Qt.TextFlag.TextSingleLine, line)


def _colour(paint: Paint) -> QColor:
    return colour(paint) if isinstance(paint, str) else paint


@cache
def _glyph(name: str) -> QPainterPath:
    if name in _PANE_DIVIDERS:
        return _pane_glyph(_PANE_DIVIDERS[name])
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    # The font's em square stands on the baseline.
    path.addText(0, _EM, qtawesome.font("ph", _EM), qtawesome.charmap(f"ph.{name}"))
    return path


def _pane_glyph(divider: int) -> QPainterPath:
    lines = QPainterPath()
    lines.addRoundedRect(24, 40, 208, 176, 24, 24)
    lines.moveTo(divider, 48)
    lines.lineTo(divider, 208)
    return QPainterPathStroker(QPen(Qt.GlobalColor.black, 16)).createStroke(lines)
