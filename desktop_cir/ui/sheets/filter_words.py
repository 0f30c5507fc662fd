"""Filters as the user reads them."""

from desktop_cir.errors import CirError
from desktop_cir.library.comparing import field_key
from desktop_cir.library.conditions import YES_OR_NO, Condition, plain_number
from desktop_cir.library.filters import COLUMN_PREFIX
from desktop_cir.ui.widgets.text import file_size, readable

TITLES = {
    "size": "File size",
    "taken": "Date taken",
    "transparent": "Transparency",
    "in stock": "Stock",
    "color": "Colour",
    "name": "File name",
}
FLAGS = {  # for no, and for yes
    "transparent": ("Not transparent", "Transparent"),
    "in stock": ("Out of stock", "In stock"),
    "discontinued": ("Not discontinued", "Discontinued"),
    "offline": ("Online", "Offline"),
}
AMOUNTS = {"<": "under {}", "<=": "up to {}", ">": "over {}", ">=": "from {}"}
DATES = {
    "=": "{}",
    "!=": "not {}",
    "<": "before {}",
    "<=": "until {}",
    ">": "after {}",
    ">=": "from {}",
}


def describe(condition: str) -> str:
    """A chip's words: "Price under 120" for "price<120". What cannot be read stays as it is."""
    try:
        return readable(_words(Condition.read(condition)))
    except CirError:
        return readable(condition)


def title_of(field: str) -> str:
    if not field.casefold().startswith(COLUMN_PREFIX) and field_key(field) in TITLES:
        return TITLES[field_key(field)]
    name = field[len(COLUMN_PREFIX) :] if field.casefold().startswith(COLUMN_PREFIX) else field
    return _capitalised(name.replace("_", " "))


def value_words(field: str, value: str) -> str:
    key, number = field_key(field), plain_number(value)
    if key in FLAGS and value.lower() in YES_OR_NO:
        return FLAGS[key][YES_OR_NO[value.lower()]]
    if key == "format" or (key in ("colour", "color") and value.startswith("#")):
        return value.upper()
    if key == "orientation":
        return value.capitalize()
    if key == "size" and number is not None:
        return file_size(number).replace(".0 ", " ")
    return f"{value} px" if key in ("width", "height") else value


def _words(condition: Condition) -> str:
    field, operator, value = condition.field, condition.operator, condition.value
    key, words = field_key(field), value_words(field, value)
    if key == "rating" and value in ("0", "1", "2", "3", "4", "5", "-1"):
        return _stars(operator, int(value))
    if key == "taken":
        return f"Taken {DATES[operator].format(value)}"
    if condition.is_ordering:
        is_date = "-" in value[1:]
        return f"{title_of(field)} {(DATES if is_date else AMOUNTS)[operator].format(words)}"
    if key in FLAGS and value.lower() in YES_OR_NO:
        return FLAGS[key][YES_OR_NO[value.lower()] == (operator == "=")]
    if key in ("format", "orientation"):
        return words if operator == "=" else f"Not {words if key == 'format' else words.lower()}"
    return f"{title_of(field)}: {'' if operator == '=' else 'not '}{words}"


def _stars(operator: str, stars: int) -> str:
    amount = {-1: "rejected", 0: "unrated", 1: "1 star"}.get(stars, f"{stars} stars")
    if stars < 1 and operator not in ("=", "!="):
        return f"Rating {AMOUNTS[operator].format(stars)}"
    forms = {**AMOUNTS, "=": "{}", "!=": "not {}", ">=": "{} or more" if stars < 5 else "{}"}
    return _capitalised(forms[operator].format(amount))


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
