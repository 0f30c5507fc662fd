"""One run of a comparison: train, and score the compositor with no help from the default ranker."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import psutil
import torch

from desktop_cir.api import Library
from desktop_cir.arrays import Ids
from desktop_cir.errors import CirError
from desktop_cir.progress import Listener, Progress
from desktop_cir.search import evaluation
from desktop_cir.search.evaluation import DEPTH, JudgedSearch, Scores, mean_percent
from desktop_cir.search.marks import Shown
from desktop_cir.search.request import Source
from trainer.bench import Bench
from trainer.cases import Search, naming_by_content, pictures_in
from trainer.comparing import Task, published
from trainer.material import Material
from trainer.method import Run, TooFewLabelsError
from trainer.options import Options
from trainer.published.study import Study
from trainer.ranks import best_first
from trainer.searcher import exclusions
from trainer.starting import start


def measure(task: Task, options: Options, listener: Listener) -> dict[str, Any]:
    """The measured fields of an `Entry`."""
    process, held = psutil.Process(), 0

    def watch(progress: Progress) -> None:
        nonlocal held
        held = max(held, process.memory_info().rss)
        listener(progress)

    recipe = published(task.method).recipe(options)
    with Library(task.library) as library:
        run = start(library, task.method, replace(task.order, options=options), watch)
        run.work, run.features = task.work_for(options), task.folder
        with run.timing("encoding"):
            exam = _Exam(_bench_of(run), task.judged)
            study = Study(exam.material, recipe, exam.among)
        with run.timing("training"):
            curve = study.learn(exam.material.training)
        scores = mean_percent(exam.scores(study))
    on_gpu = torch.cuda.max_memory_allocated(run.device.kind) if "cuda" in run.device.kind else 0
    return {
        "scores": scores,
        "seconds": {phase: round(seconds, 1) for phase, seconds in run.seconds.items()},
        "megabytes": (held + on_gpu) // 10**6,
        "curve": curve,
    }


class _Exam:
    """Judged searches of the whole library or, if there are none, the held-out labels."""

    def __init__(self, bench: Bench, judged: Sequence[JudgedSearch]) -> None:
        self._judged, store = judged, bench.run.store
        self._pictures = store.pictures.get(store.pictures.matching().tolist() if judged else [])
        self.among = [picture.key for picture in self._pictures] or bench.gallery
        files: dict[Source, Source] = {}
        by_content = naming_by_content(store, files)
        searches = [
            Search(tuple(step.renamed(by_content) for step in each.request.rounds))
            for each in judged
        ]
        shown = [*pictures_in(searches), *map(Shown, self.among)]
        if problems := bench.searcher.embedder.prepare(shown, files):
            raise CirError(next(iter(problems.values())))
        self.material = Material(bench, searches)

    def scores(self, study: Study) -> list[Scores]:
        material = self.material
        if self._judged:
            found = self._found(study, range(len(material.cases), len(material.searches)))
            pairs = zip(self._judged, found, strict=True)
            return [each.scores(self._pictures[at] for at in row) for each, row in pairs]
        found = self._found(study, material.held_out)
        return [
            evaluation.measure([self.among[at] for at in row], {case.target})
            for case, row in zip(material.bench.held_out, found, strict=True)
        ]

    def _found(self, study: Study, rows: range) -> Ids:
        named = exclusions([self.material.searches[row] for row in rows], self.among)
        return best_first(study.scores(rows, self.among).cpu().numpy() + named)[:, :DEPTH]


def _bench_of(run: Run) -> Bench:
    try:
        return Bench.prepare(run)
    except TooFewLabelsError as shortfall:
        raise CirError(str(shortfall)) from None
