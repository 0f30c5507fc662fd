"""The labels, split and ready to be searched for with any model and version."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from desktop_cir.arrays import Floats, Ids
from desktop_cir.encoders.model import Model
from desktop_cir.errors import CirError
from desktop_cir.library.content import PictureKey
from desktop_cir.library.store import Store
from desktop_cir.search.engine import SAMPLE_ROWS
from desktop_cir.search.marks import Shown
from desktop_cir.search.request import Source
from trainer.cases import Case, pictures_in, read_cases
from trainer.method import Run, Trial
from trainer.ranks import RESULTS_SHOWN, best_first, example_rows, ranks_in, scores_at
from trainer.remembering import RememberingEmbedder
from trainer.report import Example
from trainer.searcher import Searcher
from trainer.splitting import group_targets, held_out_groups, require_enough

GALLERY = 3000  # the most pictures among which a held-out target is sought


@dataclass(frozen=True)
class Bench:
    run: Run
    searcher: Searcher  # with the original model
    files: Mapping[Source, Source]
    sample: list[PictureKey]  # of the library
    others: list[PictureKey]  # pictures to set against the targets
    training: list[Case]
    held_out: list[Case]
    groups: Mapping[PictureKey, int]

    @classmethod
    def prepare(cls, run: Run) -> "Bench":
        cases, files = read_cases(run)
        require_enough(len({case.target for case in cases}))
        if not (sample := sample_of(run.store)):
            raise CirError(f"Nothing is indexed in {run.store.folder}. Index a folder first.")
        searcher = Searcher.with_original_model(run, sample)
        problems = searcher.embedder.prepare(pictures_in(cases), files)
        run.skipped += problems.values()
        cases = [case for case in cases if problems.keys().isdisjoint(case.pictures())]
        targets = list(dict.fromkeys(case.target for case in cases))
        require_enough(len(targets))
        groups = group_targets(run.store, targets, searcher.vectors(targets), files)
        held = held_out_groups([case.target for case in cases], groups)
        # Against targets from elsewhere, the library's pictures would be told apart by that alone.
        inside = sum(run.store.pictures.id_of(target) is not None for target in targets)
        labelled = [shown.source for shown in pictures_in(cases) if not shown.crop]
        others = sample if 2 * inside > len(targets) else labelled
        return cls(
            run,
            searcher,
            files,
            sample,
            [key for key in others if isinstance(key, PictureKey)],
            [case for case in cases if groups[case.target] not in held],
            [case for case in cases if groups[case.target] in held],
            groups,
        )

    def pool(self, cases: Sequence[Case], size: int, offset: int = 0) -> list[PictureKey]:
        """The cases' targets and dislikes, filled up to `size` with other pictures."""
        pool = dict.fromkeys(key for case in cases for key in (case.target, *case.disliked))
        for at in range(offset, offset + len(self.others)):
            if len(pool) < size:
                pool.setdefault(self.others[at % len(self.others)])
        return [key for key in pool if isinstance(key, PictureKey)]

    @property
    def gallery(self) -> list[PictureKey]:
        return self.pool(self.held_out, GALLERY)

    @property
    def pictures_judged(self) -> list[Shown]:
        return list(dict.fromkeys([*pictures_in(self.held_out), *map(Shown, self.gallery)]))

    def trial(self, model: Model, known: Mapping[Shown, Floats] | None = None) -> Trial:
        """Search for the held-out targets with what is active, and with the parts just written.

        `known` has vectors of `model` that need not be encoded again.
        """
        run, gallery = self.run, self.gallery
        before = self._order(run.model, run.active.folder if run.active else None, {})
        after = self._order(model, run.parts, known or {})
        targets = [gallery.index(case.target) for case in self.held_out]
        was, now = ranks_in(before, targets), ranks_in(after, targets)
        examples = tuple(
            Example(
                self.held_out[row].text,
                _reference_of(self.held_out[row]),
                self.held_out[row].target,
                tuple(gallery[at] for at in before[row, :RESULTS_SHOWN]),
                tuple(gallery[at] for at in after[row, :RESULTS_SHOWN]),
                int(was[row]),
                int(now[row]),
            )
            for row in example_rows((was / now).tolist())
        )
        return Trial(
            before=[*map(scores_at, was.tolist())],
            after=[*map(scores_at, now.tolist())],
            groups=[self.groups[case.target] for case in self.held_out],
            trained_on=len(self.training),
            examples=examples,
        )

    def _order(self, model: Model, parts: Path | None, known: Mapping[Shown, Floats]) -> Ids:
        searcher, gallery = self.searcher, self.gallery
        if model.fingerprint != searcher.model.fingerprint:
            embedder = RememberingEmbedder(self.run, model)
            embedder.remember_pictures(known.items())
            embedder.prepare(self.pictures_judged, self.files)
            searcher = searcher.extended_to(embedder)
        scores = searcher.scores(self.held_out, searcher.queries(self.held_out, parts), gallery)
        return best_first(scores)


def sample_of(store: Store, size: int = SAMPLE_ROWS) -> list[PictureKey]:
    ids = store.pictures.matching()
    spread = np.linspace(0, len(ids) - 1, min(len(ids), size)).astype(np.int64)
    return [picture.key for picture in store.pictures.get(ids[spread].tolist())]


def _reference_of(case: Case) -> PictureKey | None:
    source = case.marks.references[0].source if case.marks.references else None
    return source if isinstance(source, PictureKey) else None
