"""The strip under the grid in which marked pictures stay."""

from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from desktop_cir.api import Library
from desktop_cir.library.content import PictureKey
from desktop_cir.library.pictures import Picture
from desktop_cir.search.request import Round, Source
from desktop_cir.ui import desktop
from desktop_cir.ui.panes.dragging import drag_out
from desktop_cir.ui.panes.thumb import Thumb, as_key
from desktop_cir.ui.panes.trail import describe
from desktop_cir.ui.state.messages import Offer
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets.actions import SEPARATOR, pop_up
from desktop_cir.ui.widgets.buttons import Button, Icon
from desktop_cir.ui.widgets.layouts import Strip, row
from desktop_cir.ui.widgets.text import Label

SIDE = 48


class Tray(QFrame):
    def __init__(self, library: OpenLibrary) -> None:
        super().__init__()
        self._library, self._search = library, library.search
        self._shown: tuple[tuple[Source, ...], ...] = ()
        self._pictures: dict[PictureKey, Picture] = {}
        self.thumbs: list[Thumb] = []
        self._strip, self._title = Strip(SIDE, gap=6), Label(look="small")
        self._copy = Button("Copy", self._copy_liked, icon="copy", height=26)
        self._copy.setToolTip("Copy the liked pictures")
        self._forget = Button("Clear", self._forget_marks, icon="x", height=26)
        self._forget.setToolTip("Take back every like and dislike")
        self.setObjectName("tray")
        self.setAccessibleName("Marked pictures")
        self._icon = Icon("thumbs-up-fill")
        buttons = row(self._copy, self._forget, gap=0)
        self.setLayout(
            row(self._icon, self._title, 6, self._strip, buttons, gap=6, margins=(20, 8, 12, 8))
        )
        self._search.changed.connect(self._follow)
        self.hide()

    def _follow(self) -> None:
        liked, disliked = self._search.marks.liked, self._search.marks.disliked
        self.setVisible(bool(liked or disliked))
        self._title.setText(describe(Round(like=liked, dislike=disliked)))
        self._icon.change(*("thumbs-up-fill", "accent_text") if liked else ("thumbs-down", "muted"))
        self._copy.setVisible(bool(liked))
        if (liked, disliked) == self._shown:
            return
        self._shown = liked, disliked
        self.thumbs = [self._thumb(as_key(each), each in disliked) for each in liked + disliked]
        latest_like = self.thumbs[len(liked) - 1] if liked else None
        self._strip.show_widgets(list[QWidget](self.thumbs), latest_like)
        self._library.store.run(_find_all, liked, then=self._take, topic="liked")

    def _take(self, pictures: list[Picture]) -> None:
        self._pictures = {picture.key: picture for picture in pictures}

    def _thumb(self, key: PictureKey, is_disliked: bool) -> Thumb:
        thumb = Thumb(
            self._library.images,
            key,
            SIDE,
            "A disliked picture" if is_disliked else "A liked picture",
            clicked=lambda: self._show_menu(thumb),
            remove=partial(self._search.add, Round(unmark=(key,))),
            is_disliked=is_disliked,
        )
        thumb.dragged.connect(lambda: drag_out(self, self._library, self._found(key)))
        return thumb

    def _found(self, key: PictureKey) -> list[Picture]:
        return [self._pictures[key]] if key in self._pictures else []

    def _show_menu(self, thumb: Thumb) -> None:
        offers = [
            Offer("Use as reference", partial(self._search.show_pictures, [thumb.key])),
            Offer("Take back the mark", partial(self._search.add, Round(unmark=(thumb.key,)))),
            SEPARATOR,
        ]
        for picture in self._found(thumb.key):
            offers += [
                Offer("Open", partial(desktop.open_file, self._library, picture.path)),
                Offer(desktop.REVEAL, partial(desktop.reveal, self._library, picture.path)),
            ]
        pop_up(self, thumb.mapToGlobal(thumb.rect().topRight()), offers)

    def _copy_liked(self) -> None:
        desktop.copy(self._library, list(self._pictures.values()))

    def _forget_marks(self) -> None:
        marks = self._search.marks
        self._search.add(Round(unmark=marks.liked + marks.disliked))


def _find_all(library: Library, sources: tuple[Source, ...]) -> list[Picture]:
    return list(filter(None, map(library.find, sources)))
