"""Everything above the grid: the reference, the field, the chips and the trail."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QSlider, QWidget

from desktop_cir.search.marks import Shown
from desktop_cir.search.request import Round
from desktop_cir.ui.panes.chips import HEIGHT as CHIP_HEIGHT
from desktop_cir.ui.panes.chips import Chips
from desktop_cir.ui.panes.field import HEIGHT as FIELD_HEIGHT
from desktop_cir.ui.panes.field import Field
from desktop_cir.ui.panes.look_alikes import LookAlikes
from desktop_cir.ui.panes.thumb import Thumb, as_key
from desktop_cir.ui.panes.trail import Trail
from desktop_cir.ui.panes.view_tools import ViewActions, ViewTools
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.layouts import STRETCH, Strip, column, panel, row
from desktop_cir.ui.widgets.text import Label, Line, counted

REFERENCE_SIDE = FIELD_HEIGHT + 8 + CHIP_HEIGHT
EXAMPLE_SIDE = (REFERENCE_SIDE - 4) // 2
MAX_EXAMPLE_COLUMNS = 3
CLOSENESS_STEPS = 20
MAX_TITLE_WIDTH = 240


class SearchActions(NamedTuple):
    new: QAction
    undo: QAction
    redo: QAction
    choose_picture: QAction
    view: ViewActions


class Header(QWidget):
    reference_wanted = Signal()
    picture_added = Signal()

    def __init__(self, library: OpenLibrary, actions: SearchActions) -> None:
        super().__init__()
        self._library, self._search = library, library.search
        self._references: tuple[Shown, ...] = ()
        self._is_typed = False
        self._pictures = Strip(REFERENCE_SIDE, gap=4)
        self.field = Field(library, actions.choose_picture)
        self.chips, self.trail = Chips(library), Trail(library.search)
        self.tools = ViewTools(library, actions.view)
        self.chips.filters_wanted.connect(actions.view.filters.trigger)
        self.closeness = self._closeness_slider()
        explore, stay = Label("Explore", "small"), Label("Stay close", "small")
        self._closeness_row = panel(row(explore, self.closeness, stay))
        self._title, self._count = Line(look="heading"), Label(look="muted")
        self._title_row = panel(row(self._title, self._count, margins=(2, 0, 4, 0)))
        self._title_row.setFixedHeight(CHIP_HEIGHT)
        self._title.setMaximumWidth(MAX_TITLE_WIDTH)
        self._scope = Button("", self._leave_scope, icon="x-circle", look="link", height=26)
        self._scope.setToolTip("Search the whole library instead")
        self.update_results = Button(
            "Update", library.listing.refresh, icon="arrows-clockwise", look="link", height=26
        )
        self.update_results.setToolTip("Search again, with the pictures that have arrived since")

        buttons = row(
            Button.for_action(actions.undo, "arrow-u-up-left"),
            Button.for_action(actions.redo, "arrow-u-up-right"),
            Button.for_action(actions.new, "note-pencil"),
            gap=2,
        )
        middle = row(self._title_row, self.chips, self.tools)
        middle.setStretch(1, 1)
        for each in (self._title_row, self.chips, self.tools):
            middle.setAlignment(each, Qt.AlignmentFlag.AlignTop)
        top = row(self._pictures, column(row(self.field, buttons), middle, STRETCH), gap=12)
        top.setAlignment(self._pictures, Qt.AlignmentFlag.AlignTop)
        top.setStretch(1, 1)
        links = row(self.update_results, self._scope, gap=0)
        bottom = row(self.trail, links, self._closeness_row, gap=20)
        bottom.setStretch(0, 1)
        self._trail_row = panel(bottom)
        self.look_alikes = LookAlikes(library)
        rows = column(top, self._trail_row, self.look_alikes, gap=10, margins=(20, 14, 20, 6))
        self.setLayout(rows)
        for signal in (self._search.changed, library.listing.changed):
            signal.connect(self._follow)
        self._follow()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._fit_tools()

    def _fit_tools(self) -> None:
        pictures = self._pictures.width() if self._references else 0
        self.tools.fit(self.width() - pictures - 40)

    def _closeness_slider(self) -> QSlider:
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setObjectName("closeness")
        slider.setAccessibleName("From exploring to staying close to the picture")
        slider.setRange(0, CLOSENESS_STEPS)
        slider.setPageStep(CLOSENESS_STEPS // 4)
        slider.setFixedWidth(80)
        slider.setTracking(False)  # One drag is one step to undo.
        slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        slider.valueChanged.connect(self._set_closeness)
        return slider

    def _set_closeness(self, steps: int) -> None:
        if steps != round(self._search.marks.closeness * CLOSENESS_STEPS):
            self._search.add(Round(closeness=steps / CLOSENESS_STEPS))

    def _leave_scope(self) -> None:
        self._search.set_scope(None)

    def _follow(self) -> None:
        search, scope = self._search, self._search.view.scope
        has_rounds = bool(search.history.trail)
        typed = self._library.listing.typed_reference
        self._show_references((Shown(typed),) if typed else search.marks.references, bool(typed))
        self._fit_tools()
        self._trail_row.setVisible(has_rounds)
        self._title_row.setVisible(not has_rounds)
        self._title.setText(scope.title if scope else "All pictures")
        self._count.setText(self._counted())
        self._scope.setVisible(has_rounds and scope is not None)
        self._scope.relabel(f"In {scope.title[:24]}" if scope else "", "x-circle")
        self.update_results.setVisible(self._library.listing.is_outdated)
        self._closeness_row.setVisible(search.has_query)
        if not self.closeness.isSliderDown():
            self.closeness.setValue(round(search.marks.closeness * CLOSENESS_STEPS))

    def _counted(self) -> str:
        sheet = self._library.sheet
        if self._library.listing.is_search or not len(sheet):
            return ""
        opened = sum(len(sheet.stacks.get(top, ())) for top in sheet.open_stacks)
        cards = len(sheet) - opened
        return counted(cards, "item") if sheet.stacks else f"{cards:,}"

    def _show_references(self, references: tuple[Shown, ...], is_typed: bool) -> None:
        self._pictures.setVisible(bool(references))
        if (references, is_typed) == (self._references, self._is_typed):
            return
        self._is_typed = is_typed
        if not is_typed and {each.source for each in references} - {
            each.source for each in self._references
        }:
            self.picture_added.emit()
        self._references = references
        thumbs = [self._thumb(shown, is_example=at > 0) for at, shown in enumerate(references)]
        # Examples stand two high beside the reference.
        pairs = (thumbs[at : at + 2] for at in range(1, len(thumbs), 2))
        columns = [panel(column(*two, STRETCH, gap=4)) for two in pairs]
        self._pictures.show_widgets([*thumbs[:1], *columns])
        shown = min(len(columns), MAX_EXAMPLE_COLUMNS)
        self._pictures.setFixedWidth(REFERENCE_SIDE + shown * (EXAMPLE_SIDE + 4))

    def _thumb(self, shown: Shown, is_example: bool) -> Thumb:
        def adopt() -> None:  # A part can only be cut from a picture that a round shows.
            self._search.show_pictures([shown.source])
            self.reference_wanted.emit()

        return Thumb(
            self._library.images,
            as_key(shown.source),
            EXAMPLE_SIDE if is_example else REFERENCE_SIDE,
            "Another example" if is_example else "The reference. Click to search for a part of it",
            clicked=adopt if self._is_typed else self.reference_wanted.emit,
            remove=None if self._is_typed else partial(self._search.remove_picture, shown.source),
            crop=shown.crop,
        )
