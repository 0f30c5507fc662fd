"""Score judged searches."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from statistics import fmean

from desktop_cir.errors import CirError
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


def evaluate(
    file: Path,
    search: Callable[[Request], Reply],
    is_indexed: Callable[[Path], bool],
    composer: str,
    listener: Listener,
) -> dict[str, Scores]:
    """The mean of each measure for each kind of search, in percent."""
    lines = list(wire.numbered_lines(file))
    if not lines:
        raise CirError(f"{file} holds no searches. Put one judged search on each line.")
    kinds: dict[str, list[Scores]] = defaultdict(list)
    for done, (number, line) in enumerate(lines):
        listener(Progress("evaluate", "Searching", done, len(lines)))
        try:
            fields = wire.parse_line(line)
            relevant = _relevant(wire.read_paths(fields, "relevant", file.parent), is_indexed)
            request = wire.read_request(fields, file.parent, Request((), composer=composer))
            reply = search(replace(request, top=DEPTH))
        except CirError as error:
            raise CirError(f"{file}, line {number}: {error}") from None
        paths = [path for result in reply.results for path in (result.path, *result.copies)]
        ranked = [_identity(path) for path in paths[:DEPTH]]
        kinds[str(fields.get("kind") or "all")].append(measure(ranked, relevant))
    return {
        kind: {name: round(100 * fmean(row[name] for row in rows), 2) for name in rows[0]}
        for kind, rows in kinds.items()
    }


def _relevant(paths: list[Path], is_indexed: Callable[[Path], bool]) -> set[object]:
    if not paths:
        raise CirError('A judged search needs "relevant", the paths of its right answers.')
    if not any(map(is_indexed, paths)):
        raise CirError(f"The relevant picture {paths[0]} is not in the library. Index its folder.")
    return set(map(_identity, paths))


def _identity(path: Path) -> tuple[str, str]:
    """The same for each way to write a file's path, but different for a link and its target."""
    return _real_folder(path.parent), path.name


_real_folder = lru_cache(maxsize=256)(os.path.realpath)
