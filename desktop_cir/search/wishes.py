"""Read a clause as wishes: values of a facet, comparatives, and details in the user's own words."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from desktop_cir.search.clauses import Clause
from desktop_cir.search.grammar import Pole, grammar
from desktop_cir.search.vocabulary import (
    CHATTER,
    COLOUR,
    DETAIL,
    MATERIAL,
    SETTING,
    STYLE,
    SUBJECT,
    Term,
    facets,
    term_for,
)

LONGEST_TERM = 4
LONGEST_GUESS = 4
PLACE = "place"

# The term that an unknown word stands for. When the word should be a noun, the flag is set.
Guess = Callable[[str, bool], Term | None]


@dataclass(frozen=True)
class Wish:
    text: str
    facet: str = DETAIL
    wanted: bool = True
    terms: tuple[Term, ...] = ()  # any of which meets the wish
    slot: str = ""  # A later wish for the same slot replaces this one.
    # A comparative moves from the reference towards the first text and away from the second.
    scale: tuple[str, str] | None = None
    steps: int = 1  # "darker", then "darker" again. 0 once the reference has changed.
    link: str = "with"  # what joins a detail to the subject; "before" for an adjective
    about: str = ""  # what a value is for, as in "make the bike green"


@dataclass(frozen=True)
class Span:
    text: str
    term: Term | None

    @property
    def facet(self) -> str:
        return self.term.facet if self.term else DETAIL


def wishes_of(clause: Clause, guess: Guess) -> list[Wish]:
    return [wish for part in _split_at_prepositions(clause) for wish in _read(part, guess)]


def spans_of(words: list[str]) -> list[Span]:
    """The words, with each run that spells a term joined, longest first."""
    spans, start = [], 0
    while start < len(words):
        runs = (words[start : start + n] for n in range(LONGEST_TERM, 0, -1))
        text = next((each for each in map(" ".join, runs) if term_for(each)), words[start])
        spans.append(Span(text, None if text in grammar().filler else term_for(text)))
        start += len(text.split())
    return spans


def _split_at_prepositions(clause: Clause) -> list[Clause]:
    """Two wishes in "a dress in red" and "no buckle in red", but one in "a strap on the side"."""
    words = clause.content
    if term_for(" ".join(words)):
        return [clause]
    for index, word in enumerate(words[1:], 1):
        if word in grammar().prepositions or word in ("as", "of", "for"):
            before, after = Clause(words=words[:index]), Clause(words=words[index:])
            last = spans_of(before.content)[-1]
            names_value = last.facet != DETAIL and not clause.adds
            gives_value = word == "in" and _are_values(spans_of(after.content))
            if (names_value and word != "of") or gives_value or last.facet == STYLE:
                rest = _split_at_prepositions(after)
                return [replace(clause, words=before.words), *rest] if after.content else [clause]
            break
    return [clause]


def _read(clause: Clause, guess: Guess) -> Iterator[Wish]:
    words, wanted = clause.content, clause.mood in ("want", "more")
    if not words:
        return
    if comparative := next((word for word in words if word in grammar().comparatives), None):
        rest = Clause(words=[word for word in words if word != comparative]).content
        pole = grammar().comparatives[comparative]
        if _are_values(spans_of(rest)):  # "a darker brown", "a longer skirt"
            yield from _read(replace(clause, words=rest), guess)
            words, rest = [comparative], []
        yield _comparative(" ".join(words), pole, " ".join(rest), wanted)
        return

    spans, text = spans_of(words), " ".join(words)
    if len(words) <= LONGEST_GUESS and not any(span.term for span in spans):
        expects_noun = not clause.adds and (clause.opener == "to" or _has_article(clause))
        term = guess(text, expects_noun)
        if term and term.facet == CHATTER and clause.mood == "want" and not clause.adds:
            yield Wish(text, CHATTER, slot=text)
            return
        spans = [Span(text, term)] if term and term.facet != CHATTER and len(words) < 3 else spans
    names_value = _are_values(spans) or (spans[-1].facet == SUBJECT and _has_article(clause))
    if clause.mood == "less" or (clause.mood == "more" and not names_value):
        pole = grammar().adjectives.get(words[0], Pole(words[0], ""))
        noun = " ".join(words[1:])
        yield _comparative(f"{clause.mood} {text}", pole, noun, clause.mood == "more")
    elif _are_values(spans):
        yield from _values(spans, wanted)
    elif (
        words[0] in grammar().prepositions and _are_values(spans[1:]) and spans[-1].facet == SETTING
    ):
        yield from _values(spans[1:], wanted)  # "at sunset"
    elif wanted and spans[-1].facet in (COLOUR, MATERIAL) and not _place(clause):
        start = next(index for index in range(len(spans)) if _are_values(spans[index:]))
        before, values = Clause(words=_words_of(spans[:start])), _values(spans[start:], wanted)
        if _words_before(clause)[-1:] == ["the"] and before.content:
            yield from (_value_of(before.content, value) for value in values)
        else:  # "shiny gold"
            yield from (*_read(before, guess), *values)
    elif words[0].endswith("ing") and words[1:2] in (["a"], ["an"], ["the"]):
        yield Wish(text, wanted=wanted, slot=words[0], link="")  # "riding a horse"
    elif place := _place(clause):
        slot = "for" if place.startswith("for ") else PLACE
        yield Wish(place, wanted=wanted, slot=slot, link="")
    elif spans[-1].facet == SUBJECT and not clause.adds and not _has_preposition(spans):
        yield from _subject(spans, wanted, guess)
    else:
        is_adjective = len(words) == 1 and not clause.adds and clause.opener in ("", "not")
        link = "before" if is_adjective and not _has_article(clause) else "with"
        yield Wish(text, wanted=wanted, slot=_head_of(words), link=link)


def _value_of(noun: list[str], value: Wish) -> Wish:
    """In "make the legs black" the value is a part's. A whole thing takes it as its own."""
    if spans_of(noun)[-1].facet == SUBJECT:
        return replace(value, about=" ".join(noun))
    return Wish(" ".join([value.text, *noun]), slot=_head_of(noun))


