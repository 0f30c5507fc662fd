"""The large preview, which covers the window and moves through the grid's pictures."""

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QWidget

from desktop_cir.library.pictures import Picture
from desktop_cir.ui.panes import captions, details
from desktop_cir.ui.picture_actions import PictureActions
from desktop_cir.ui.state.images import PREVIEW_SIDES
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets import theme
from desktop_cir.ui.widgets.actions import pop_up
from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.layouts import STRETCH, column, row
from desktop_cir.ui.widgets.painting import CENTRE, LEFT, draw_text, fitted, painting
from desktop_cir.ui.widgets.stars import Stars
from desktop_cir.ui.widgets.text import file_size

BAR = 56
MAX_ENLARGEMENT = 3
LOOK_AHEAD = 20
STEPS: dict[int, int] = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Up: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Down: 1,
}


class Lightbox(QWidget):
    closed = Signal()

    def __init__(self, library: OpenLibrary, actions: PictureActions, over: QWidget) -> None:
        super().__init__(over)
        self._library, self._sheet, self._over = library, library.sheet, over
        self._zoomed_at: QPointF | None = None  # the pointer, which pans the enlarged picture

        def own(text: str, icon: str, step: int | None) -> Button:
            run = self.toggle if step is None else lambda: self._step(step)
            return Button(text, run, icon=icon, look="on picture", icon_only=True, height=34)

        self._like, self._dislike, self._found, *others = (
            Button.for_action(action, icon, "on picture", 34)
            for action, icon in (
                (actions.like, "thumbs-up"),
                (actions.dislike, "thumbs-down"),
                (actions.found, "check-circle"),
                (actions.as_reference, "target"),
                (actions.curation.tag, "tag"),
                (actions.curation.collect, "bookmark-simple"),
                (actions.reveal, "folder-open"),
                (actions.open, "arrow-square-out"),
            )
        )
        self.stars = Stars("on_backdrop", pitch=22)
        self.stars.chosen.connect(actions.curation.rate)
        top = row(
            STRETCH,
            self.stars,
            12,
            self._like,
            self._dislike,
            self._found,
            *others,
            12,
            own("Close", "x", None),
            gap=2,
        )
        sides = row(own("Previous", "caret-left", -1), STRETCH, own("Next", "caret-right", 1))
        self.setLayout(column(top, STRETCH, sides, STRETCH, margins=(12, 11, 12, 24)))
        self.setAccessibleName("Large preview")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # Spares the panes under it.
        self.setMouseTracking(True)
        self.addActions(actions.all)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(
            lambda at: pop_up(self, self.mapToGlobal(at), actions.context_menu())
        )
        self.hide()
        over.installEventFilter(self)
        self._sheet.changed.connect(self._follow)
        library.search.changed.connect(self._follow)
        library.labelling.changed.connect(self._follow)
        library.images.arrived.connect(self.update)

    @property
    def picture(self) -> Picture | None:
        lead = self._sheet.lead
        return None if lead is None else self._sheet.picture(lead)

    def dismiss(self) -> None:
        if self.isVisible():
            self.hide()
            self.closed.emit()

    def toggle(self) -> None:
        if self.isVisible():
            self.dismiss()
        elif (lead := self._sheet.lead) is not None:
            self._zoomed_at = None
            self.setGeometry(self._over.rect())
            self.show()
            self.raise_()
            self.setFocus()
            self._sheet.select(lead)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self._over.rect())
        return False

    def focusNextPrevChild(self, _forwards: bool) -> bool:
        return True  # What Tab would reach is covered, and every button here has a key.

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in STEPS:
            self._step(STEPS[event.key()])
        elif event.key() == Qt.Key.Key_Z:
            self._toggle_zoom(QRectF(self.rect()).center())
        elif event.key() == Qt.Key.Key_Escape:
            self.toggle()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        picture = self.picture if event.button() == Qt.MouseButton.LeftButton else None
        if picture and self.placing(picture)[0].contains(event.position()):
            self._toggle_zoom(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._zoomed_at is not None:
            self._zoomed_at = event.position()
            self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        with painting(self) as painter:
            painter.fillRect(self.rect(), theme.colour("backdrop"))
            lead = self._sheet.lead
            product = None if lead is None else self._sheet.product(lead)
            title = captions.title_of(self.picture, product)
            if not (picture := self.picture):
                words = f"“{title}” has no picture." if product else ""
                draw_text(painter, self.rect(), words, "on_backdrop", theme.font(13), CENTRE)
                return
            box, side = self.placing(picture)
            if image := self._library.images.best(picture.key, side):
                painter.drawImage(box, image)
            painter.fillRect(0, 0, self.width(), BAR, theme.colour("backdrop"))
            line = QRectF(20, 10, self.stars.x() - 32, 20)
            name, middle = theme.font(13, QFont.Weight.DemiBold), Qt.TextElideMode.ElideMiddle
            draw_text(painter, line, title, "on_accent", name, LEFT, middle)
            caption = self._caption(picture, side)
            draw_text(painter, line.translated(0, 18), caption, "on_backdrop", theme.font(12))
        following = self._sheet.current + 1
        if following < len(self._sheet) and (next_picture := self._sheet.picture(following)):
            # Asked for last, so it loads only once the picture on screen has.
            self._library.images.best(next_picture.key, self.placing(next_picture)[1])

    def placing(self, picture: Picture) -> tuple[QRectF, float]:
        """Where the picture goes, and its longer side in the screen's pixels."""
        size = QSize(picture.facts.width, picture.facts.height)
        space = QRectF(self.rect()).adjusted(BAR, BAR + 4, -BAR, -24)
        if picture.facts.format not in ("svg", "pdf", "ai"):
            largest = QRectF(0, 0, size.width() * MAX_ENLARGEMENT, size.height() * MAX_ENLARGEMENT)
            largest.moveCenter(space.center())
            space = space.intersected(largest)
        box = fitted(size, space)
        if self._zoomed_at is not None:
            actual = (
                min(max(size.width(), size.height()), PREVIEW_SIDES[-1]) / self.devicePixelRatioF()
            )
            box.setSize(box.size() * max(2, actual / max(box.width(), box.height())))
            box.moveTo(
                _panned(box.width(), self.width(), self._zoomed_at.x()),
                BAR + _panned(box.height(), self.height() - BAR, self._zoomed_at.y() - BAR),
            )
        return box, max(box.width(), box.height()) * self.devicePixelRatioF()

    def _caption(self, picture: Picture, side: float) -> str:
        pages, listing = picture.facts.pages, self._library.listing
        number, product = self._sheet.current + 1, self._sheet.product(self._sheet.current)
        parts = (
            f"Result {number:,}" if listing.is_search else f"{number:,} of {len(self._sheet):,}",
            f"page {picture.key.page + 1} of {pages}" if pages > 1 else "",
            *((captions.price_of(product), captions.warning_of(product)) if product else ()),
            details.dimensions(picture),
            file_size(picture.size),
            "offline, so this is its thumbnail" if picture.offline else "",
            str(self._library.images.problem(picture.key, side) or ""),
        )
        return "  ·  ".join(filter(None, parts))

    def _toggle_zoom(self, point: QPointF) -> None:
        self._zoomed_at = point if self._zoomed_at is None else None
        self.update()

    def _step(self, by: int) -> None:
        self._sheet.select(self._sheet.current + by)
        if self._sheet.current + LOOK_AHEAD > len(self._sheet):
            self._library.listing.show_more()

    def _follow(self) -> None:
        if not self.isVisible():
            return
        if (lead := self._sheet.lead) is None:
            self.toggle()
            return
        self.stars.show_stars(self._sheet.stars(lead))
        if picture := self.picture:
            marks = self._library.search.marks
            self._like.set_lit(picture.key in marks.liked)
            self._dislike.set_lit(picture.key in marks.disliked)
            self._found.set_lit(self._library.labelling.is_found(picture.key))
        self._found.setVisible(self._library.listing.is_search)
        self.update()


def _panned(length: float, space: float, pointer: float) -> float:
    share = 0.5 if length <= space else min(max(pointer / space, 0), 1)
    return (space - length) * share
