"""Score judged searches."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from desktop_cir.errors import CirError
from desktop_cir.library.pictures import Picture
from desktop_cir.library.store import Store
from desktop_cir.progress import Listener, Progress
from desktop_cir.search import wire
from desktop_cir.search.reply import Reply
from desktop_cir.search.request import Request

DEPTH = 50

Scores = dict[str, float]


def measure(ranked: Sequence[object], relevant: set[object]) -> Scores:
    """Recall is any hit. P@10 and average precision divide by the most hits that were possible."""
    ranks = [rank for rank, item in enumerate(ranked[:DEPTH], 1) if item in relevant]
    precisions = (hits / rank for hits, rank in enumerate(ranks, 1))
    return {
        **{f"recall@{k}": float(any(rank <= k for rank in ranks)) for k in (1, 10, 50)},
        "p@10": sum(rank <= 10 for rank in ranks) / min(10, len(relevant)),
        "map": sum(precisions) / min(DEPTH, len(relevant)),
    }


class JudgedSearch(NamedTuple):
    line: int
    kind: str
    request: Request
    relevant: set[object]

    def scores(self, found: Iterable[Picture]) -> Scores:
        paths = [path for picture in found for path in (picture.path, *picture.copies)]
        return measure([_identity(path) for path in paths[:DEPTH]], self.relevant)


def evaluate(
    file: Path,
    search: Callable[[Request], Reply],
    store: Store,
    composer: str,
    listener: Listener,
) -> dict[str, Scores]:
    """The mean of each measure for each kind of search, in percent."""
    searches = read_judged(file, store, composer)
    kinds: dict[str, list[Scores]] = defaultdict(list)
    for done, judged in enumerate(searches):
        listener(Progress("evaluate", "Searching", done, len(searches)))
        with _at_line(file, judged.line):
            reply = search(replace(judged.request, top=DEPTH))
        kinds[judged.kind].append(judged.scores(result.picture for result in reply.results))
    return {kind: mean_percent(rows) for kind, rows in kinds.items()}


def read_judged(file: Path, store: Store, composer: str = "intent") -> list[JudgedSearch]:
    searches = []
    for number, line in wire.numbered_lines(file):
        with _at_line(file, number):
            fields = wire.parse_line(line)
            relevant = _relevant(wire.read_paths(fields, "relevant", file.parent), store)
            request = wire.read_request(fields, file.parent, Request((), composer=composer))
        searches.append(JudgedSearch(number, str(fields.get("kind") or "all"), request, relevant))
    if not searches:
        raise CirError(f"{file} holds no searches. Put one judged search on each line.")
    return searches


def mean_percent(rows: Sequence[Scores]) -> Scores:
    return {name: round(100 * fmean(row[name] for row in rows), 2) for name in rows[0]}


@contextmanager
def _at_line(file: Path, number: int) -> Iterator[None]:
    try:
        yield
    except CirError as error:
        raise CirError(f"{file}, line {number}: {error}") from None


def _relevant(paths: list[Path], store: Store) -> set[object]:
    if not paths:
        raise CirError('A judged search needs "relevant", the paths of its right answers.')
    if not any(map(store.files.digest_at, paths)):
        raise CirError(f"The relevant picture {paths[0]} is not in the library. Index its folder.")
    return set(map(_identity, paths))


def _identity(path: Path) -> tuple[str, str]:
    """The same for each way to write a file's path, but different for a link and its target."""
    return _real_folder(path.parent.absolute()), path.name


_real_folder = lru_cache(maxsize=256)(os.path.realpath)
