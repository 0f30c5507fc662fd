"""Searches with known answers: from a judged file, or from the user's marks and found targets."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from desktop_cir.errors import CirError
from desktop_cir.labelling.triplet import Triplet
from desktop_cir.library.content import PictureKey
from desktop_cir.library.store import Store
from desktop_cir.search import wire
from desktop_cir.search.marks import marks_after
from desktop_cir.search.request import Request, Round, Source
from desktop_cir.search.sources import key_of

CUTS_PER_SEARCH = 3  # More would let one long search outvote the others.


@dataclass(frozen=True)
class Judged:
    request: Request  # It names none of the answers.
    relevant: dict[PictureKey, int]  # with their ids in the library, and never empty
    disliked: frozenset[int]
    origin: Hashable  # Searches with one origin are not independent.


def from_file(store: Store, file: Path, skipped: list[str]) -> Iterator[Judged]:
    for number, line in wire.numbered_lines(file):
        try:
            fields = wire.parse_line(line)
            request = wire.read_request(fields, file.parent, Request(()))
            if not (relevant := wire.read_paths(fields, "relevant", file.parent)):
                raise CirError('A judged search needs "relevant", the paths of its right answers.')
            yield _judged(store, request, relevant)
        except CirError as error:
            skipped.append(f"Line {number}: {error}")


def from_targets(store: Store, triplets: Iterable[Triplet], skipped: list[str]) -> Iterator[Judged]:
    for number, triplet in enumerate(triplets, 1):
        try:
            judged = _judged(store, Request(triplet.rounds), [triplet.target])
            yield replace(judged, origin=_opening(store, triplet.rounds))
        except CirError as error:
            skipped.append(f"Label {number}: {error}")


def from_marks(store: Store, skipped: list[str]) -> Iterator[Judged]:
    """Each stored search as it stood before some marks were given, with those as its answers."""
    for saved in store.searches.all():
        try:
            request = wire.read_request(saved.request, store.folder, Request(()))
            for asked, liked, disliked in list(_cuts(request.rounds))[:CUTS_PER_SEARCH]:
                judged = _judged(store, replace(request, rounds=asked), liked, disliked)
                yield replace(judged, origin=_opening(store, request.rounds))
        except CirError as error:
            skipped.append(f'The search "{saved.name}": {error}')


def _cuts(
    rounds: tuple[Round, ...],
) -> Iterator[tuple[tuple[Round, ...], list[Source], list[Source]]]:
    """Marks judge the results on show, so they answer the rounds up to the latest words."""
    standing = marks_after(rounds)
    for start, first in enumerate(rounds):
        if not (first.like or first.dislike):
            continue
        asked = rounds[:start] or (replace(first, like=(), dislike=()),)
        end = next((at for at in range(start, len(rounds)) if _asks(rounds[at])), len(rounds))
        # A round's marks were given before its words, but the first round had nothing before it.
        given = marks_after(_marks_only(step) for step in rounds[start : end + 1])
        liked = [each for each in given.liked if each in standing.liked]
        if liked and any(step.text.strip() or step.sources() for step in asked):
            yield asked, liked, [each for each in given.disliked if each in standing.disliked]


def _asks(step: Round) -> bool:
    return bool(step.text.strip() or step.image or step.crop or step.edits)


def _marks_only(step: Round) -> Round:
    return Round(like=step.like, dislike=step.dislike, unmark=step.unmark)


def _judged(
    store: Store, request: Request, relevant: Iterable[Source], disliked: Iterable[Source] = ()
) -> Judged:
    answers = _in_library(store, relevant)
    if not answers:
        raise CirError("Its right answer is not in the library. Index its folder.")
    rounds = tuple(_without(store, request.rounds, answers))
    if not any(step.text.strip() or step.sources() for step in rounds):
        raise CirError("Its only question is its own answer.")
    marks_after(rounds)  # A crop of nothing is refused now, with its line.
    origin = tuple(step.renamed(partial(key_of, store)) for step in rounds)
    wrong = frozenset(_in_library(store, disliked).values())
    return Judged(Request(rounds, request.where), answers, wrong, origin)


def _without(
    store: Store, rounds: Iterable[Round], answers: dict[PictureKey, int]
) -> Iterator[Round]:
    """A search that names its answer never returns it, and would teach only to look at marks."""

    def others(sources: Iterable[Source]) -> tuple[Source, ...]:
        return tuple(each for each in sources if key_of(store, each) not in answers)

    for step in rounds:
        if step.image and not others([step.image]):
            return  # The rounds from here on start from the answer.
        yield replace(step, like=others(step.like), dislike=others(step.dislike))


def _in_library(store: Store, sources: Iterable[Source]) -> dict[PictureKey, int]:
    found = (store.pictures.find(key) for each in sources if (key := _known_key(store, each)))
    return {picture.key: picture.id for picture in found if picture}


def _known_key(store: Store, source: Source) -> PictureKey | None:
    try:
        return key_of(store, source)
    except CirError:
        return None


def _opening(store: Store, rounds: tuple[Round, ...]) -> Hashable:
    return (replace(rounds[0], like=(), dislike=()).renamed(partial(key_of, store)),)
