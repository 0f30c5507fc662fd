"""The default composer: weigh each part of the intent as evidence, and add it up."""

import numpy as np

from desktop_cir.arrays import Floats, unit
from desktop_cir.search import weights
from desktop_cir.search.evidence import Evidence, Having, Leaning, Resembling
from desktop_cir.search.intent import COMPARISON_CHIPS, intent_after
from desktop_cir.search.intent_query import IntentQuery
from desktop_cir.search.marks import Shown
from desktop_cir.search.norms import Pictures, by_family, covered_by
from desktop_cir.search.phrasing import contrast, describe
from desktop_cir.search.query import Context
from desktop_cir.search.reply import Chip
from desktop_cir.search.request import Round
from desktop_cir.search.taste import evidence_from_marks
from desktop_cir.search.vocabulary import COLOUR, DETAIL, EXCLUSIVE, STYLE, SUBJECT, Term, facets
from desktop_cir.search.wishes import Wish

# How sure the reading of the reference must be to show as a chip and to enter the description.
SURE_ENOUGH = {SUBJECT: 0.3, COLOUR: 0.5, STYLE: 0.8}
UNREMARKABLE_STYLES = ("photo", "3d render")  # Product shots are read as either.


def compose_intent(rounds: tuple[Round, ...], context: Context) -> IntentQuery:
    return _Composition(rounds, context).query()


