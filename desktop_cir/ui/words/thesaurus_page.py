"""The library's words, what each looks like, and which others look like it."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from desktop_cir.progress import Progress
from desktop_cir.search.request import Request, Round
from desktop_cir.ui.sheets.controls import text_field
from desktop_cir.ui.sheets.row_painters import Lines
from desktop_cir.ui.sheets.rows import Row, RowList
from desktop_cir.ui.state.messages import Offer
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.state.word_jobs import PICTURES, Illustrated
from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.layouts import STRETCH, column, panel, refill, row
from desktop_cir.ui.widgets.page import MARGIN, Page, scrolling
from desktop_cir.ui.widgets.placard import Wording
from desktop_cir.ui.widgets.text import Label, Line, counted
from desktop_cir.ui.words.picture_row import PictureRow
from desktop_cir.words import Word

ABOUT = "What your own words look like, learned from catalogues, tags and keywords."
NO_WORDS = Wording(
    "book-open",
    "No words learned yet",
    "Give several pictures the same tag, or import a catalogue. Search then learns what those "
    "words look like, and also finds the pictures that nobody described.",
)
ALONE = "No other word in the library looks like this one."
LARGE_PICTURES = 5


class ThesaurusPage(Page):
    def __init__(self, library: OpenLibrary) -> None:
        super().__init__("Thesaurus", ABOUT)
        self._library, self._thesaurus = library, library.thesaurus
        self._words: list[Word] | None = None
        self._entry: list[Illustrated] = []
        self.list, self._sections = RowList("Words"), column(gap=12)
        Lines(self.list, 30)
        self.list.setFixedWidth(216)
        self.find_word = text_field("Find a word", placeholder="Find a word")
        self.find_word.setFixedSize(190, 30)
        self._detail = scrolling(column(self._sections, STRETCH, margins=(0, 0, MARGIN - 12, 20)))
        self._detail.setAccessibleName("The word and its look-alikes")
        body = panel(row(self.list, self._detail, gap=16, margins=(MARGIN - 9, 2, 0, 0)))
        self.lay_out(body, self.find_word)
        self._retry = Offer("Retry", self._thesaurus.refresh)
        self._clear = Offer("Show all words", self.find_word.clear)
        self.find_word.textChanged.connect(self._list_words)
        self.find_word.returnPressed.connect(self.list.setFocus)
        self.list.moved.connect(self._look_up)
        self.list.confirmed.connect(self._search)
        self._thesaurus.changed.connect(self._follow)

    def showEvent(self, _: QShowEvent) -> None:
        self._thesaurus.refresh()
        self.setFocus()
        self._list_words()

    def _follow(self) -> None:
        if self.isVisible() and self._thesaurus.words is not self._words:
            self._list_words()
        if (entry := self._thesaurus.entry) != self._entry:
            self._entry = entry
            refill(self._sections, self._illustrate(*entry) if entry else [])
            self._detail.verticalScrollBar().setValue(0)

    def _list_words(self) -> None:
        self._words, typed = self._thesaurus.words, self.find_word.text().strip().casefold()
        rows = [_row(word) for word in self._words or () if typed in word.text.casefold()]
        self.list.show_rows(rows)
        self.find_word.setVisible(bool(self._words))
        self.explain(None if rows else self._why_none())
        self._look_up()
        if rows and self.hasFocus():
            self.list.setFocus()

    def _why_none(self) -> Wording:
        if self._words is None:
            return Wording("book-open", "Reading the words", progress=Progress("prepare", ""))
        if problem := self._thesaurus.problem:
            return Wording("warning", "The words cannot be read", str(problem), (self._retry,))
        text = "Only words that show plainly in several pictures are listed."
        unknown = Wording("magnifying-glass", "No such word", text, (self._clear,))
        return unknown if self._words else NO_WORDS

    def _look_up(self) -> None:
        if current := self.list.current:
            self._thesaurus.look_up(current.key)

    def _go_to(self, text: str) -> None:
        self.find_word.clear()
        self.list.go_to(text)
        self.list.setFocus()

    def _search(self) -> None:
        if current := self.list.current:
            self._library.search.restart(Request((Round(text=current.key),)))

    def _illustrate(self, first: Illustrated, *alikes: Illustrated) -> list[QWidget]:
        search = Button("Search for it", self._search, icon="magnifying-glass", look="plain")
        basis = Label(f"Learned from {counted(first.word.pictures, 'picture')}", "muted")
        title = row(Line(first.word.text, "sheet"), 2, basis, STRETCH, search)
        between = Label("Words that look like it", "heading") if alikes else Label(ALONE, "muted")
        between.setContentsMargins(0, 10, 0, 0)
        sections = [panel(column(title, self._pictures(first, LARGE_PICTURES), gap=10)), between]
        for each in alikes:
            word = each.word.text
            name = Button(word[:60], partial(self._go_to, word), look="link", height=24)
            heading = row(name, Label(counted(each.word.pictures, "picture"), "small"), STRETCH)
            heading.setSpacing(0)
            sections.append(panel(column(heading, self._pictures(each, PICTURES), gap=4)))
        return list(sections)

    def _pictures(self, shown: Illustrated, across: int) -> PictureRow:
        name = f"Pictures that show “{shown.word.text}”"
        return PictureRow(self._library.images, name, shown.pictures, across)


def _row(word: Word) -> Row:
    icon = "tag" if word.is_tag else "text-aa"
    return Row(word.text, word.text, note=f"{word.pictures:,}", icon=icon)
