"""How a picture of any shape sits on its card."""

from statistics import median_low

from cachetools import LRUCache, cached
from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QImage, QPainter

from desktop_cir.library.content import Facts
from desktop_cir.media.transparency import DARK, GREY, WHITE
from desktop_cir.ui.widgets.painting import draw_image, draw_whole_image, fill, fitted, inset

# A picture fills its card if that keeps this much of it. Otherwise it is shown whole.
LEAST_KEPT = 0.84
ART_MARGIN = 0.09
ICON_SIDE = 64
SAME_COLOUR = 6
SAME_BACKDROP = 22  # A studio's is shaded a little, and would otherwise get bars beside it.
EDGE_STOPS = (0, 0.25, 0.5, 0.75, 1)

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
    if not is_page and (ground := _ground(image, facts.transparent)):
        fill(painter, card, QColor(*ground), radius)
    draw_whole_image(painter, whole, image, radius, card)


def draw_whole(painter: QPainter, card: QRect, image: QImage, radius: int) -> None:
    """Never cropped, for when every detail may be the point."""
    if ground := _ground(image, False):
        fill(painter, card, QColor(*ground), radius)
    draw_whole_image(painter, fitted(image.size(), card), image, radius, card)


@cached(LRUCache(2000), key=lambda image, _: image.cacheKey())
def _ground(image: QImage, is_transparent: bool) -> Rgb | None:
    """The picture's own background, if it has a plain one that can go on to the card's edge."""
    spots = {spot for at in EDGE_STOPS for end in (0, 1) for spot in ((at, end), (end, at))}
    right, bottom = image.width() - 1, image.height() - 1
    pixels = (image.pixelColor(round(x * right), round(y * bottom)) for x, y in sorted(spots))
    edge = [(each.red(), each.green(), each.blue()) for each in pixels]

    def count(colour: Rgb, within: int = SAME_COLOUR) -> int:
        gaps = (max(abs(a - b) for a, b in zip(colour, each, strict=True)) for each in edge)
        return sum(gap <= within for gap in gaps)

    if is_transparent:
        return max((WHITE, DARK, GREY), key=count)
    red, green, blue = map(median_low, zip(*edge, strict=True))
    usual = red, green, blue
    return usual if count(usual, SAME_BACKDROP) == len(edge) else None
