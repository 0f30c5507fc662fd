"""Find feedback about what is known and not seen, such as "under 120" or "in stock"."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from desktop_cir.search.grammar import grammar
from desktop_cir.search.vocabulary import term_for

ANY = "*"
OPPOSITES = {ANY: ANY, "<": ">=", ">=": "<", ">": "<=", "<=": ">", "=": "!=", "!=": "="}
OPERATORS = {"below": "<", "at most": "<=", "above": ">", "at least": ">="}

CURRENCY = r"(?:[$€£¥]|(?:usd|eur|gbp|chf|kr|dollars?|euros?|pounds?|bucks|quid)\b)"
AMOUNT = rf"(?:{CURRENCY} ?)?\d+(?:[.,]\d+)*(?: ?{CURRENCY})?"
MONEY = rf"(?:{CURRENCY} ?\d+(?:[.,]\d+)*|\d+(?:[.,]\d+)* ?{CURRENCY})"
MAX_STEPS = 8
YEAR = r"(?:19|20)\d\d"
# "Over 100" is a price where the clause ends, but not in "over 100 people".
CLAUSE_END = (
    r"(?=\s*(?:$|[,;!?]|\.(?!\d)|(?:and|but|in(?! the| an? )|with|without|no|not|for|if|please)\b))"
)


@dataclass(frozen=True)
class Fact:
    text: str
    field: str
    operator: str
    value: str  # Empty in a comparative, where it is the reference's.
    steps: int = 1  # "cheaper", then "cheaper" again

    def leaves_standing(self, older: "Fact") -> bool:
        """An upper and a lower bound stand together if something can lie between them."""
        if older.field != self.field or (not self.value and self.operator != ANY and older.value):
            return True
        bounds = {fact.operator[0]: fact.value for fact in (older, self) if fact.value}
        return bounds.keys() == {"<", ">"} and float(bounds[">"]) < float(bounds["<"])

    def flipped(self) -> "Fact":
        text = self.text[4:] if self.text.startswith("not ") else f"not {self.text}"
        return replace(self, text=text, operator=OPPOSITES[self.operator])


def facts_after(earlier: list[Fact], heard: list[Fact]) -> list[Fact]:
    facts = earlier
    for fact in heard:
        again = [old.steps for old in facts if not old.value and old.operator == fact.operator]
        facts = [old for old in facts if fact.leaves_standing(old)]
        if fact.operator != ANY:
            facts.append(
                fact if fact.value else replace(fact, steps=min(sum(again) + 1, MAX_STEPS))
            )
    return facts


def take_facts(text: str) -> tuple[list[Fact], str]:
    """The facts, and the text without them."""
    heard: dict[int, list[Fact]] = {}
    for pattern, read in _readers():
        for match in pattern.finditer(text):
            found = read(match, match["said"].lower())
            is_negated = bool(match["not"])
            is_no_number = any(fact.value.count(".") > 1 for fact in found)  # "over 1.2.3"
            if not found or is_no_number or (is_negated and len(found) > 1):
                continue
            heard[match.start()] = [fact.flipped() if is_negated else fact for fact in found]
            text = text[: match.start()] + "," * len(match[0]) + text[match.end() :]
    # In the order that they were said, because a later one corrects an earlier.
    facts = [fact for place in sorted(heard) for fact in heard[place]]
    return facts, re.sub(r"\s*,(?:\s*,)+", ",", text).strip(" ,") if facts else text


def _word_before(match: re.Match[str]) -> str:
    return ["", *re.findall(r"\w+|[^\w\s]", match.string[: match.start()].lower())][-1]


def _stands_alone(match: re.Match[str]) -> bool:
    word = _word_before(match)
    return not word.isalpha() or word in grammar().filler or word in ("and", "photos")


def _number(amount: str) -> str:
    """Prices have no three decimals, so a mark before three digits groups thousands."""
    digits = re.sub(r"[^\d.,]", "", amount)
    return re.sub(r"[.,](?=\d{3})", "", digits).replace(",", ".")


def _operator(words: str) -> str:
    return OPERATORS[grammar().facts[words.lower()]]


def _price(match: re.Match[str], said: str) -> list[Fact]:
    if not (re.search(CURRENCY, said) or _may_be_money(match)):
        return []
    return [Fact(said, "price", _operator(match["bound"]), _number(match["amount"]))]


def _may_be_money(match: re.Match[str]) -> bool:
    """The bare number is not in "children under 5", "size over 40" or "Air Max 90"."""
    word = _word_before(match)
    if term := term_for(word):
        return term.family != "person"
    if match["bound"].lower() == "max":
        return _stands_alone(match) or word in ("price", "budget")
    return word not in ("size", "sizes")


def _price_range(match: re.Match[str], _: str) -> list[Fact]:
    least, most = _number(match["least"]), _number(match["most"])
    return [Fact(f"from {least}", "price", ">=", least), Fact(f"up to {most}", "price", "<=", most)]


def _width(match: re.Match[str], said: str) -> list[Fact]:
    field = "height" if (match["side"] or "").lower() in ("tall", "high") else "width"
    return [Fact(said, field, _operator(match["bound"]), _number(match["amount"]))]


def _year(match: re.Match[str], said: str) -> list[Fact]:
    if not said.startswith(("taken", "shot")) and not _stands_alone(match):  # "a car from 1965"
        return []
    operator = {"before": "<", "after": ">", "since": ">="}.get(match["when"].lower(), "=")
    return [Fact(said, "taken", operator, match["year"])]


def _year_range(match: re.Match[str], said: str) -> list[Fact]:
    least, most = match["least"], match["most"]
    most = least[: 4 - len(most)] + most  # "2023-24"
    if most < least:  # "2023-07" is a month.
        return []
    is_round = int(least) % 50 == int(most) % 50 == 0  # "between 1900 and 2000" is a price.
    if not said.startswith(("taken", "shot")) and (is_round or not _stands_alone(match)):
        return []
    return [Fact(f"from {least}", "taken", ">=", least), Fact(f"up to {most}", "taken", "<=", most)]


def _stars(match: re.Match[str], said: str) -> list[Fact]:
    is_count = not _stands_alone(match) and not re.search(r"\+|rated|least|more|up", said)
    return [] if is_count else [Fact(said, "rating", ">=", match["stars"])]  # "logo with 3 stars"


def _hex_colour(match: re.Match[str], said: str) -> list[Fact]:
    return [Fact(said, "colour", "=", match["hex"])]


def _phrase(_: re.Match[str], said: str) -> list[Fact]:
    condition = re.fullmatch(r"(.+?)([<>=*])(.*)", grammar().facts[said])
    assert condition
    return [Fact(said, condition[1], condition[2], condition[3])]


@cache
def _readers() -> list[tuple[re.Pattern[str], Callable[[re.Match[str], str], list[Fact]]]]:
    longest_first = sorted(grammar().facts.items(), key=lambda item: -len(item[0]))
    bounds = "|".join(re.escape(words) for words, kind in longest_first if kind in OPERATORS)
    phrases = "|".join(re.escape(words) for words, kind in longest_first if kind not in OPERATORS)
    bound, side = f"(?P<bound>{bounds})", "(?: (?P<side>wide|tall|high))?"
    stars, when = r"(?P<stars>[1-5])\+?[ -]stars?", "(?P<when>in|from|before|after|since|taken)"
    years = rf"(?P<least>{YEAR})(?: and | to | ?[-–] ?)(?P<most>{YEAR}|(?<=[-–])\d\d)"
    other_bound = rf"(?:before|after) {YEAR}"
    readers = {
        rf"{bound} (?P<amount>[\d.,]*\d) ?(?:px|pixels){side}": _width,
        rf"(?:at least |rated )?{stars}(?: or more| and up)?{CLAUSE_END}": _stars,
        rf"(?:taken |shot )?(?:between |from |in )?{years}{CLAUSE_END}": _year_range,
        rf"(?:taken |shot )?{when} (?P<year>{YEAR})(?:{CLAUSE_END}|(?= {other_bound}))": _year,
        rf"between (?P<least>{AMOUNT}) and (?P<most>{AMOUNT}){CLAUSE_END}": _price_range,
        rf"(?P<least>{AMOUNT}) ?(?:-|–|to) ?(?P<most>{MONEY})": _price_range,
        rf"(?:for )?{bound} ?(?P<amount>{MONEY}|{AMOUNT}{CLAUSE_END})": _price,
        rf"(?P<amount>{AMOUNT}) (?P<bound>or less|or more|or under){CLAUSE_END}": _price,
        r"(?:near |close to )?(?P<hex>#[0-9a-f]{6})": _hex_colour,
        phrases: _phrase,
    }
    lead = (
        r"(?<![\w#])(?:(?P<not>not|no(?! more| less)|nothing|without) (?:an? )?|(?:with|on) an? )?"
    )
    return [
        (re.compile(rf"{lead}(?P<said>{pattern})(?!\w)", re.IGNORECASE | re.ASCII), read)
        for pattern, read in readers.items()
    ]
