"""One card of the grid: how it looks, what it says, and where its buttons are."""

from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QPoint, QRect, QRectF
from PySide6.QtGui import QFont, QFontMetrics, QImage, QPainter

from desktop_cir.library.pictures import Picture
from desktop_cir.library.products import Product
from desktop_cir.ui.panes.captions import paint_caption, price_of, warning_of
from desktop_cir.ui.panes.mounting import draw_mounted
from desktop_cir.ui.widgets import theme
from desktop_cir.ui.widgets.painting import (
    draw_icon,
    draw_text,
    fill,
    inset,
    outline,
)
from desktop_cir.ui.widgets.text import counted

Control = Literal["like", "dislike", "reference", "found", "stack"]

RADIUS = 8
BUTTON = 28
BADGE = 20
PADDING = 6
ICONS: dict[Control, str] = {
    "like": "thumbs-up",
    "dislike": "thumbs-down",
    "reference": "target",
    "found": "check-circle",
}
HINTS: dict[Control, str] = {
    "like": "More like this  (L)",
    "dislike": "Less like this  (D)",
    "reference": "Use as reference  (R)",
    "found": "This is it: save as a label for training  (F)",
    "stack": "Open or close this stack  (S)",
}


@dataclass(frozen=True)
class Card:
    box: QRect
    picture: Picture | None
    mark: Control | None = None
    stacked: int = 0  # near-duplicates or other views under it
    is_stack_open: bool = False
    product: Product | None = None
    stars: int = 0
    note: str = ""
    is_result: bool = False
    is_found: bool = False  # The user has said that the search was after it.

    def describe(self) -> list[str]:
        product = self.product
        words = (product.title, price_of(product), warning_of(product)) if product else ()
        return list(filter(None, (*words, *self._describe_picture(), self.note[:200])))

    def _describe_picture(self) -> tuple[str, ...]:
        if not (picture := self.picture):
            return ()
        under = "other view" if self.product else "near-duplicate"
        pages = picture.facts.pages
        return (
            picture.path.name,
            f"{picture.facts.width:,} × {picture.facts.height:,}",
            f"Page {picture.key.page + 1} of {pages}" if pages > 1 else "",
            counted(self.stacked, under) if self.stacked else "",
            counted(len(picture.copies), "other copy", "other copies") if picture.copies else "",
            "Offline" if picture.offline else "",
            f"{self.mark}d".capitalize() if self.mark else "",
            "This is it" if self.is_found else "",
            counted(self.stars, "star") if self.stars else "",
        )

    def control_at(self, point: QPoint) -> Control | None:
        if not self.picture:
            return None
        if self.stacked and self._badges()[0][0].contains(point):
            return "stack"
        return next((name for name, box in self.buttons().items() if box.contains(point)), None)

    def paint(
        self,
        painter: QPainter,
        image: QImage | None,
        *,
        ring: str | None,
        hovered: QPoint | None,
        caption_lines: int,
    ) -> None:
        fill(painter, self.box, "tile", RADIUS)
        if image and self.picture:
            self._paint_picture(painter, image, self.picture)
        elif self.product and not self.picture:
            draw_icon(painter, self.box, "image", "faint", 32)
        outline(painter, self.box, "hairline", RADIUS)
        if ring:
            outline(painter, inset(self.box, -4), ring, RADIUS + 4, 2.5)
        self._paint_badges(painter)
        self._paint_buttons(painter, hovered)
        if caption_lines:
            paint_caption(painter, self.box, caption_lines, self.picture, self.product)

    def _paint_picture(self, painter: QPainter, image: QImage, picture: Picture) -> None:
        draw_mounted(painter, self.box, image, picture.facts, RADIUS)
        if self.mark == "dislike":
            veil = theme.colour("tile")
            veil.setAlphaF(0.75)
            fill(painter, self.box, veil, RADIUS)

    def _paint_badges(self, painter: QPainter) -> None:
        for box, icon, text in self._badges():
            is_lit = icon == "stack" and self.is_stack_open
            fill(painter, box, "accent" if is_lit else "scrim", 6)
            draw_icon(painter, QRect(box.x() + 1, box.y(), BADGE, BADGE), icon, "on_accent", 13)
            draw_text(painter, box.adjusted(BADGE, 0, 0, 0), text, "on_accent", _badge_font())

    def _paint_buttons(self, painter: QPainter, hovered: QPoint | None) -> None:
        buttons = self.buttons()
        lit: dict[Control, str] = {}
        if self.mark:
            lit[self.mark] = "accent" if self.mark == "like" or hovered else "scrim"
        if self.is_found:
            lit["found"] = "good"
        if hovered and self.picture:
            first, *_, last = buttons.values()
            fill(painter, inset(first.united(last), -2), "scrim", 9)
        else:
            buttons = dict(zip(lit, buttons.values(), strict=False))
        for name, box in buttons.items():
            if name in lit:
                fill(painter, box, lit[name], 7)
                draw_icon(painter, box, f"{ICONS[name]}-fill", "on_accent")
            elif hovered:
                if box.contains(hovered):
                    fill(painter, box, "scrim_hover", 7)
                draw_icon(painter, QRectF(box), ICONS[name], "on_accent")

    def buttons(self) -> dict[Control, QRect]:
        names = [name for name in ICONS if name != "found" or self.is_result]
        side = min(BUTTON, (self.box.width() - 8) // len(names))
        left = self.box.left() + min(PADDING + 2, (self.box.width() - side * len(names)) // 2)
        top = self.box.bottom() - side - PADDING - 1
        return {name: QRect(left + at * side, top, side, side) for at, name in enumerate(names)}

    def _badges(self) -> list[tuple[QRect, str, str]]:
        possible: list[tuple[object, str, str]] = [
            (self.stacked, "stack", str(self.stacked + 1)),
            (self.stars, "star-fill", str(self.stars)),
            (self.note, "note", ""),
        ]
        if picture := self.picture:
            pages = picture.facts.pages
            possible += [
                (pages > 1, "file-text", f"{picture.key.page + 1}/{pages}"),
                (picture.copies, "copy", str(len(picture.copies) + 1)),
                (picture.offline, "cloud-slash", ""),
            ]
        badges: list[tuple[QRect, str, str]] = []
        x, y = self.box.left() + PADDING, self.box.top() + PADDING
        for icon, text in (each[1:] for each in possible if each[0]):
            width = BADGE + (QFontMetrics(_badge_font()).horizontalAdvance(text) + 6 if text else 2)
            if badges and x + width > self.box.right() - PADDING:
                x, y = self.box.left() + PADDING, y + BADGE + 4
            badges.append((QRect(x, y, width, BADGE), icon, text))
            x += width + 4
        return badges


def _badge_font() -> QFont:
    return theme.font(11, QFont.Weight.DemiBold)
