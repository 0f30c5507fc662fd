"""The facets that a picture is described by, and the words for their values."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

SUBJECT, COLOUR, PATTERN, MATERIAL = "subject", "colour", "pattern", "material"
STYLE, SETTING, DETAIL, CHATTER = "style", "setting", "detail", "chatter"
ATTRIBUTES = (COLOUR, PATTERN, MATERIAL)  # in the order that they stand before a noun
# A picture has one value of each of these, so a new wish replaces the old. Details add up.
EXCLUSIVE = (SUBJECT, *ATTRIBUTES, STYLE, SETTING)


@dataclass(frozen=True)
class Term:
    """One value of a facet. Jeans are of the family trousers, and so are trousers themselves."""

    facet: str
    name: str
    family: str

    def covers(self, other: "Term") -> bool:
        return self.facet == other.facet and self.name in (other.name, other.family)


@dataclass(frozen=True)
class Facet:
    prompts: tuple[str, ...]
    terms: tuple[Term, ...]
    spellings: dict[str, Term]
    modifiers: frozenset[str]


def read_resource(name: str) -> dict[str, Any]:
    file = files("desktop_cir.resources") / "vocabulary" / f"{name}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8"))


@cache
def facets() -> dict[str, Facet]:
    return {name: _read_facet(name) for name in (*EXCLUSIVE, DETAIL, CHATTER)}


def term_for(words: str) -> Term | None:
    """The term that these words spell, in the singular or the plural."""
    spellings = _spellings()
    singulars = (re.sub("s$", "", words), re.sub("es$", "", words), re.sub("ies$", "y", words))
    for form in (words, *singulars, words + "s", words.replace("-", " ")):
        if form in spellings:
            return spellings[form]
    return None


@cache
def _spellings() -> dict[str, Term]:
    """Without the chatter, whose words can be part of a description, as in "work boots"."""
    spellings = (facets()[name].spellings for name in (*EXCLUSIVE, DETAIL))
    return {words: term for facet in spellings for words, term in facet.items()}


def _read_facet(name: str) -> Facet:
    fields = read_resource(name)
    spellings = dict(_read_families(name, fields["families"]))
    terms = tuple(dict.fromkeys(spellings.values()))
    return Facet(tuple(fields["prompts"]), terms, spellings, frozenset(fields.get("modifiers", ())))


def _read_families(facet: str, text: str) -> Iterator[tuple[str, Term]]:
    """Each line is "family/synonym: member/synonym, member"."""
    for line in filter(None, text.splitlines()):
        entries = [entry.strip().split("/") for entry in line.replace(":", ",").split(",")]
        for synonyms in entries:
            term = Term(facet, synonyms[0], family=entries[0][0])
            yield from ((spelling, term) for spelling in synonyms)