def _has_preposition(spans: list[Span]) -> bool:
    return any(span.text in grammar().prepositions for span in spans)


def _words_of(spans: list[Span]) -> list[str]:
    return " ".join(span.text for span in spans).split()


def _are_values(spans: list[Span]) -> bool:
    """Whether the words only name values of facets other than the subject."""
    extras = facets()[COLOUR].modifiers | grammar().filler | {"and", "or", "print", "pattern"}
    valued = [span for span in spans if span.facet != DETAIL]
    return (
        bool(valued)
        and all(span.facet != SUBJECT for span in valued)
        and all(span.text in extras for span in spans if span.facet == DETAIL)
    )


def _values(spans: list[Span], wanted: bool) -> Iterator[Wish]:
    """One wish for each facet. Words such as "pale" and "and" go with the value after them."""
    grouped: dict[str, list[Span]] = {}
    waiting: list[Span] = []
    for span in spans:
        if span.term and span.facet != DETAIL:
            grouped.setdefault(span.facet, []).extend([*waiting, span])
            waiting = []
        elif span.text not in grammar().filler:
            waiting.append(span)
    for facet, group in grouped.items():
        text = " ".join(span.text for span in group)
        terms = tuple(span.term for span in group if span.term and span.facet == facet)
        yield Wish(text, facet, wanted, terms, slot=facet)


def _subject(spans: list[Span], wanted: bool, guess: Guess) -> Iterator[Wish]:
    """In "pale blue strappy sandals", a colour and the subject "strappy sandals"."""
    # What stands before a filler word is talk, as in "hoping for trousers".
    fillers = [index for index, span in enumerate(spans) if span.text in ("a", "an", "for", "some")]
    if fillers and not any(span.term for span in spans[: fillers[-1]]):
        spans = spans[fillers[-1] + 1 :]
    *before, noun = spans
    assert noun.term
    values: list[Span] = []
    others: list[Span] = []
    for span, following in zip(before, spans[1:], strict=True):
        is_modifier = following.facet == COLOUR and _are_values([span, following])
        is_value = span.facet not in (DETAIL, SUBJECT) or is_modifier
        # "No black boots" is against neither black nor boots, so it stays in one piece.
        (values if is_value and wanted else others).append(span)
    yield from _values(values, wanted)
    text = " ".join(span.text for span in (*others, noun))
    if others and not wanted:
        yield Wish(text, wanted=False)
        return
    # A hot dog is no dog, which only the encoder knows.
    reading = guess(text, True) if others else noun.term
    is_one = reading and noun.term.family == reading.family
    yield Wish(text, SUBJECT, wanted, (noun.term,) if is_one else (), slot=SUBJECT)


def _comparative(label: str, pole: Pole, noun: str, towards: bool) -> Wish:
    this = f"{pole.adjective} {noun}".strip()
    opposite = f"{pole.opposite} {noun}".strip() if pole.opposite else ""
    slot = " ".join([*sorted([pole.adjective, pole.opposite]), noun])
    scale = (this, opposite) if towards else (opposite, this)
    return Wish(label, slot=slot, scale=scale, link="with" if noun else "before")


def _place(clause: Clause) -> str:
    """The clause from its preposition on, if it starts with one. "In" and "for" are also filler."""
    before, words = _words_before(clause), clause.content
    article = before[-1:] if before[-1:] in (["a"], ["an"], ["the"]) else []
    verb, preposition = ["", "", *before[: len(before) - len(article)]][-2:]
    if words[0] in grammar().prepositions and len(words) > 1:
        return " ".join(words)
    is_where = preposition == "in" and (article or not term_for(words[-1]))
    is_purpose = preposition == "for" and verb not in grammar().seeking
    return " ".join([preposition, *article, *words]) if is_where or is_purpose else ""


def _has_article(clause: Clause) -> bool:
    return _words_before(clause)[-1:] in (["a"], ["an"], ["as"])


def _words_before(clause: Clause) -> list[str]:
    """The filler that opens the clause."""
    return clause.words[: clause.words.index(clause.content[0])]


def _head_of(words: list[str]) -> str:
    """The noun that a detail is about: "laces" in both "black laces" and "laces at the back"."""
    end = next((i for i, word in enumerate(words) if i and word in grammar().prepositions), None)
    return words[:end][-1].removesuffix("less").removesuffix("s")
