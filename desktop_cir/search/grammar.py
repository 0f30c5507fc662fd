"""The words that give feedback its structure, read from the vocabulary's grammar file."""

from dataclasses import dataclass
from functools import cache

from desktop_cir.search.vocabulary import read_resource


@dataclass(frozen=True)
class Pole:
    """One end of a scale."""

    adjective: str
    opposite: str


@dataclass(frozen=True)
class Grammar:
    markers: dict[str, str]  # words to the kind of marker
    comparisons: dict[str, str]
    verdicts: dict[str, str]
    facts: dict[str, str]
    filler: frozenset[str]
    seeking: frozenset[str]
    verbs: frozenset[str]
    prepositions: frozenset[str]
    not_absences: frozenset[str]
    facet_names: dict[str, str]
    adjectives: dict[str, Pole]
    comparatives: dict[str, Pole]


@cache
def grammar() -> Grammar:
    fields = read_resource("grammar")
    adjectives: dict[str, Pole] = {}
    comparatives: dict[str, Pole] = {}
    wordings = fields["scales"]["wordings"]
    for line in fields["scales"]["pairs"].strip().splitlines():
        ends = [end.split() for end in line.split("|")]
        for (adjective, *forms), (opposite, *_) in (ends, ends[::-1]):
            pole = Pole(wordings.get(adjective, adjective), wordings.get(opposite, opposite))
            adjectives[adjective] = pole
            comparatives.update(dict.fromkeys(forms, pole))
    return Grammar(
        markers=_by_phrase(fields["markers"]),
        comparisons=_by_phrase(fields["comparisons"]),
        verdicts=_by_phrase(fields["verdicts"]),
        facts=_by_phrase(fields["facts"]),
        filler=frozenset(_phrases(fields["words"]["filler"])),
        seeking=frozenset(_phrases(fields["words"]["seeking"])),
        verbs=frozenset(_phrases(fields["words"]["verbs"])),
        prepositions=frozenset(_phrases(fields["words"]["prepositions"])),
        not_absences=frozenset(_phrases(fields["words"]["not absences"])),
        facet_names=_by_phrase(fields["facets"]),
        adjectives=adjectives,
        comparatives=comparatives,
    )


def _phrases(text: str) -> list[str]:
    return [phrase.strip() for phrase in text.split(",")]


def _by_phrase(lists: dict[str, str]) -> dict[str, str]:
    return {phrase: kind for kind, text in lists.items() for phrase in _phrases(text)}
