"""One training run at a time, in a process of its own, and how long one would take."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

import trainer
from desktop_cir.errors import CirError
from desktop_cir.progress import Progress
from desktop_cir.ui.state import training_jobs
from desktop_cir.ui.state.errand import Errand

OFFERED = ("quick", "deep", "pic2word", "rank")  # The published others are for the command line.


class Training(QObject):
    changed = Signal()
    ended = Signal()  # with a report or a problem
    stopped = Signal()

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._runner, self._estimator = Errand(folder, self._fail), Errand(folder, self._fail)
        self._runner.progressed.connect(self._note)
        self._is_watched = False
        self._estimating: str | None = None
        self.method = "quick"
        self.estimates: dict[str, trainer.Estimate | CirError] = {}
        self.progress: Progress | None = None
        self.curve: tuple[trainer.Point, ...] = ()
        self.steps = 0  # that the curve will have
        self.report: trainer.Report | None = None
        self.problem: CirError | None = None

    @property
    def is_running(self) -> bool:
        return self.progress is not None

    def set_watched(self, is_watched: bool) -> None:
        """Estimates load torch, so they are only made while someone looks."""
        self._is_watched = is_watched
        self._keep_estimates(lambda _, estimate: not estimate.more_needed)

    def forget_estimates(self) -> None:
        self._keep_estimates(lambda *_: False)

    def choose(self, method: str) -> None:
        if not self.is_running:
            self.method = method
            self._estimate_next()

    def start(self) -> None:
        if self.is_running:
            return
        self._stop_estimating()
        self.curve, self.steps, self.report, self.problem = (), 0, None, None
        self._runner.run("Starting", training_jobs.train, self.method, then=self._finish)

    def stop(self) -> None:
        """The trainer keeps what it needs to resume."""
        self._runner.stop()
        self._after_a_run()
        self.stopped.emit()

    def close(self) -> None:
        self._runner.close()
        self._estimator.close()
        self.progress = None

    def _after_a_run(self) -> None:
        """Only the latest run can be resumed."""
        self._keep_estimates(lambda method, known: method != self.method and not known.resumes)

    def _keep_estimates(self, still_holds: Callable[[str, trainer.Estimate], bool]) -> None:
        self._stop_estimating()
        self.estimates = {
            method: estimate
            for method, estimate in self.estimates.items()
            if isinstance(estimate, trainer.Estimate) and still_holds(method, estimate)
        }
        self._estimate_next()

    def _estimate_next(self) -> None:
        missing = [each for each in (self.method, *OFFERED) if each not in self.estimates]
        if not missing:
            self._stop_estimating()  # Its process holds torch, which is a lot of memory.
        elif self._is_watched and not self.is_running and not self._estimating:
            self._estimating = missing[0]
            take = partial(self._take_estimate, missing[0])
            self._estimator.run("", training_jobs.estimate, missing[0], then=take, failed=take)
        self.changed.emit()

    def _take_estimate(self, method: str, estimate: trainer.Estimate | CirError) -> None:
        self.estimates[method], self._estimating = estimate, None
        self._estimate_next()

    def _stop_estimating(self) -> None:
        self._estimator.stop()
        self._estimating = None

    def _note(self, progress: Progress | None) -> None:
        self.progress = progress
        if isinstance(progress, trainer.TrainingProgress) and len(progress.curve) > len(self.curve):
            # A run may have several lessons, which count from zero while the curve goes on.
            self.curve = progress.curve
            self.steps = self.curve[-1].step + progress.total - progress.done
        self.changed.emit()

    def _finish(self, report: trainer.Report) -> None:
        self.report = report
        self._end()

    def _fail(self, error: CirError) -> None:
        self.problem = error
        self._end()

    def _end(self) -> None:
        self._runner.close()
        self._after_a_run()
        self.ended.emit()
