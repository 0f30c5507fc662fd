"""Learn how to weigh the signals of `search.signals`, on top of whatever version is active."""

import random
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from desktop_cir.arrays import Floats
from desktop_cir.errors import CirError
from desktop_cir.indexing.flow import Meter
from desktop_cir.library.histograms import BATCH, Histograms
from desktop_cir.search.embedder import Embedder
from desktop_cir.search.engine import Engine
from desktop_cir.search.request import Crop, Source
from desktop_cir.search.signals.ranker import Ranker, load_ranker
from trainer.method import Run, TooFewLabelsError, Trial
from trainer.options import Options
from trainer.ranking import choosing, judging
from trainer.ranking.holding_out import groups_of, held_out
from trainer.ranking.judging import Outcome
from trainer.ranking.lessons import Lesson, lesson_from
from trainer.ranking.searches import Judged, from_file, from_marks, from_targets
from trainer.remembering import RememberingEmbedder
from trainer.verdict import MIN_HELD_OUT

DEFAULTS = Options()
DEPTH = 500  # docs/learned-ranking.md has the experiment that chose it.
MOST_SEARCHES = 2000  # A few dozen weights gain nothing from more.
TIMED_SEARCHES = 4
SECONDS_FOR_HISTOGRAM = 0.0003
SECONDS_FOR_LEARNING = 10


class _Embedder(RememberingEmbedder):
    """Encoding the texts is most of a run, so a stopped or repeated run finds them on disk."""

    def picture(self, source: Source, crop: Crop | None = None) -> Floats:
        return Embedder.picture(self, source, crop)


@dataclass(frozen=True)
class _Split:
    training: list[tuple[Judged, int]]  # each with its group
    held_out: list[tuple[Judged, int]]


def fit(run: Run) -> Trial:
    with run.timing("prepare"):
        split = _split(run)
        _make_histograms(run)
        embedder = _Embedder(run, run.model)
        engine = Engine(run.store, run.space, run.model, embedder)
        engine.load(run.listener)
        meter = Meter("Running the searches", len(split.training), run.listener)
        kinds: dict[str, list[tuple[Lesson, int]]] = defaultdict(list)
        for search, group in split.training:
            try:
                table = engine.table(search.request, DEPTH)
                lesson = lesson_from(table, search.relevant.values(), search.disliked, DEPTH)
                kinds[lesson.kind].append((lesson, group))
            except CirError as error:
                run.skipped.append(str(error))
            embedder.save()
            meter.advance(1)
    with run.timing("train"):
        ranker, chosen = _learn(run, kinds)
        run.inherit()
        ranker.save(run.parts)
    with run.timing("evaluate"):
        before, after, groups = _compare(run, engine, split.held_out)
        embedder.save()
    return Trial(
        before=[outcome.scores() for outcome in before],
        after=[outcome.scores() for outcome in after],
        groups=groups,
        trained_on=sum(map(len, kinds.values())),
        examples=judging.examples(run.store, before, after),
        settings={"depth": DEPTH, **chosen},
    )


def seconds(run: Run) -> float:
    split = _split(run)
    engine, times = Engine(run.store, run.space, run.model), []
    for search, _ in split.training[:TIMED_SEARCHES]:
        started = time.perf_counter()
        try:
            engine.search(search.request)
        except CirError:
            continue
        times.append(time.perf_counter() - started)
    # The first search also loads the model.
    each = sum(times[1:]) / max(1, len(times) - 1)
    missing = Histograms(run.store, run.space).missing(run.store.pictures.matching())
    searches = len(split.training) + 1.5 * len(split.held_out)
    return each * searches + SECONDS_FOR_HISTOGRAM * len(missing) + SECONDS_FOR_LEARNING


def _split(run: Run) -> _Split:
    store, skipped = run.store, run.skipped
    if run.judged:
        searches = list(from_file(store, run.judged, skipped))
        if skipped and not searches:
            raise CirError(f"No search in {run.judged} can be used. {skipped[0]}")
    else:
        searches = [*from_targets(store, run.triplets, skipped), *from_marks(store, skipped)]
    groups = groups_of(store, run.space, searches)
    held = held_out(searches, groups)
    pairs = list(zip(searches, groups, strict=True))
    training = [pair for pair in pairs if pair[1] not in held]
    if len(training) > MOST_SEARCHES:
        training = random.Random(run.seed).sample(training, MOST_SEARCHES)
    return _Split(training, [pair for pair in pairs if pair[1] in held])


def _make_histograms(run: Run) -> None:
    """All of them now, so that no later search waits for its own."""
    histograms = Histograms(run.store, run.space)
    missing = histograms.missing(run.store.pictures.matching())
    meter = Meter("Reading the pictures' colours", len(missing), run.listener)
    for start in range(0, len(missing), BATCH):
        meter.advance(len(histograms.of(missing[start : start + BATCH])))


def _learn(run: Run, kinds: dict[str, list[tuple[Lesson, int]]]) -> tuple[Ranker, dict[str, str]]:
    """The ranker, and for each kind of search how it was ranked."""
    sizes = {kind: len({group for _, group in pairs}) for kind, pairs in kinds.items()}
    taught = [kind for kind, size in sizes.items() if size >= choosing.FEWEST_GROUPS]
    if not taught:
        raise TooFewLabelsError(choosing.FEWEST_GROUPS - max(sizes.values(), default=0))
    active = load_ranker(run.active.folder) if run.active else None
    earlier = active.weights if active and active.depth == DEPTH else {}
    weights = {kind: each for kind, each in earlier.items() if kind not in taught}
    chosen = dict.fromkeys(weights, "as before")
    meter = Meter("Learning to rank", len(taught) * choosing.FOLDS, run.listener)
    for kind in taught:
        lessons, groups = zip(*kinds[kind], strict=True)
        if choice := choosing.choose(lessons, groups, partial(meter.advance, 1)):
            weights[kind] = choice.weights
        chosen[kind] = f"{choice.learner}, {choice.setting}" if choice else "default"
    return Ranker(DEPTH, weights), {f"ranker for {kind}": how for kind, how in chosen.items()}


def _compare(
    run: Run, engine: Engine, searches: Sequence[tuple[Judged, int]]
) -> tuple[list[Outcome], list[Outcome], list[int]]:
    ranker = load_ranker(run.parts)  # What is judged is what was written.
    meter = Meter("Comparing before and after", len(searches), run.listener)
    before, after, groups = [], [], []
    for search, group in searches:
        try:
            was, now = Outcome.of(engine, search), Outcome.of(engine, search, ranker)
        except CirError as error:
            run.skipped.append(str(error))
        else:
            before.append(was)
            after.append(now)
            groups.append(group)
        meter.advance(1)
    if (lacking := MIN_HELD_OUT - len(set(groups))) > 0:
        raise TooFewLabelsError(lacking)
    return before, after, groups
