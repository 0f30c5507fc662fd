"""Store the triplets of a file as labels."""

from dataclasses import dataclass
from functools import cache

from desktop_cir.errors import CirError
from desktop_cir.labelling.keeping import is_kept, keep, kept_triplet
from desktop_cir.labelling.label import as_json
from desktop_cir.labelling.reading import Problem, Rows
from desktop_cir.labelling.triplet import Triplet
from desktop_cir.library.content import PictureKey
from desktop_cir.library.database import in_short_transactions
from desktop_cir.library.store import Store
from desktop_cir.progress import Listener, Progress, throttled
from desktop_cir.search.marks import marks_after
from desktop_cir.search.request import Source
from desktop_cir.search.sources import open_part


@dataclass(frozen=True)
class Imported:
    added: int
    known: int  # rows that the library had as labels already
    problems: list[Problem]


def import_rows(store: Store, rows: Rows, listener: Listener) -> Imported:
    """An import that is stopped keeps what it has stored, and the next one adds the rest."""

    @cache
    def name(source: Source) -> PictureKey:
        if isinstance(source, PictureKey) and not is_kept(store, source):
            if not (file := rows.file_of(source)):
                raise CirError(
                    f"The picture {source.digest[:12]} is not in this library or at its path. "
                    "Index its folder, then import again."
                )
            keep(store, file)
        return keep(store, source)

    listener, problems = throttled(listener), list(rows.problems)
    done = added = known = 0
    for some in in_short_transactions(rows.triplets, size=500):
        ready = []
        for line, triplet in some:  # Pictures are read and copied while the database is free.
            listener(Progress("organise", "Importing labels", done, len(rows.triplets)))
            done += 1
            try:
                kept = kept_triplet(triplet, name)
                _check_crops(store, kept)
                ready.append(as_json(kept))
            except CirError as error:
                problems.append(Problem(line, str(error)))
        with store.writing():
            new = sum(map(store.labels.add, ready))
        added, known = added + new, known + len(ready) - new
    return Imported(added, known, sorted(problems, key=lambda problem: problem.line))


def _check_crops(store: Store, triplet: Triplet) -> None:
    """No search has tried them, and one that misses its picture would stop the training."""
    marks = marks_after(triplet.rounds)
    for shown in (*marks.references, *marks.replaced):
        if shown.crop:
            open_part(store, shown.source, shown.crop, at_least=1)
