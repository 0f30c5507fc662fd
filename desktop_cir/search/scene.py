"""A sentence that opens a search without a picture: when to keep it whole, and how to edit it."""

import re
from dataclasses import replace

from desktop_cir.search.clauses import Clause, tokens_of
from desktop_cir.search.grammar import grammar
from desktop_cir.search.vocabulary import DETAIL, SUBJECT, facets
from desktop_cir.search.wishes import Span, Wish, spans_of


def is_noun_phrase(clauses: list[Clause]) -> bool:
    """As "a red dress with pockets" is. It then splits into chips that later rounds can replace."""
    if not clauses or any(len(clause.content) > 2 for clause in clauses[1:]):
        return False
    words = [word for clause in clauses for word in clause.words]
    places = grammar().prepositions - {"in"}
    if any(word in grammar().verbs or word in places for word in words):
        return False
    head, *rest = (spans_of(clause.content) for clause in clauses)
    unknown = [span.text for span in head if not span.term and span.text != "in"]
    subjects = [span for span in head if span.facet == SUBJECT]
    # In "a logo with a lion", a later "an eagle instead" could mean either.
    companions = (
        spans for spans, clause in zip(rest, clauses[1:], strict=True) if clause.mood != "not"
    )
    if len(subjects) > 1 or any(span.facet == SUBJECT for spans in companions for span in spans):
        return False
    # One unknown word may lead, as in "baggy denim jacket". After the noun it may be a verb.
    leads = [head[0].text] if clauses[0].mood == "want" else []
    return unknown in ([], leads) and (bool(subjects) or _are_only_values(head))


def _are_only_values(spans: list[Span]) -> bool:
    return all(span.facet != DETAIL for span in spans)


def split_off_exclusions(text: str, clauses: list[Clause]) -> tuple[str, list[Clause]]:
    """The sentence without what it negates, and the clauses that do so."""
    # In a sentence, "than" and complaints are more often plain words than wishes.
    openers = {words for words, kind in grammar().markers.items() if kind == "not"} - {"than"}
    negated = [_narrowed(each) for each in clauses if each.mood == "not" and each.opener in openers]
    rest = f" {' '.join(tokens_of(text))} "
    for clause in negated:
        opener = f"(?:{re.escape(clause.opener)}|or|nor|and)"
        lead = f"(?:, |but |with |and |i |is |that |do |does )*{opener} (?:have |has |with )?"
        rest = re.sub(rf"(?<= ){lead}{re.escape(' '.join(clause.words))} ", "", rest, count=1)
    rest = rest.strip(" ,.")
    # "No smoking sign" names a thing. "No people" has one word, and is a negation.
    is_a_name = not rest and len(clauses) == 1 and len(clauses[0].content) > 1
    return (" ".join(text.split()), []) if is_a_name or not negated else (rest, negated)


def edited(scene: str, heard: list[Wish]) -> tuple[str, list[Wish]]:
    """The scene with the wishes that it speaks of worked in, and the wishes that remain."""
    remaining = []
    rejected = {wish.text for wish in heard if not wish.wanted}
    for wish in (wish for wish in heard if wish.wanted):
        if (changed := _with(scene, wish, rejected)) is None:
            remaining.append(wish)
        else:
            scene = changed
    for wish in (wish for wish in heard if not wish.wanted):
        lead = r"(?:\b(?:with|and|in|on|a|an|the)\s+)*"
        mention = rf"{lead}\b{re.escape(wish.text.removesuffix('s'))}s?\b"
        scene = " ".join(re.sub(mention, "", scene, flags=re.IGNORECASE).split())
    return scene, [wish for wish in heard if wish in remaining or not wish.wanted]


def _with(scene: str, wish: Wish, rejected: set[str]) -> str | None:
    spans = spans_of(tokens_of(scene))
    texts = [span.text for span in spans]
    if wish.about and wish.about in texts:  # "make the bike green"
        place = texts.index(wish.about)
        has_value = place and spans[place - 1].facet == wish.facet
        texts[place - bool(has_value) : place] = [wish.text]
        return " ".join(texts)
    rivals = [span for span in spans if span.facet == wish.facet != DETAIL]
    if not rivals:
        return None
    named = (span for span in rivals if span.text in rejected)  # "a cat instead of the dog"
    old = next(named, None) or min(rivals, key=lambda span: _distance(span, wish))
    texts[spans.index(old)] = wish.text
    return " ".join(texts)


def _distance(span: Span, wish: Wish) -> int:
    """The vocabulary lists like with like, so a cat replaces the dog and not its owner."""
    terms = facets()[wish.facet].terms
    if wish.facet != SUBJECT or not span.term or not wish.terms or wish.terms[0] not in terms:
        return 0
    return abs(terms.index(span.term) - terms.index(wish.terms[0]))


def _narrowed(clause: Clause) -> Clause:
    """In "a man with no shirt is climbing", the negation ends before the verb."""
    start = clause.words.index(clause.content[0]) + 1
    for index, word in enumerate(clause.words[start:], start):
        if word in grammar().filler | grammar().prepositions or word.endswith("ing"):
            return replace(clause, words=clause.words[:index])
    return clause
