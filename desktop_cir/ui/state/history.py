"""The rounds of a search, with undo, redo and stepping back."""

from dataclasses import replace
from typing import NamedTuple

from desktop_cir.search.marks import marks_after
from desktop_cir.search.request import MAX_CHARACTERS, Request, Round, Source

Rounds = tuple[Round, ...]


class _State(NamedTuple):
    trail: Rounds
    position: int


class History:
    """`trail` holds every round, and the first `position` of them make the search."""

    def __init__(self, rounds: Rounds = ()) -> None:
        self._states = [_State(rounds, len(rounds))]
        self._now = 0

    @property
    def trail(self) -> Rounds:
        return self._states[self._now].trail

    @property
    def position(self) -> int:
        return self._states[self._now].position

    @property
    def rounds(self) -> Rounds:
        return self.trail[: self.position]

    @property
    def depth(self) -> int:
        """How many changes can be undone."""
        return self._now

    @property
    def can_undo(self) -> bool:
        return self._now > 0

    @property
    def can_redo(self) -> bool:
        return self._now < len(self._states) - 1

    def add(self, *steps: Round) -> None:
        """Go on from the current position. Past a search's limits, raise and change nothing."""
        rounds = self.rounds
        for step in steps:
            rounds = _followed_by(rounds, step)
        self._rewrite(Request(rounds).rounds)

    def remove_picture(self, source: Source) -> None:
        """Take out an example; or the reference, and with it every picture that it replaced."""
        references = marks_after(self.rounds).references
        is_reference = bool(references) and references[0].source == source
        rounds = (
            replace(step, image=None, crop=None, example=False)
            if is_reference or (step.example and step.image == source)
            else step
            for step in self.rounds
        )
        self._rewrite(tuple(step for step in rounds if step != Round()))

    def step_to(self, position: int) -> None:
        if 0 < position <= len(self.trail):
            self._become(_State(self.trail, position))

    def undo(self) -> None:
        self._now -= self.can_undo

    def redo(self) -> None:
        self._now += self.can_redo

    def _rewrite(self, rounds: Rounds) -> None:
        if rounds != self.rounds:
            self._become(_State(rounds, len(rounds)))

    def _become(self, state: _State) -> None:
        if state != self._states[self._now]:
            self._states[self._now + 1 :] = [state]
            self._now += 1


def has_query(rounds: Rounds) -> bool:
    marks = marks_after(rounds)
    return bool(marks.references or marked(rounds) or any(step.text for step in rounds))


def marked(rounds: Rounds) -> set[Source]:
    marks = marks_after(rounds)
    return {*marks.liked, *marks.disliked}


def without_marks(rounds: Rounds) -> Rounds:
    bare = (replace(step, like=(), dislike=(), unmark=()) for step in rounds)
    return tuple(step for step in bare if step != Round())


def _followed_by(rounds: Rounds, step: Round) -> Rounds:
    """Small adjustments in a row share a round, so that they do not flood the trail."""
    if rounds and _is_only_crop(rounds[-1]) and _is_only_crop(step):
        return (*rounds[:-1], step)
    if not _is_adjustment(step):
        return (*rounds, step)
    if rounds and _is_adjustment(rounds[-1]) and _edits_fit(rounds[-1], step):
        return _adjusted(rounds[:-1], rounds[-1], step)
    return _adjusted(rounds, step)


def _adjusted(rounds: Rounds, *steps: Round) -> Rounds:
    before, after = marks_after(rounds), marks_after((*rounds, *steps))
    still_marked = {*after.liked, *after.disliked}
    net = Round(
        like=tuple(each for each in after.liked if each not in before.liked),
        dislike=tuple(each for each in after.disliked if each not in before.disliked),
        unmark=tuple(each for each in before.liked + before.disliked if each not in still_marked),
        edits=tuple(edit for step in steps for edit in step.edits),
        closeness=None if after.closeness == before.closeness else after.closeness,
    )
    return rounds if net == Round() else (*rounds, net)


def _is_adjustment(step: Round) -> bool:
    return not (step.image or step.text or step.crop)


def _is_only_crop(step: Round) -> bool:
    return step.crop is not None and step == Round(crop=step.crop)


def _edits_fit(*steps: Round) -> bool:
    return sum(len(edit.text) for step in steps for edit in step.edits) <= MAX_CHARACTERS
