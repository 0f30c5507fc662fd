"""Choosing how to train, watching the run, and reading how it turned out."""

from functools import partial

from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

import trainer
from desktop_cir.errors import CirError
from desktop_cir.ui.state.messages import Message, Offer
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.state.training import OFFERED
from desktop_cir.ui.training import files, wording
from desktop_cir.ui.training.method_card import MethodCard
from desktop_cir.ui.training.plot import Curves
from desktop_cir.ui.training.report_view import ReportView
from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.layouts import STRETCH, column, panel, row
from desktop_cir.ui.widgets.notice import Notice
from desktop_cir.ui.widgets.page import MARGIN, Page, scrolling, well
from desktop_cir.ui.widgets.placard import Placard, ProgressBar, Wording
from desktop_cir.ui.widgets.text import Label, Line, counted

PROMISE = "A result is only used if it searches better on labels that it never saw."
ADAPTING = "Teach search to describe your pictures. Your labels judge the result, if you have 30."
CURVES_HEIGHT = 240
WIDTH_FOR_ONE_ROW = 1000
NO_RUN = Wording(
    "chart-line-up",
    "No run to show",
    "A run's progress appears here, and then the same searches before and after. "
    "You can go on searching meanwhile.",
)


class TrainPage(Page):
    def __init__(self, library: OpenLibrary) -> None:
        super().__init__("Train")
        self._library, self._training = library, library.training
        self.cards = {name: MethodCard(name) for name in OFFERED}
        for name, card in self.cards.items():
            card.toggled.connect(partial(self._choose, name))
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(12)
        self._choices = panel(self._grid)
        self._arrange_cards()
        self.start = Button("Train", self._toggle, look="primary", height=34)
        self._stop = Button("Stop", self._toggle, icon="stop-fill", look="plain", height=34)
        self._doing, self._left, self._bar = (
            Line(look="heading"),
            Label(look="muted"),
            ProgressBar(),
        )
        note = Label("You can go on searching. A stopped run can be resumed.", "small")
        self._status = well(
            column(
                row(self._doing, STRETCH, self._left), self._bar, note, gap=12, margins=(16,) * 4
            )
        )
        self.notice, self.curves = Notice("warning"), Curves()
        self.curves.setMinimumHeight(CURVES_HEIGHT)
        self.curves.setMaximumHeight(2 * CURVES_HEIGHT)
        self.report, self._idle = ReportView(library.images, with_verdict=True), Placard(small=True)
        self._idle.show_wording(NO_RUN)
        self._idle.setMinimumHeight(CURVES_HEIGHT)
        parts: list[QWidget] = [self._choices, self._status, self.notice, self.curves, self.report]
        layout = column(*parts, self._idle, STRETCH, gap=16, margins=(MARGIN, 2, MARGIN - 12, 20))
        for filler in (self.curves, self._idle):
            layout.setStretchFactor(filler, 100)
        body = scrolling(layout)
        body.setAccessibleName("The run")
        self.lay_out(body, self.start, self._stop)
        self._offers = (
            Offer("Describe pairs", partial(library.place.go, "pairs")),
            Offer("Import labels…", partial(files.import_labels, self, library)),
        )
        for source in (self._training, library.labelling, library.versions):
            source.changed.connect(self._follow)
        self._follow()

    def showEvent(self, _: QShowEvent) -> None:
        self._training.set_watched(True)
        (self if self._training.is_running else self.cards[self._training.method]).setFocus()

    def hideEvent(self, _: QHideEvent) -> None:
        self._training.set_watched(False)

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._arrange_cards()

    def _arrange_cards(self) -> None:
        across = len(self.cards) if self.width() >= WIDTH_FOR_ONE_ROW else 2
        for at, card in enumerate(self.cards.values()):
            self._grid.addWidget(card, *divmod(at, across))

    def _choose(self, name: str, is_chosen: bool) -> None:
        if is_chosen and name != self._training.method:
            self._training.choose(name)

    def _toggle(self) -> None:
        self.setFocus()  # Or it would pass to the other button, which a second Return would press.
        if self._training.is_running:
            self._training.stop()
        else:
            self._training.start()

    def _follow(self) -> None:
        training, count = self._training, self._library.labelling.count
        is_running, estimate = training.is_running, training.estimates.get(training.method)
        known = estimate if isinstance(estimate, trainer.Estimate) else None
        labels = counted(count, "label") if count else "labels"
        teaching = f"Teach search from your {labels}. {PROMISE}"
        self.subtitle.setText(ADAPTING if training.method == "pic2word" else teaching)
        for name, card in self.cards.items():
            card.show_estimate(training.estimates.get(name))
        self.cards[training.method].setChecked(True)
        self.start.relabel("Resume" if known and known.resumes else "Train", "play-fill")
        can_run = not (isinstance(estimate, CirError) or (known and known.more_needed))
        self.start.setEnabled(can_run and not self._library.versions.progress)
        for widget in (self.start, self._choices):
            widget.setVisible(not is_running)
        for widget in (self._stop, self._status):
            widget.setVisible(is_running)
        self.notice.show_message(None if is_running else self._caveat(estimate))
        self._show_run()

    def _show_run(self) -> None:
        training = self._training
        if progress := training.progress:
            self._doing.setText(f"{wording.method(training.method).title} · {progress.label}")
            self._left.setText(wording.time_left(progress))
            self._bar.show_progress(progress)
        has_curves = training.is_running or bool(training.curve and not training.report)
        self.curves.setVisible(has_curves)
        self.curves.show_curve(training.curve, training.steps)
        self.report.show_report(training.report)
        self.report.setVisible(training.report is not None)
        self._idle.setVisible(not has_curves and not training.report)

    def _caveat(self, estimate: trainer.Estimate | CirError | None) -> Message | None:
        if problem := self._training.problem:
            return Message(f"Training stopped. {problem}", is_problem=True)
        if isinstance(estimate, CirError):
            again = Offer("Retry", self._training.forget_estimates)
            return Message(str(estimate), (again,), is_problem=True)
        if estimate and estimate.more_needed:
            more = counted(estimate.more_needed, "more label")
            return Message(f"It takes {more} to tell a better search from a worse.", self._offers)
        return None
