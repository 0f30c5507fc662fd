"""Find phrases that compare a whole facet with the reference's, such as "same colour"."""

import re
from functools import cache

from desktop_cir.search.grammar import grammar
from desktop_cir.search.vocabulary import COLOUR

OPPOSITES = {"same": "other", "other": "same"}


def take_comparisons(tokens: list[str]) -> tuple[dict[str, str], list[str]]:
    """Each facet's comparison ("same", "other", "any" or "original"), and the other tokens."""
    found: dict[str, str] = {}
    words = grammar()

    def take(match: re.Match[str]) -> str:
        kind = words.verdicts.get(match["verdict"]) or words.comparisons.get(match["kind"])
        if match["names"] and not kind and not match["negated"]:
            return match[0]
        kind = kind or "same"
        if match["negated"]:
            kind = OPPOSITES.get(kind, kind)
        named = [words.facet_names.get(word) for word in (match["names"] or "").split()]
        found.update(dict.fromkeys(list(filter(None, named)) or [COLOUR], kind))
        return "except" if kind == "any" and match["but"] else ","

    return found, _pattern().sub(take, " ".join(tokens)).split()


@cache
def _pattern() -> re.Pattern[str]:
    words = grammar()
    name = f"(?:{'|'.join(words.facet_names)})"
    return re.compile(
        rf"""(?<!\S)(?:
            (?P<negated>(?:not|don't|dont|hate|dislike)(?:\ like|\ want|\ in)?(?:\ the|\ a)?\ )?
            (?:(?P<kind>{_any_of(words.comparisons)})(?:\ the|\ its)?(?:\ same)?\ )?
            (?P<names>{name}(?:\ (?:and|,)\ (?:the\ )?{name})*)
            (?!\ (?:to|into|from)\b)  # "Change the colour to red" names the new value itself.
            (?:\ (?P<verdict>{_any_of(words.verdicts)}))?
            (?P<but>\ but)?
        | matching | to\ match | (?:that|which)\ match(?:es)? )(?!\S)""",
        re.VERBOSE,
    )


def _any_of(phrases: dict[str, str]) -> str:
    return "|".join(map(re.escape, phrases))
