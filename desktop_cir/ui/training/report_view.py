"""How a run turned out: its verdict, its scores, example searches and its curves."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

import trainer
from desktop_cir.ui.state.images import Images
from desktop_cir.ui.training.example_row import ExampleRow
from desktop_cir.ui.training.plot import Curves
from desktop_cir.ui.training.score_card import ScoreCard
from desktop_cir.ui.training.wording import MEASURES, rough_time
from desktop_cir.ui.widgets.buttons import Icon
from desktop_cir.ui.widgets.layouts import column, panel, refill, row
from desktop_cir.ui.widgets.text import Label, counted

CURVES_HEIGHT = 190


class ReportView(QWidget):
    def __init__(self, images: Images, *, with_verdict: bool) -> None:
        super().__init__()
        self._images, self._with_verdict = images, with_verdict
        self._parts = column(gap=14)
        self.report: trainer.Report | None = None
        self.setLayout(self._parts)

    def show_report(self, report: trainer.Report | None) -> None:
        if report != self.report:
            self.report = report
            refill(self._parts, self._sections(report) if report else [])

    def _sections(self, report: trainer.Report) -> list[QWidget]:
        sections = [_verdict(report)] if self._with_verdict else []
        if report.before and report.after and not report.is_on_pictures:
            sections.append(_scores(report))
        if report.examples:
            rows = [ExampleRow(self._images, each) for each in report.examples]
            title = Label("Held-out searches, before and after", "heading")
            sections.append(panel(column(title, 10, *rows, gap=0, margins=(0, 6, 0, 0))))
        if report.curve:
            curves = Curves()
            curves.setFixedHeight(CURVES_HEIGHT)
            curves.show_curve(report.curve)
            sections.append(curves)
        return sections


def _verdict(report: trainer.Report) -> QWidget:
    if report.activated:
        outcome = "adapted to your library" if report.is_on_pictures else "better"
        title = f"Search is {outcome} with version {report.version}"
        icon = Icon("check-circle-fill", "good", 22)
    elif report.more_needed:
        icon, title = Icon("info", "muted", 22), "More labels are needed"
    else:
        icon, title = Icon("minus-circle", "muted", 22), "Search stays as it was"
    words = column(Label(title, "heading"), Label(report.message, "muted", wrap=True), gap=3)
    words.setContentsMargins(0, 2, 0, 0)
    layout = row(icon, words, gap=10)
    layout.setAlignment(icon, Qt.AlignmentFlag.AlignTop)
    return panel(layout)


def _scores(report: trainer.Report) -> QWidget:
    before, after = report.before, report.after
    cards = [
        ScoreCard(title, key, before[key], after[key], report.margin.get(key, 0.0))
        for key, title in MEASURES.items()
        if key in before and key in after
    ]
    took = f" in {rough_time(sum(report.seconds.values()))}" if report.seconds else ""
    basis = (
        f"Learned from {counted(report.trained_on, 'label')}{took}, and scored on "
        f"{report.held_out:,} others that were held out. Margins are at 95% confidence."
    )
    if report.skipped:
        basis += f" {len(report.skipped):,} could not be used. The first: {report.skipped[0]}"
    return panel(column(row(*cards, gap=12), Label(basis, "small", wrap=True)))
