"""How a picture of any shape sits on its card."""

from statistics import median_low

from cachetools import LRUCache, cached
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QLinearGradient, QPainter

from desktop_cir.library.content import Facts
from desktop_cir.media.transparency import DARK, GREY, WHITE
from desktop_cir.ui.widgets.painting import draw_image, draw_whole_image, fill, fitted, inset

# A picture fills its card if that keeps this much of it. Otherwise it is shown whole.
LEAST_KEPT = 0.84
ART_MARGIN = 0.09
ICON_SIDE = 64
SAME_COLOUR = 6
SAME_BACKDROP = 40  # A studio's is shaded a little, and would otherwise get bars beside it.
EDGE_STOPS = (0, 0.25, 0.5, 0.75, 1)
RIM = 0.012  # of a side. Resizing often leaves the outermost pixels darker than the backdrop.

Rgb = tuple[int, int, int]


def draw_mounted(painter: QPainter, card: QRect, image: QImage, facts: Facts, radius: int) -> None:
    whole, side = fitted(image.size(), card), min(card.width(), card.height())
    is_page = facts.format in ("pdf", "ai")
    if max(facts.width, facts.height) < ICON_SIDE and facts.format != "svg":
        whole = fitted(image.size(), inset(card, max(0, side - ICON_SIDE) / 2))
    elif facts.transparent or is_page:  # Logos and pages run to their edges, and need air.
        whole = fitted(image.size(), inset(card, side * ART_MARGIN))
    elif whole.width() * whole.height() >= LEAST_KEPT * card.width() * card.height():
        draw_image(painter, card, image, radius)
        return
    if is_page:
        draw_whole_image(painter, whole, image, radius, card)
    else:
        _draw_on_ground(painter, card, whole, image, facts.transparent, radius)


def draw_whole(painter: QPainter, card: QRect, image: QImage, radius: int) -> None:
    """For when every detail may be the point. Only a thin rim of a plain backdrop is covered."""
    _draw_on_ground(painter, card, fitted(image.size(), card), image, False, radius)


def _draw_on_ground(
    painter: QPainter, card: QRect, whole: QRectF, image: QImage, is_transparent: bool, radius: int
) -> None:
    """On the picture's own background, if it has a plain one that can go on to the card's edge."""
    ground, (left, right, top, bottom) = _ground(image, is_transparent)
    painter.save()
    if ground and is_transparent:
        fill(painter, card, QColor(*ground), radius)
    elif ground:
        # Each side carries on in the shades of its own edge, which a vignette darkens.
        box = QRectF(card)
        is_narrow = image.width() * card.height() < image.height() * card.width()
        along = box.bottomLeft() if is_narrow else box.topRight()
        x, y = (box.width() / 2, 0) if is_narrow else (0, box.height() / 2)
        first, second = (left, right) if is_narrow else (top, bottom)
        for part, edge in ((box, first), (box.adjusted(x, y, 0, 0), second)):
            shades = QLinearGradient(box.topLeft(), along)
            shades.setStops(
                [(at, QColor(*each)) for at, each in zip(EDGE_STOPS, edge, strict=True)]
            )
            fill(painter, part, QBrush(shades), radius)
        x, y = (RIM * whole.width(), 0) if is_narrow else (0, RIM * whole.height())
        painter.setClipRect(whole.adjusted(x, y, -x, -y), Qt.ClipOperation.IntersectClip)
    draw_whole_image(painter, whole, image, radius, card)
    painter.restore()


@cached(LRUCache(2000), key=lambda image, _: image.cacheKey())
def _ground(image: QImage, is_transparent: bool) -> tuple[Rgb | None, list[list[Rgb]]]:
    """The background's colour if it is plain, and the left, right, top and bottom edges."""

    def colour_at(x: float, y: float) -> Rgb:
        if not is_transparent:
            x, y = (min(max(each, RIM), 1 - RIM) for each in (x, y))
        pixel = image.pixelColor(round(x * (image.width() - 1)), round(y * (image.height() - 1)))
        return pixel.red(), pixel.green(), pixel.blue()

    edges = [[colour_at(end, at) for at in EDGE_STOPS] for end in (0, 1)]
    edges += [[colour_at(at, end) for at in EDGE_STOPS] for end in (0, 1)]
    around = [each for edge in edges for each in edge]

    def count(colour: Rgb, within: int = SAME_COLOUR) -> int:
        gaps = (max(abs(a - b) for a, b in zip(colour, each, strict=True)) for each in around)
        return sum(gap <= within for gap in gaps)

    if is_transparent:
        return max((WHITE, DARK, GREY), key=count), edges
    red, green, blue = map(median_low, zip(*around, strict=True))
    usual = red, green, blue
    return usual if count(usual, SAME_BACKDROP) == len(around) else None, edges
