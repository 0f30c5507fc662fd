"""The library's own words that look like the search's, offered under it."""

from functools import partial

from PySide6.QtWidgets import QWidget

from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets.layouts import Strip, row
from desktop_cir.ui.widgets.suggestion import HEIGHT, Suggestion
from desktop_cir.ui.widgets.text import Label


class LookAlikes(QWidget):
    def __init__(self, library: OpenLibrary) -> None:
        super().__init__()
        self._listing, self._search = library.listing, library.search
        self._strip = Strip(HEIGHT, gap=6)
        self.words: tuple[str, ...] = ()
        self.setAccessibleName("Words that look alike")
        self.setLayout(row(Label("Looks like", "small"), self._strip, gap=10, margins=(5, 0, 0, 2)))
        self.hide()
        self._listing.changed.connect(self._follow)

    def _follow(self) -> None:
        if (words := self._listing.reply.suggestions) != self.words:
            self.words = words
            self._strip.show_widgets([self._offer(word) for word in words])
            self.setVisible(bool(words))

    def _offer(self, word: str) -> QWidget:
        return Suggestion(word, f"Add “{word}” to the search", partial(self._search.say, word))
