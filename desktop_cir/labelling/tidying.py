"""Give a triplet its one spelling, and refuse one that could teach nothing."""

import re
from collections.abc import Sequence
from dataclasses import replace

from desktop_cir.errors import CirError
from desktop_cir.labelling.triplet import Triplet
from desktop_cir.search.marks import Shown, marks_after
from desktop_cir.search.request import Crop, Request, Round, Source


def tidy(rounds: Sequence[Round], target: Source) -> Triplet:
    """Pictures are compared as they are named, so name them by content where that is known."""
    within_limits = Request(tuple(rounds)).rounds
    tidied = tuple(_tidy_round(step, target) for step in within_limits)
    marks = marks_after(tidied)
    if not any(step.text or any(edit.text for edit in step.edits) for step in tidied):
        if not marks.has_pictures:
            raise CirError("A label needs a search. Give it some text or a reference picture.")
        if Shown(target) in marks.references:
            raise CirError("The target is the reference itself. Choose another picture.")
    return Triplet(tidied, target)


def _tidy_round(step: Round, target: Source) -> Round:
    def without_target(marked: tuple[Source, ...]) -> tuple[Source, ...]:
        """A mark on the target would give the answer away."""
        return tuple(dict.fromkeys(each for each in marked if each != target))

    return replace(
        step,
        text=_tidy_text(step.text),
        crop=step.crop and Crop(*map(float, step.crop)),
        closeness=None if step.closeness is None else float(step.closeness),
        like=without_target(step.like),
        dislike=without_target(step.dislike),
        unmark=without_target(step.unmark),
    )


def _tidy_text(text: str) -> str:
    """Only what every exported format can hold: no null, no half of a surrogate pair."""
    text = text.encode(errors="replace").decode().replace("\0", " ")
    return re.sub("\r\n?", "\n", text).strip()
