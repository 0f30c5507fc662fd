"""The default composer: weigh each part of the intent as evidence, and add it up."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from desktop_cir.arrays import Floats, unit
from desktop_cir.errors import CirError
from desktop_cir.search import weights
from desktop_cir.search.evidence import Evidence, Finding, Having, Leaning, avoiding
from desktop_cir.search.intent import Intent, intent_after
from desktop_cir.search.intent_query import IntentQuery, Reading
from desktop_cir.search.marks import Shown
from desktop_cir.search.norms import Pictures, covered_by
from desktop_cir.search.phrasing import contrast, describe, frame, restate, signed_words
from desktop_cir.search.query import Context
from desktop_cir.search.reference import Reference
from desktop_cir.search.reply import Chip
from desktop_cir.search.request import Round
from desktop_cir.search.taste import evidence_from_marks
from desktop_cir.search.vocabulary import COLOUR, DETAIL, SUBJECT, facets
from desktop_cir.search.wishes import Wish, spans_of

# In standard deviations above the library's mean: a picture that shows half of a description, and
# the furthest that a reference is taken to be from a detail that it may well have already.
HALF_DESCRIBED = 1.5
FURTHEST_START = 0.5
NO_NOUN = "photo"


def compose_intent(rounds: tuple[Round, ...], context: Context) -> IntentQuery:
    query = _Composition(rounds, context).query(with_sentence=bool(context.trained))
    return with_trained(query, context)


def compose_trained(rounds: tuple[Round, ...], context: Context) -> IntentQuery:
    """What was learned and nothing else, which is how papers measure a method."""
    if not context.trained:
        raise CirError("The active version has no trained composer. Train one first.")
    return with_trained(replace(compose_untrained(rounds, context), findings=[]), context)


def with_trained(query: IntentQuery, context: Context) -> IntentQuery:
    for part in context.trained:
        query = part.added_to(query, context.embedder)
    return query


def compose_untrained(rounds: tuple[Round, ...], context: Context) -> IntentQuery:
    return _Composition(rounds, context).query()


class _Composition:
    def __init__(self, rounds: tuple[Round, ...], context: Context) -> None:
        self._embedder, self._norms = context.embedder, context.norms
        self._intent = intent_after(rounds, context.guess)
        shown = self._intent.marks.references
        self._reference = (
            Reference(self._pictures(shown), self._intent, self._norms) if shown else None
        )

    def query(self, *, with_sentence: bool = False) -> IntentQuery:
        intent, marks = self._intent, self._intent.marks
        subject = self._kept_name(SUBJECT)
        colour = self._kept_name(COLOUR) if COLOUR in intent.comparisons else ""
        description, change = describe(intent, subject, colour), describe(intent, "", colour)
        nouns = (*(wish.text for wish in intent.wanted(SUBJECT)), intent.scene, subject, NO_NOUN)
        noun = next(filter(None, nouns))
        contrasts = {wish: contrast(wish, noun) for wish in intent.wishes if _needs_contrast(wish)}
        # All at once, so that every core takes part.
        texts = [description, change] if change else []
        texts += filter(None, [restate(intent)] if with_sentence else [])
        self._embedder.texts([*texts, *(text for pair in contrasts.values() for text in pair)])

        findings: list[Finding] = []
        if self._reference:
            findings += self._reference.findings(earlier=self._pictures(marks.replaced[-1:]))
        first_of_words = len(findings)
        if change:
            scene = Chip(intent.scene, "wanted") if intent.scene else None
            findings.append(Finding(self._reading_as(description, weights.DESCRIPTION), scene))
            findings.append(Finding(self._reading_as(change, weights.CHANGE)))
        for wish in intent.wishes:
            chip = Chip(wish.text, "wanted" if wish.wanted else "unwanted")
            findings += (Finding(each, chip) for each in self._for_wish(wish, contrasts.get(wish)))
        of_words = findings[first_of_words:]
        liked, disliked = (self._pictures(map(Shown, s)) for s in (marks.liked, marks.disliked))
        findings += map(Finding, evidence_from_marks(liked, disliked, intent, self._norms))
        described = self._embedder.text(description) if change and noun != NO_NOUN else None
        read = partial(self._reading, of_words, liked.vectors)
        return IntentQuery(self._norms, findings, described, intent.facts, _phrases(intent), read)

    def _reading(self, of_words: list[Finding], liked: Floats) -> Reading:
        shown = self._pictures(self._intent.marks.references).vectors
        pulls = [evidence.pull(self._norms) for evidence, _ in of_words]
        return Reading(
            pictures=np.concatenate([shown, liked]),
            shown=self._intent.marks.exemplars,
            reference=unit((shown if len(shown) else liked).sum(axis=0)),
            sentence=restate(self._intent),
            frame=frame(self._intent),
            has_detail=any(wish.facet == DETAIL for wish in self._intent.wishes),
            words=signed_words(self._intent),
            wished=unit(sum(pulls, np.zeros_like(self._norms.mean))),
        )

    def _for_wish(self, wish: Wish, pair: tuple[str, str] | None) -> Iterator[Evidence]:
        if pair:
            yield self._contrasting(wish, *pair)
        if not _is_in_vocabulary(wish):
            return
        if not wish.wanted:
            yield avoiding(wish.facet, covered_by(wish.terms, wish.facet))
            return
        weight = weights.WANTED[wish.facet] / len(self._intent.wanted(wish.facet))
        weight *= 1 if self._intent.marks.has_pictures else weights.WITHOUT_PICTURES
        shares = covered_by(wish.terms, wish.facet, relatives=weights.RELATIVES)
        if wish.facet == COLOUR:
            # Jeans are trousers through and through, but burgundy is a lesser answer to "red".
            is_named = [term in wish.terms for term in facets()[COLOUR].terms]
            shares = np.where(is_named, shares, shares.clip(0, weights.SHADES)).astype(np.float32)
        yield Having(wish.facet, shares, weight)

    def _contrasting(self, wish: Wish, towards: str, away: str) -> Evidence:
        difference = self._embedder.text(towards) - self._embedder.text(away)
        direction = self._norms.standardised(difference if wish.wanted else -difference)
        weight = weights.COMPARATIVE if wish.scale else weights.DETAIL
        if not self._reference and wish.wanted:
            return Leaning(direction, weight * weights.WITHOUT_PICTURES)
        if not self._reference or not wish.steps:
            return Leaning(direction, weight)
        # Feedback says how a result should differ, so the reference marks what is not enough.
        start = float(self._reference.pictures.along(direction)[0])
        start = start if wish.scale else min(start, FURTHEST_START)
        insistence = weights.INSISTENCE if wish.wanted else weights.INSISTENCE_ON_UNWANTED
        return Leaning(direction, weight, start + weights.STEP * wish.steps, insistence)

    def _reading_as(self, text: str, weight: float) -> Evidence:
        return Leaning(self._norms.standardised(self._embedder.text(text)), weight, HALF_DESCRIBED)

    def _kept_name(self, facet: str) -> str:
        term = self._reference.kept(facet) if self._reference else None
        return term.name if term else ""

    def _pictures(self, shown: Iterable[Shown]) -> Pictures:
        vectors = [self._embedder.picture(each.source, each.crop) for each in shown]
        width = self._embedder.model.dimensions
        return Pictures(np.array(vectors, np.float32).reshape(-1, width), self._norms)


def _needs_contrast(wish: Wish) -> bool:
    # "No people" is also against people who are not the picture's main subject.
    return not _is_in_vocabulary(wish) or (wish.facet == SUBJECT and not wish.wanted)


def _is_in_vocabulary(wish: Wish) -> bool:
    return wish.facet != DETAIL and bool(covered_by(wish.terms, wish.facet).any())


def _names_a_term(wish: Wish) -> bool:
    return any(span.term for span in spans_of(wish.text.split()))


def _phrases(intent: Intent) -> dict[str, float]:
    phrases = {intent.scene: weights.MENTIONED_SCENE} if intent.scene else {}
    for wish in intent.wishes:
        is_value = _is_in_vocabulary(wish)
        # Beside a reference, the encoder finds "a thin strap" better than texts with "strap" do.
        is_seen = intent.marks.has_pictures and wish.wanted and _names_a_term(wish)
        weight = weights.MENTIONED_VALUE if is_value or is_seen else weights.MENTIONED_DETAIL
        if not wish.scale and not (is_value and intent.marks.has_pictures):
            phrases[wish.text] = weight if wish.wanted else -weight
    return phrases
