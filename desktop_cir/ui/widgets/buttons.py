"""The window's button, and an icon that stands alone."""

from collections.abc import Callable
from typing import Literal, Self

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QAction, QFont, QFontMetrics, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from desktop_cir.ui.widgets import theme
from desktop_cir.ui.widgets.keys import has_keyboard
from desktop_cir.ui.widgets.painting import (
    CENTRE,
    draw_icon,
    draw_text,
    fill,
    inset,
    outline,
    painting,
)
from desktop_cir.ui.widgets.pressable import Pressable
from desktop_cir.ui.widgets.text import menu_text, readable, tooltip

Look = Literal["quiet", "link", "plain", "primary", "on picture"]
INK = {
    "quiet": "muted",
    "link": "accent_text",
    "plain": "text",
    "primary": "on_accent",
    "on picture": "on_accent",
}
RADIUS = 7


class Button(Pressable):
    """With `icon_only`, the text becomes the tooltip and the accessible name."""

    def __init__(
        self,
        text: str,
        clicked: Callable[[], object] | None = None,
        *,
        icon: str = "",
        look: Look = "quiet",
        icon_only: bool = False,
        height: int = 30,
    ) -> None:
        super().__init__(clicked)
        self._look, self._icon_only, self._height = look, icon_only, height
        self._font = theme.font(13 if height >= 30 else 12, QFont.Weight.Medium)
        self._icon_size = 18 if height >= 30 else 15
        self._padding = height * 2 // 5
        self._is_lit = False
        self.relabel(text, icon)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    @classmethod
    def for_action(cls, action: QAction, icon: str, look: Look = "quiet", height: int = 30) -> Self:
        name = action.iconText()
        button = cls(name, action.trigger, icon=icon, look=look, icon_only=True, height=height)
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        button.setToolTip(tooltip(f"{name}  ({keys})" if keys else name))
        button.setEnabled(action.isEnabled())
        action.enabledChanged.connect(button.setEnabled)
        return button

    def relabel(self, text: str, icon: str = "") -> None:
        self._label, self._icon = readable(text), icon
        self.setText(menu_text(text))
        self.setAccessibleName(self._label)
        if self._icon_only:
            self.setToolTip(tooltip(text))
        self.updateGeometry()
        self.update()

    def set_icon_only(self, icon_only: bool) -> None:
        self._icon_only = icon_only
        self.updateGeometry()
        self.update()

    def set_lit(self, lit: bool) -> None:
        self._is_lit = lit
        self.update()

    def sizeHint(self) -> QSize:
        if self._icon_only:
            return QSize(self._height, self._height)
        text = QFontMetrics(self._font).horizontalAdvance(self._label)
        icon = self._icon_size + 6 if self._icon else 0
        return QSize(text + icon + 2 * self._padding, self._height)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, _: QPaintEvent) -> None:
        ink = INK[self._look] if self.isEnabled() else "faint"
        if self._look == "quiet" and self.isEnabled() and self.underMouse():
            ink = "text"
        icon = self._icon
        if self._is_lit:
            ink, icon = ink if self._look == "on picture" else "accent_text", f"{icon}-fill"
        with painting(self) as painter:
            self._paint_ground(painter)
            if self._icon_only:
                draw_icon(painter, self.rect(), icon, ink, self._icon_size)
                return
            box = QRectF(self.rect()).adjusted(self._padding, 0, -self._padding, 0)
            if icon:
                icon_box = QRectF(box.x() - 1, 0, self._icon_size, box.height())
                draw_icon(painter, icon_box, icon, ink, self._icon_size)
                box.setLeft(box.x() + self._icon_size + 6)
            draw_text(painter, box, self._label, ink, self._font, CENTRE)

    def _paint_ground(self, painter: QPainter) -> None:
        box, is_hot = self.rect(), self.underMouse() and self.isEnabled()
        if self._look == "primary" and self.isEnabled():
            fill(painter, box, "accent_hover" if is_hot else "accent", RADIUS)
        elif self._look == "on picture":
            if is_hot or self._is_lit:
                fill(painter, box, "accent" if self._is_lit else "scrim_hover", RADIUS)
        elif self._look in ("plain", "primary"):
            fill(painter, box, "raised", RADIUS)
            outline(painter, box, "outline", RADIUS)
        if is_hot and self._look not in ("primary", "on picture"):
            fill(painter, box, "pressed" if self.isDown() else "hover", RADIUS)
        if has_keyboard(self):
            outline(painter, box, "accent", RADIUS, 2)
            if self._look == "primary":
                outline(painter, inset(box, 2), "on_accent", RADIUS - 2, 1.5)


class Icon(QWidget):
    def __init__(self, name: str, ink: str = "muted", size: int = 16) -> None:
        super().__init__()
        self._name, self._ink = name, ink
        self.setFixedSize(size, size)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def change(self, name: str, ink: str) -> None:
        self._name, self._ink = name, ink
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        with painting(self) as painter:
            draw_icon(painter, self.rect(), self._name, self._ink, self.width())