class _Composition:
    def __init__(self, rounds: tuple[Round, ...], context: Context) -> None:
        self._embedder, self._norms = context.embedder, context.norms
        self._intent = intent = intent_after(rounds, self._guess)
        self._references = self._pictures(intent.marks.references)
        self._has_reference = bool(intent.marks.references)
        self._chips: dict[str, tuple[Chip, Evidence]] = {}
        self._evidence: list[Evidence] = []

    def query(self) -> IntentQuery:
        intent = self._intent
        subject = self._seen(SUBJECT) if self._keeps(SUBJECT) else None
        colour = self._seen(COLOUR) if intent.comparisons.get(COLOUR) == "same" else None
        subject_name, colour_name = (term.name if term else "" for term in (subject, colour))
        description = describe(intent, subject_name, colour_name)
        change = describe(intent, "", colour_name)
        noun = next(
            (w.text for w in intent.wanted(SUBJECT)), intent.scene or subject_name or "photo"
        )
        contrasts = {w: contrast(w, noun) for w in intent.wishes if self._needs_contrast(w)}
        # All at once, so that every core takes part.
        self._embedder.texts(
            [description, change, *(t for pair in contrasts.values() for t in pair)]
        )

        self._weigh_reference()
        if change:
            whole = self._leaning(self._embedder.text(description), weights.DESCRIPTION)
            self._add(whole, Chip(intent.scene, "wanted") if intent.scene else None)
            self._add(self._leaning(self._embedder.text(change), weights.CHANGE))
        for wish in intent.wishes:
            chip = Chip(wish.text, "wanted" if wish.wanted else "unwanted")
            if wish in contrasts:
                self._add(self._detail(wish, *self._embedder.texts(contrasts[wish])), chip)
            if self._is_in_vocabulary(wish):
                self._add(self._value(wish), chip)
        self._weigh_marks()
        wanted = self._embedder.text(description) if change else None
        return IntentQuery(self._norms, self._evidence, list(self._chips.values()), wanted)

    def _weigh_reference(self) -> None:
        intent = self._intent
        if not self._has_reference:
            return
        changed = [f for f in EXCLUSIVE if f != SUBJECT and not self._keeps(f)]
        is_restyled = STYLE in changed
        weight = weights.LIKENESS * weights.CLOSENESS_RANGE ** (2 * intent.marks.closeness - 1)
        if self._leaves_subject():
            asked = intent.comparisons.values()
            weight *= (
                weights.LIKENESS_FOR_NEW_SUBJECT
                if "same" in asked
                else weights.LIKENESS_FOR_NEW_SUBJECT
            )
        elif is_restyled:
            weight *= weights.LIKENESS_FOR_NEW_STYLE
        departures = [self._norms.without(each, changed) for each in self._references.vectors]
        departure = unit(np.sum(departures, axis=0))
        self._add(Resembling(departure, weight))

        # An earlier reference counts as far as it shows the same kind of thing as the present one.
        if earlier := intent.marks.replaced[-1:]:
            before = self._pictures(earlier)
            share = min(
                1, max(0, 2 * float(before.resemblance(departure)[0]) + weights.EARLIER_BASE)
            )
            vector = self._norms.without(before.vectors[0], changed)
            self._add(Resembling(vector, weight * weights.EARLIER_REFERENCE * share))

        for facet in EXCLUSIVE:
            self._weigh_kept(facet, is_restyled)

    def _weigh_kept(self, facet: str, is_restyled: bool) -> None:
        kind = self._intent.comparisons.get(facet)
        if not kind and (facet not in SURE_ENOUGH or not self._keeps(facet)):
            return
        shares = by_family(facet, self._reference_chances(facet))
        asked = Chip(COMPARISON_CHIPS.get(kind or "", "").format(facet), "wanted")
        if kind == "same":
            self._add(Having(facet, shares, weights.KEPT_ON_REQUEST, floor=0.01), asked)
        elif kind == "other":
            self._add(self._avoiding(facet, shares / shares.max()), asked)
        if self._keeps(facet):
            unasked = (weights.KEPT_ACROSS_STYLES if is_restyled else weights.KEPT).get(facet, 0)
            seen = self._seen(facet)
            is_shown = seen and unasked and seen.family not in UNREMARKABLE_STYLES
            chip = Chip(seen.name, "seen") if seen and is_shown else None
            self._add(
                Having(facet, shares, unasked if facet != STYLE or is_shown else 0, 0.01), chip
            )

    def _weigh_marks(self) -> None:
        marks = self._intent.marks
        liked, disliked = (
            self._pictures(tuple(map(Shown, s))) for s in (marks.liked, marks.disliked)
        )
        spoken = {wish.facet for wish in self._intent.wishes if wish.wanted}
        open_facets = [f for f in EXCLUSIVE if f not in spoken | self._intent.comparisons.keys()]
        self._evidence += evidence_from_marks(liked, disliked, open_facets, self._norms)

    def _value(self, wish: Wish) -> Evidence:
        if not wish.wanted:
            return self._avoiding(wish.facet, covered_by(wish.terms, wish.facet))
        shares = covered_by(wish.terms, wish.facet, relatives=weights.RELATIVES)
        rivals = len(self._intent.wanted(wish.facet))
        return Having(wish.facet, shares, weights.WANTED[wish.facet] / rivals)

    def _avoiding(self, facet: str, shares: Floats) -> Evidence:
        return Having(facet, 1 - shares, weights.UNWANTED, floor=0.02)

    def _detail(self, wish: Wish, towards: Floats, away: Floats) -> Evidence:
        """Wishes are about how a result should differ, so the reference marks where "not" is."""
        direction = self._norms.standardised(towards - away if wish.wanted else away - towards)
        weight = weights.COMPARATIVE if wish.scale else weights.DETAIL[wish.wanted]
        if not self._has_reference or not wish.steps:
            return Leaning(direction, weight, threshold=0.0)
        start = float(self._references.along(direction)[0])
        insistence = weights.INSISTENCE if wish.wanted else weights.INSISTENCE_UNWANTED
        if not wish.scale:  # The reference may be as wished already.
            start = min(start, weights.START_CAP)
        return Leaning(direction, weight, start + weights.STEP * wish.steps, insistence)

    def _needs_contrast(self, wish: Wish) -> bool:
        # "No people" is also against people who are not the picture's main subject.
        return not self._is_in_vocabulary(wish) or (wish.facet == SUBJECT and not wish.wanted)

    def _is_in_vocabulary(self, wish: Wish) -> bool:
        return wish.facet != DETAIL and bool(covered_by(wish.terms, wish.facet).any())

    def _keeps(self, facet: str) -> bool:
        """Whether the reference's own value of a facet is still wanted."""
        if not self._has_reference or self._intent.comparisons.get(facet, "same") != "same":
            return False
        wishes = [wish for wish in self._intent.wishes if wish.facet == facet]
        chances = self._reference_chances(facet)
        return not any(w.wanted or chances @ covered_by(w.terms, facet) > 0.3 for w in wishes)

    def _leaves_subject(self) -> bool:
        terms = [term for wish in self._intent.wanted(SUBJECT) for term in wish.terms]
        overlap = self._reference_chances(SUBJECT) @ covered_by(terms, SUBJECT, relatives=1)
        return not self._keeps(SUBJECT) and overlap < 0.5

    def _seen(self, facet: str) -> Term | None:
        """The reference's family, or its own term where that stands out within the family."""
        if not self._has_reference or facet not in SURE_ENOUGH:
            return None
        chances, terms = self._reference_chances(facet), facets()[facet].terms
        families = by_family(facet, chances)
        if families.max() < SURE_ENOUGH[facet]:
            return None
        best = int(np.argmax(chances * (families == families.max())))
        stands_out = chances[best] > weights.STANDS_OUT * families.max()
        return terms[best if stands_out else int(families.argmax())]

    def _reference_chances(self, facet: str) -> Floats:
        return np.asarray(self._references.chances(facet).mean(axis=0))

    def _leaning(self, direction: Floats, weight: float) -> Leaning:
        return Leaning(self._norms.standardised(direction), weight, threshold=1.5)

    def _add(self, evidence: Evidence, chip: Chip | None = None) -> None:
        self._evidence.append(evidence)
        if chip:
            self._chips[chip.text] = (chip, evidence)

    def _pictures(self, shown: tuple[Shown, ...]) -> Pictures:
        vectors = [self._embedder.picture(each.source, each.crop) for each in shown]
        width = self._embedder.model.dimensions
        return Pictures(np.array(vectors, np.float32).reshape(-1, width), self._norms)

    def _guess(self, word: str, expects_noun: bool) -> Term | None:
        return self._norms.concepts.guess(word, self._embedder.text(word), expects_noun)
