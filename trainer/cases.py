"""Labels as the composer's methods use them: pictures by content, and dislikes set apart."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property

from desktop_cir.errors import CirError
from desktop_cir.library.content import PictureKey
from desktop_cir.library.store import Store
from desktop_cir.search.codes import resolve_codes
from desktop_cir.search.marks import Marks, Shown, marks_after
from desktop_cir.search.request import Round, Source
from desktop_cir.search.sources import key_of
from trainer.method import Run


@dataclass(frozen=True)
class Search:
    rounds: tuple[Round, ...]

    @cached_property
    def marks(self) -> Marks:
        return marks_after(self.rounds)

    @property
    def text(self) -> str:
        return " › ".join(step.text for step in self.rounds if step.text.strip())

    def pictures(self) -> Iterator[Shown]:
        yield from (*self.marks.references, *self.marks.replaced)
        yield from map(Shown, self.marks.liked)


@dataclass(frozen=True)
class Case(Search):
    """Its rounds have no dislikes: a search never shows one it names, so that teaches nothing."""

    target: PictureKey
    disliked: tuple[Source, ...]

    def pictures(self) -> Iterator[Shown]:
        yield from super().pictures()
        yield from map(Shown, (*self.disliked, self.target))


def read_cases(run: Run) -> tuple[list[Case], dict[Source, Source]]:
    """The labels that have words, and the file of each picture that was named by its path."""
    files: dict[Source, Source] = {}
    by_content = naming_by_content(run.store, files)
    cases, wordless = [], 0
    for triplet in run.triplets:
        try:
            rounds, _ = resolve_codes(
                run.store, tuple(each.renamed(by_content) for each in triplet.rounds)
            )
            case = _case(rounds, by_content(triplet.target))
        except CirError as error:
            run.skipped.append(str(error))
            continue
        if case.text and case.target not in case.marks.sources():
            cases.append(case)
        else:
            wordless += 1
    if wordless:
        run.skipped.append(
            f"Labels without words, or whose target is their reference: {wordless:,}."
        )
    return cases, files


def naming_by_content(store: Store, files: dict[Source, Source]) -> Callable[[Source], PictureKey]:
    """It notes in `files` how each picture was first named."""

    @cache
    def by_content(source: Source) -> PictureKey:
        key = key_of(store, source)
        files.setdefault(key, source)
        return key

    return by_content


def pictures_in(cases: Iterable[Search]) -> list[Shown]:
    return list(dict.fromkeys(shown for case in cases for shown in case.pictures()))


def _case(rounds: tuple[Round, ...], target: PictureKey) -> Case:
    disliked = tuple(each for each in marks_after(rounds).disliked if each != target)
    # A dislike also took back an earlier like.
    bare = (replace(step, dislike=(), unmark=step.unmark + step.dislike) for step in rounds)
    return Case(tuple(bare), target, disliked)
