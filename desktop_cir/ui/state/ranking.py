"""The order of results on screen, which changes less than the engine's does."""

from collections.abc import Collection, Iterable

from desktop_cir.search.reply import Result
from desktop_cir.search.request import Source


class Ranking:
    def __init__(self, results: Iterable[Result] = ()) -> None:
        self._results = list(results)
        self._held: set[Source] = set()

    def hold(self, sources: Iterable[Source]) -> None:
        """Keep these cards where they are. The engine leaves marked pictures out of a reply."""
        self._held.update(sources)

    def release(self) -> None:
        self._held.clear()

    def rerank(self, results: Iterable[Result], selected: Result | None) -> None:
        """While the user marks, the selected card stays too, since their keys act on it next."""
        keys = self._held | {selected.picture.key} if self._held and selected else self._held
        held = [(at, each) for at, each in enumerate(self._results) if _shows_any(each, keys)]
        staying = {picture.id for _, each in held for picture in (each.picture, *each.stack)}
        self._results = [each for each in results if each.picture.id not in staying]
        for index, result in held:
            self._results.insert(index, result)

    def extend(self, results: Iterable[Result]) -> None:
        shown = {picture.id for each in self._results for picture in (each.picture, *each.stack)}
        self._results += [each for each in results if each.picture.id not in shown]

    def cards(self, open_stacks: Collection[int]) -> list[Result]:
        cards = []
        for result in self._results:
            cards.append(result)
            if result.picture.id in open_stacks:
                cards += [Result(picture, result.score, result.meets) for picture in result.stack]
        return cards


def _shows_any(result: Result, keys: set[Source]) -> bool:
    return any(picture.key in keys for picture in (result.picture, *result.stack))
