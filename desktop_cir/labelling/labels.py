"""The API's labels: searches, each with the picture that it was after."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from desktop_cir.errors import CirError
from desktop_cir.labelling import exporting, proposing
from desktop_cir.labelling.exporting import Exported as Exported
from desktop_cir.labelling.importing import Imported as Imported
from desktop_cir.labelling.importing import import_rows
from desktop_cir.labelling.keeping import is_kept, keep, kept_triplet
from desktop_cir.labelling.label import Label as Label
from desktop_cir.labelling.label import as_json
from desktop_cir.labelling.reading import AnyPath, read_rows
from desktop_cir.labelling.tidying import tidy
from desktop_cir.labelling.triplet import Triplet
from desktop_cir.library.content import PictureKey
from desktop_cir.library.database import storage_advice
from desktop_cir.library.store import Store
from desktop_cir.progress import Listener, ignore
from desktop_cir.search.request import Request, Round, Source


class Labels:
    def __init__(self, store: Store) -> None:
        self._store, self._rows = store, store.labels
        self._advice = partial(storage_advice, store.folder)

    def add(self, rounds: Sequence[Round], target: Source) -> int:
        """Record that a search was after this picture. Returns the label's id, new or not."""
        with self._advice():
            triplet = kept_triplet(Triplet(Request(tuple(rounds)).rounds, target), self._keep)
            said = tuple(step for step in triplet.rounds if step != Round())
            stored = as_json(replace(triplet, rounds=said))
            with self._store.writing():
                self._rows.add(stored)
                label_id = self._rows.id_of(stored)
        assert label_id
        return label_id

    def all(self) -> list[Label]:
        """Newest first."""
        with self._advice():
            return [Label.of(row) for row in reversed(self._rows.all())]

    def count(self) -> int:
        with self._advice():
            return self._rows.count()

    def triplets(self) -> list[Triplet]:
        """Oldest first, without the restored labels whose pictures have yet to be indexed."""
        has = cache(partial(is_kept, self._store))
        with self._advice():
            return [each.triplet for each in self.all()[::-1] if all(map(has, each.pictures()))]

    def edit(self, label_id: int, texts: str | Sequence[str]) -> Label:
        """Give one text in place of all, or one for each round, or for each that has text."""
        with self._advice(), self._store.writing():
            rows = self._rows.get([label_id]) if _is_id(label_id) else []
            if not rows:
                raise CirError(f"There is no label {label_id}. It may have been deleted.")
            label = Label.of(rows[0])
            edited = replace(label, rounds=tidy(_reworded(label, texts), label.target).rounds)
            stored = as_json(edited.triplet)
            if (twin := self._rows.id_of(stored)) not in (None, label_id):
                raise CirError(f"Label {twin} says just that already. Delete one of the two.")
            self._rows.rewrite(rows[0], stored)
        return edited

    def delete(self, ids: int | Iterable[int]) -> list[Label]:
        """Returns those that there were, for `put_back`."""
        with self._advice(), self._store.writing():
            rows = self._rows.get(filter(_is_id, [ids] if isinstance(ids, int) else ids))
            self._rows.delete(row.id for row in rows)
        return [Label.of(row) for row in rows]

    def put_back(self, labels: Iterable[Label]) -> None:
        """With their ids and dates."""
        with self._advice(), self._store.writing():
            for label in labels:
                self._rows.add(as_json(label.triplet), label.created, label.id)

    def propose(
        self, count: int, seed: int | None = None, skip: Iterable[proposing.KeyPair] = ()
    ) -> list[proposing.Pair]:
        """Up to `count` pairs of a reference and a target that are alike but differ. No model.

        Pairs that are labelled, or in `skip`, do not come up, whichever way round.
        """
        with self._advice():
            return proposing.propose(self._store, count, seed, list(skip))

    def import_file(
        self,
        path: AnyPath,
        pictures: AnyPath | None = None,
        listener: Listener = ignore,
        encoding: str | None = None,
    ) -> Imported:
        """Add a file's good rows and report the bad. `pictures` is a folder to find names in."""
        with self._advice():
            return import_rows(self._store, read_rows(path, pictures, encoding), listener)

    def export(self, path: AnyPath) -> Exported:
        """To a new .jsonl file, which holds everything, or a .csv, which may give a `warning`."""
        with self._advice():
            return exporting.export(self._store, self.all()[::-1], Path(path))

    def described(self, labels: Sequence[Label]) -> list[dict[str, Any]]:
        """As JSON, with the present path of each picture."""
        with self._advice():
            files = exporting.files_of(self._store, labels)
        paths = {key: str(path) for key, path in files.items()}
        return [exporting.with_paths(label.described(), paths) for label in labels]

    def _keep(self, source: Source) -> PictureKey:
        if isinstance(source, PictureKey) and not is_kept(self._store, source):
            raise CirError("A picture of this label is not in the library. Search again.")
        return keep(self._store, source)


def _is_id(number: int) -> bool:
    return 0 < number < 2**63


def _reworded(label: Label, texts: str | Sequence[str]) -> list[Round]:
    rounds = label.rounds
    places = [at for at, step in enumerate(rounds) if step.text] or [len(rounds) - 1]
    if isinstance(texts, str):
        if texts == label.text:
            return list(rounds)
        texts = [*[""] * (len(places) - 1), texts]
    if len(texts) == len(rounds):
        places = list(range(len(rounds)))
    if len(texts) != len(places):
        raise CirError(
            f"Label {label.id} has text in {len(places)} of its rounds. "
            "Give one text for each of them, or one in place of all."
        )
    new = dict(zip(places, texts, strict=True))
    return [replace(step, text=new.get(at, step.text)) for at, step in enumerate(rounds)]
