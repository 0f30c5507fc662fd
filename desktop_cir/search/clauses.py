"""Cut feedback into clauses, and tell from its small words what each clause is meant to do."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from desktop_cir.search.grammar import grammar
from desktop_cir.search.vocabulary import ATTRIBUTES, COLOUR, DETAIL, term_for

# Whatever is not a space or a mark of punctuation is part of a word, in any script.
TOKEN = re.compile(r"w/o?(?!\w)|(?:[^\s,;.!?:()&+/，。、；]|(?<=\d)[.,:/](?=\d))+|\S")
PUNCTUATION = frozenset(",;.!?:()-–—，。、；")
LONGEST_MARKER = 3
MAX_CLAUSES = 16
SWAP_ENDS = frozenset({"with", "for", "to", "into"})
NEGATIVE = ("not", "less")


@dataclass
class Clause:
    mood: str = "want"  # or "not", "less", "more", "forget"
    adds: bool = False  # It follows "with", so it cannot replace the subject.
    opener: str = ""  # the marker's own words
    words: list[str] = field(default_factory=list)

    @property
    def content(self) -> list[str]:
        """The words without the filler at either end."""
        kept = [index for index, word in enumerate(self.words) if word not in grammar().filler]
        if not kept:
            return []
        takes_object = self.words[kept[-1]] in grammar().prepositions  # "a person holding it"
        return self.words[kept[0] : kept[-1] + 1 + takes_object]


def tokens_of(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", text).lower()
    plain = re.sub('["“”]', " ", re.sub("[’‘`´]", "'", plain))
    plain = re.sub(r"\bnon-", "non ", re.sub(r"\b(\w+)-free\b", _as_negation, plain))
    plain = re.sub(r"(?<!multi)(?<=\w)-(?:colou?red|patterned|printed)\b", "", plain)
    plain = re.sub(r"\bno[ -]?(?:one|body)\b", "no people", re.sub(r"\bno\.? (?=\d)", "#", plain))
    return [word for token in TOKEN.findall(plain) if (word := token.strip("'"))]


def clauses_of(tokens: list[str]) -> list[Clause]:
    clauses = [Clause()]
    marked = list(_marked(tokens))
    for (kind, words), (_, following) in zip(marked, [*marked[1:], ("", "")], strict=False):
        current = clauses[-1]
        was_just_negated = current.mood in NEGATIVE and not current.content
        if words in SWAP_ENDS and grammar().markers.get(current.opener) == "swap":
            current.mood = "not"
            clauses.append(Clause(opener="to"))
        elif kind == "rejects":
            rejected = next((each for each in reversed(clauses) if each.content), current)
            rejected.mood = "not" if rejected.mood == "want" else rejected.mood
            clauses.append(Clause())
        elif words in grammar().verbs and _facet_of(current.words[-1:]) not in (None, DETAIL):
            clauses.append(Clause(words=[words]))
        elif words in ("a", "an", "it", "them") and _is_lone_verb(current):
            current.words = [words]  # "stick a bow on it", "dye it black"
        elif kind == "word" or (kind == "swap" and current.content):
            current.words.append(words)
        elif kind in ("and", "or") and _facet_of(current.words[-1:]) == COLOUR == _facet_of(
            [following]
        ):
            current.words.append("or" if kind == "or" else "and")  # "black and white stripes"
        elif was_just_negated and kind in ("with", "more", "verb") and current.opener != "no":
            current.adds |= kind == "with"  # "does not have a buckle", "don't make it red"
        else:
            clauses.append(_opened_by(kind, words, current, following))
    return _tidied(clauses)


def at_most(clauses: list[Clause]) -> list[Clause]:
    """Each clause costs a run of the encoder, so those past the limit are read together."""
    rest = clauses[MAX_CLAUSES:]
    wanted = [word for each in rest if each.mood in ("want", "more") for word in each.content]
    unwanted = [word for each in rest if each.mood in NEGATIVE for word in each.content]
    together = Clause(adds=True, words=wanted), Clause("not", adds=True, words=unwanted)
    return [*clauses[:MAX_CLAUSES], *(clause for clause in together if clause.content)]


def _as_negation(free: re.Match[str]) -> str:
    return free[0] if free[0] in grammar().not_absences else f"no {free[1]},"


def _marked(tokens: list[str]) -> Iterator[tuple[str, str]]:
    """Each word or marker, with its kind."""
    start = 0
    while start < len(tokens):
        phrases = (" ".join(tokens[start : start + n]) for n in range(LONGEST_MARKER, 0, -1))
        words = next((each for each in phrases if each in grammar().markers), tokens[start])
        yield "break" if words in PUNCTUATION else grammar().markers.get(words, "word"), words
        start += len(words.split())


def _opened_by(kind: str, words: str, current: Clause, following: str) -> Clause:
    if kind in ("not", "less", "more", "forget"):
        has_nothing_yet = not current.content
        return Clause(
            kind, adds=words == "without" or (current.adds and has_nothing_yet), opener=words
        )
    if kind == "or":
        return Clause(
            current.mood, current.adds, "or" if current.mood == "want" else current.opener
        )
    if kind == "and":
        # "Without laces and buckles" is a list, but "no buckle and brown" starts a new wish.
        is_list = current.opener not in ("no", "not", "less") and following not in grammar().filler
        if current.mood == "not" and is_list and _facet_of([following]) not in ATTRIBUTES:
            return Clause("not", current.adds, current.opener)
        return Clause(adds=current.adds and following not in ("is", "are", "it", "in"))
    return Clause(adds=kind == "with", opener=words)


def _tidied(clauses: list[Clause]) -> list[Clause]:
    said = Clause()
    for clause, after in pairwise(clauses):
        said = clause if clause.content else said
        if after.mood == "not" and not after.content and clause.words[-1:] in (["is"], ["are"]):
            said.mood = "not"  # "Black is not what I want."
        is_complaint = after.opener == "too" and clause.words[-1:] in (["is"], ["are"])
        if is_complaint and grammar().adjectives.keys().isdisjoint(after.words):
            said.mood, after.words = "not", []  # "Black is too boring", unlike "too dark".
    for clause, after in zip(clauses, [*clauses[1:], Clause()], strict=True):
        if clause.mood == "not" and clause.content[-1:] == ["enough"]:  # "not dark enough"
            clause.mood, clause.words = "more", clause.content[:-1]
        if clause.content[-2:] in (["on", "it"], ["on", "them"], ["in", "it"]):
            clause.words, clause.adds = clause.content[:-2], True
        if clause.opener == "put" and clause.content[-1:] == ["back"]:
            clause.words = clause.content[:-1]
        is_attribute = _facet_of(after.content[-1:]) in ATTRIBUTES
        if after.opener == "to" and is_attribute and _facet_of(clause.content[-1:]) == DETAIL:
            # "Change the laces to red" asks for red laces.
            after.words, after.adds, clause.words = after.content + clause.content, True, []
    return [clause for clause in clauses if clause.content]


def _is_lone_verb(clause: Clause) -> bool:
    """One that gives an order. In "riding a horse" the verb is part of the picture."""
    words = clause.content
    if (
        words != clause.words[-1:]
        or not words
        or term_for(words[0])
        or words[0] in grammar().prepositions
    ):
        return False
    return not words[0].endswith("ing")


def _facet_of(words: list[str]) -> str | None:
    if not words:
        return None
    term = term_for(words[0])
    return term.facet if term else DETAIL
