"""Suggested tags, a screenful at a time: untick what is wrong, and accept the rest."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent

from desktop_cir.progress import Progress
from desktop_cir.ui.sheets.row_painters import Lines
from desktop_cir.ui.sheets.rows import Row, RowList
from desktop_cir.ui.state.messages import Offer
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.layouts import column, panel, row
from desktop_cir.ui.widgets.page import MARGIN, Page
from desktop_cir.ui.widgets.placard import Wording
from desktop_cir.ui.widgets.text import Line, counted
from desktop_cir.ui.words.tick_grid import ACROSS, DOWN, PADDING, TickGrid

ABOUT = "Untagged pictures that look like the ones you have described."
HOW = "Click or press Space to untick a wrong one. Return tags the rest."


class SuggestedTagsPage(Page):
    def __init__(self, library: OpenLibrary) -> None:
        super().__init__("Suggested tags", ABOUT)
        self._suggestions = library.tag_suggestions
        self.tags, self.grid = RowList("Tags"), TickGrid(library.images)
        Lines(self.tags, 30)
        self.tags.setFixedWidth(216)
        self._question, self._how = (
            Line(look="sheet"),
            Line(HOW, "small", Qt.TextElideMode.ElideRight),
        )
        self._accept = Button("", self._accept_ticked, look="primary")
        reject = Button("None of these", self._reject_all, look="plain")
        title = row(column(self._question, self._how, gap=2), reject, self._accept)
        title.setContentsMargins(PADDING, 0, MARGIN, 0)
        title.setStretch(0, 1)
        detail = column(title, self.grid)
        body = panel(row(self.tags, detail, gap=16 - PADDING, margins=(MARGIN - 9, 2, 0, 8)))
        self.lay_out(body)
        self._again = Offer("Look again", self._suggestions.fetch)
        self.tags.moved.connect(self._show_tag)
        self.tags.confirmed.connect(self.grid.setFocus)
        self.grid.picked.connect(self._show_tag)
        self.grid.confirmed.connect(self._accept_ticked)
        self._suggestions.changed.connect(self._follow)

    def showEvent(self, _: QShowEvent) -> None:
        self.setFocus()
        self._suggestions.fetch()

    def _follow(self) -> None:
        if not self.isVisible():
            return
        groups = self._suggestions.by_tag()
        self.tags.show_rows(
            [Row(tag, tag, note=f"{len(keys):,}", icon="tag") for tag, keys in groups.items()]
        )
        has_tags = bool(groups) and not self._suggestions.is_loading
        if not has_tags:
            self.setFocus()
        self.explain(None if has_tags else self._why_none())
        self._show_tag()
        if has_tags and self.hasFocus():
            self.grid.setFocus()

    def _why_none(self) -> Wording:
        if self._suggestions.is_loading:
            return Wording("sparkle", "Looking at the pictures", progress=Progress("prepare", ""))
        if problem := self._suggestions.problem:
            return Wording("warning", "No tags can be suggested", str(problem), (self._again,))
        text = (
            "Give several pictures the same tag, and untagged ones that look like them "
            "are offered here."
        )
        return Wording("sparkle", "No suggestions now", text, (self._again,))

    def _show_tag(self) -> None:
        tag = self.tags.current.key if self.tags.current else ""
        self.grid.show_pictures(self._suggestions.by_tag().get(tag, [])[: ACROSS * DOWN])
        ticked = len(self.grid.keys) - len(self.grid.unticked)
        self._question.setText(f"{'Is this' if len(self.grid.keys) == 1 else 'Are these'} “{tag}”?")
        self._accept.relabel(f"Tag {counted(ticked, 'picture')}")
        self._accept.setEnabled(ticked > 0)

    def _accept_ticked(self) -> None:
        if self.tags.current:
            right = [key for key in self.grid.keys if key not in self.grid.unticked]
            self._suggestions.answer(self.tags.current.key, right, list(self.grid.unticked))

    def _reject_all(self) -> None:
        if self.tags.current:
            self._suggestions.answer(self.tags.current.key, [], self.grid.keys)
