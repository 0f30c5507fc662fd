"""The default score taken apart, and the kind of search that it belongs to."""

from collections.abc import Iterator

import numpy as np

from desktop_cir.arrays import Floats, Mask
from desktop_cir.search.composition import HALF_DESCRIBED
from desktop_cir.search.evidence import Evidence, Finding, Having, Leaning, Resembling
from desktop_cir.search.intent import COMPARISON_CHIPS
from desktop_cir.search.intent_query import IntentQuery
from desktop_cir.search.marks import Marks
from desktop_cir.search.mentions import LookingLike
from desktop_cir.search.norms import Pictures
from desktop_cir.search.reply import Chip
from desktop_cir.search.vocabulary import COLOUR, SUBJECT

OF_REFERENCE = ("likeness", "kept subject", "kept colour", "kept value")
OF_WORDS = ("description", "details", "wanted subject", "wanted colour", "wanted value", "unwanted")
OF_MARKS = ("likes", "dislikes", "marked subject", "marked colour", "marked value")
KEYWORDS, COMPOSER = "keywords", "composer"
PARTS = (*OF_REFERENCE, *OF_WORDS, *OF_MARKS, KEYWORDS, COMPOSER)

# A ranker has weights for each, since the reference's colours help one kind and mislead another.
KINDS = (
    "words",
    "picture",
    "marks",
    "new details",
    "new colour",
    "new subject",
    "new colour and subject",
)


class Parts:
    def __init__(self, query: IntentQuery, marks: Marks) -> None:
        self._marks = marks
        self._named = list(_named(query.findings, len(marks.liked) + len(marks.disliked)))
        self._wished = [each for each in query.findings if each.chip and each.chip.role != "seen"]

    @property
    def kind(self) -> str:
        if self._marks.liked or self._marks.disliked:
            return "marks"
        if not self._marks.references:
            return "words"
        changed = [
            facet
            for facet in (COLOUR, SUBJECT)
            if any(_changes(finding, facet) for finding in self._wished)
        ]
        if changed:
            return f"new {' and '.join(changed)}"
        return "new details" if self._wished else "picture"

    def scores(self, pictures: Pictures) -> dict[str, Floats]:
        """Only the parts that this search has. They sum to `IntentQuery.scores`."""
        scores: dict[str, Floats] = {}
        for name, evidence in self._named:
            scores[name] = scores.get(name, 0) + evidence.score(pictures)
        return scores

    def objections(self, pictures: Pictures) -> Mask:
        """Which pictures seem to show something that the search rules out."""
        against = np.zeros(len(pictures.vectors), bool)
        for evidence, chip in self._wished:
            if chip and (chip.role == "unwanted" or _compares(chip, "other")):
                against |= evidence.met(pictures) < 0.5
        return against


def is_comparison(chip: Chip) -> bool:
    """As "same colour" is, whose words describe no picture."""
    return any(_compares(chip, kind) for kind in COMPARISON_CHIPS)


def _compares(chip: Chip, kind: str) -> bool:
    return chip.text.startswith(COMPARISON_CHIPS[kind].format(""))


def _changes(finding: Finding, facet: str) -> bool:
    evidence, chip = finding.evidence, finding.chip
    is_about = isinstance(evidence, Having) and evidence.facet == facet
    return is_about and not (chip and _compares(chip, "same"))


def _named(findings: list[Finding], marked: int) -> Iterator[tuple[str, Evidence]]:
    # The marks' evidence follows the reference's and the words', and opens with a likeness to each.
    likenesses = [at for at, each in enumerate(findings) if isinstance(each.evidence, Resembling)]
    marks_from = likenesses[-marked] if marked else len(findings)
    for at, finding in enumerate(findings):
        yield _name(finding.evidence, finding.chip, at >= marks_from), finding.evidence


def _name(evidence: Evidence, chip: Chip | None, is_from_marks: bool) -> str:
    if chip and chip.role == "unwanted":
        return "unwanted"
    if isinstance(evidence, Resembling):
        return ("likes" if evidence.weight > 0 else "dislikes") if is_from_marks else "likeness"
    if isinstance(evidence, Leaning):
        is_description = evidence.threshold == HALF_DESCRIBED and not evidence.insistence
        return "description" if is_description else "details"
    if isinstance(evidence, Having):
        facet = evidence.facet if evidence.facet in (SUBJECT, COLOUR) else "value"
        is_wanted = chip and chip.role == "wanted"
        return f"{'marked' if is_from_marks else 'wanted' if is_wanted else 'kept'} {facet}"
    if isinstance(evidence, LookingLike):
        return KEYWORDS if evidence.weight > 0 else "unwanted"
    return COMPOSER
