"""Train a published method in several ways, and score each by itself. Nothing is activated."""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, cast

from desktop_cir.api import AnyPath, Library
from desktop_cir.errors import CirError
from desktop_cir.library.database import storage_advice
from desktop_cir.progress import Listener, Progress, ignore
from desktop_cir.search.evaluation import JudgedSearch, read_judged
from desktop_cir.worker import Worker
from trainer.method import digest_of
from trainer.options import Options
from trainer.report import Point
from trainer.starting import Order, drop_other_runs, method_named, only_trainer, start

if TYPE_CHECKING:
    from trainer.published.study import Recipe

PUBLISHED = ("uncertainty", "hilbert")


class Published(Protocol):
    """What those methods' modules have besides."""

    COMPARED: Mapping[str, Sequence[Any]]  # the options that the paper varies

    def recipe(self, options: Options) -> "Recipe": ...


@dataclass(frozen=True)
class Entry:
    name: str  # how it differs from the first
    options: Options
    scores: dict[str, float] = field(default_factory=dict)  # as in a `Report`
    seconds: dict[str, float] = field(default_factory=dict)  # for each phase
    megabytes: int = 0  # the most that its process held, and on a GPU the most of that besides
    curve: tuple[Point, ...] = ()
    why_not_run: str = ""


@dataclass(frozen=True)
class Task:
    library: Path
    method: str
    order: Order
    judged: Sequence[JudgedSearch]
    folder: Path  # for results, and for what frozen encoders make of the labels

    def work_for(self, options: Options) -> Path:
        return self.folder / digest_of(options)


def compare(
    library: Library,
    method: str = "uncertainty",
    vary: Mapping[str, Sequence[str | int]] | None = None,
    *,
    test: AnyPath | None = None,
    listener: Listener = ignore,
    **order: Any,
) -> list[Entry]:
    """One run as the fields of `Order` say, and one for each other value of an option in `vary`.

    They are scored on the held-out labels, or on `test`, a file of judged searches of the library.
    The same call resumes after a stop.
    """
    if method not in PUBLISHED:
        raise CirError(f"Only {' and '.join(PUBLISHED)} can be compared. Choose one of them.")
    with storage_advice(library.folder), only_trainer(library):
        asked = Order(**order)
        run = start(library, method, asked)
        planned = list(_plan(method, run.options, vary))
        judged = read_judged(Path(test), run.store) if test else []
        if filtered := next((each for each in judged if each.request.where), None):
            raise CirError(f"{test}, line {filtered.line}: A comparison has no filters.")
        shared = run.work.with_name(f"run-{digest_of((run.work.name, test))}")
        drop_other_runs(shared)
        task = Task(library.folder, method, asked, judged, shared)
        entries = [_carried_out(task, entry, listener) for entry in planned]
        if all(entry.why_not_run for entry in entries):
            raise CirError(entries[0].why_not_run)
        shutil.rmtree(shared, ignore_errors=True)
        return entries


def published(method: str) -> Published:
    return cast(Published, method_named(method))


def _plan(method: str, first: Options, vary: Mapping[str, Sequence[Any]] | None) -> Iterator[Entry]:
    yield Entry("as given", first)
    vary = published(method).COMPARED if vary is None else vary
    for name, values in vary.items():
        if name not in vars(first):
            raise CirError(f"There is no option {name!r}. Choose from {', '.join(first.given())}.")
        for value in dict.fromkeys(values):
            if (options := Options(**{name: value}).over(first, method)) != first:
                yield Entry(f"{name.replace('_', ' ')}: {value}", options)


def _carried_out(task: Task, entry: Entry, listener: Listener) -> Entry:
    def tell(progress: Progress) -> None:
        listener(replace(progress, label=f"{entry.name} · {progress.label}"))

    work = task.work_for(entry.options)
    draft, kept = work / "result", work.with_suffix(".json")
    if not kept.exists():
        work.mkdir(parents=True, exist_ok=True)
        try:
            published(task.method).recipe(entry.options).check(entry.options)
            with Worker() as worker:  # So that the memory measured is this run's alone.
                measured = worker.call(_measure, task, entry.options, listener=tell)
        except CirError as error:
            return replace(entry, why_not_run=str(error))
        draft.write_text(json.dumps(measured, default=asdict))
        draft.replace(kept)
        shutil.rmtree(work, ignore_errors=True)
    fields = json.loads(kept.read_bytes())
    return replace(entry, **{**fields, "curve": tuple(Point(**each) for each in fields["curve"])})


def _measure(task: Task, options: Options, listener: Listener) -> dict[str, Any]:
    from trainer.published.measuring import measure  # Here, because it imports torch.

    with storage_advice(task.library):
        return measure(task, options, listener)
