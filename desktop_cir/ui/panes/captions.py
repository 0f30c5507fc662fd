"""The words under a card, and how a product is put in words."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter

from desktop_cir.library.pictures import Picture
from desktop_cir.library.products import Product
from desktop_cir.ui.widgets import theme
from desktop_cir.ui.widgets.painting import CENTRE, LEFT, RIGHT, draw_text

LINE = 17
MIDDLE = Qt.TextElideMode.ElideMiddle


def title_of(picture: Picture | None, product: Product | None) -> str:
    return (product.title if product else "") or (
        picture.path.name if picture else product.handle if product else ""
    )


def price_of(product: Product) -> str:
    return "" if product.price is None else f"{product.price:,.2f}"


def warning_of(product: Product) -> str:
    return "Discontinued" if product.discontinued else "Sold out" * (product.in_stock is False)


def paint_caption(
    painter: QPainter, card: QRect, lines: int, picture: Picture | None, product: Product | None
) -> None:
    first = QRect(card.left() + 2, card.bottom() + 7, card.width() - 4, LINE)
    title, font = title_of(picture, product), theme.font(12)
    if lines == 1:
        draw_text(painter, first, title, "muted", font, CENTRE, MIDDLE)
    elif not product:
        draw_text(painter, first, title, "muted", font, LEFT, MIDDLE)
    else:
        second, warning = first.translated(0, LINE), warning_of(product)
        draw_text(painter, first, title, "text", theme.font(12, QFont.Weight.Medium))
        draw_text(painter, second, warning, "warning", theme.font(11), RIGHT)
        second.adjust(0, 0, -QFontMetrics(theme.font(11)).horizontalAdvance(warning) - 4, 0)
        draw_text(painter, second, price_of(product) or product.sku, "muted", font)
