"""Conditions on a picture, whichever file holds it, as SQL over `pictures`."""

import cmath
import math
import re
from collections.abc import Callable
from functools import partial

from desktop_cir.library.comparing import comparable
from desktop_cir.library.conditions import Condition
from desktop_cir.library.groupings import Kind, folded
from desktop_cir.library.sql import Clause
from desktop_cir.media.palette import lab_of

FORMAT_ALIASES = {"jpg": "jpeg", "tif": "tiff", "heif": "heic"}
ORIENTATIONS = {"landscape": 1, "square": 0, "portrait": -1}
SHAPE = "max(-1, min(1, width - height))"
HEX_COLOUR = re.compile(r"#([0-9a-f]{3}){1,2}", re.IGNORECASE)

# The user's own rating wins over the one in the file.
RATED = """SELECT pictures.id AS id, stars FROM ratings CROSS JOIN pictures USING (digest, page)
    UNION ALL SELECT picture_id, rating FROM details WHERE rating IS NOT NULL AND picture_id NOT IN
        (SELECT pictures.id FROM ratings CROSS JOIN pictures USING (digest, page))"""

# A product that is a member brings all of its pictures.
MEMBERS = """SELECT grouping_id, pictures.id AS picture_id
        FROM members CROSS JOIN pictures USING (digest, page)
    UNION ALL SELECT grouping_id, picture_id FROM product_members
        CROSS JOIN catalogues ON catalogues.name = product_members.catalogue
        CROSS JOIN products
            ON catalogue_id = catalogues.id AND products.handle = product_members.handle
        CROSS JOIN variants ON product_id = products.id
        CROSS JOIN links ON variant_id = variants.id"""

# In Lab units. As in the CIE94 formula, vivid colours have to differ by more to look different,
# and more in chroma than in hue. Light and shade change lightness most.
LIGHTNESS_TOLERANCE = 20
GREY_TOLERANCE = 8
CHROMA_GROWTH, HUE_GROWTH = 0.3, 0.1


def _format(condition: Condition) -> Clause:
    name = comparable(condition.value).removeprefix(".")
    return condition.holds_if("format = ?", FORMAT_ALIASES.get(name, name))


def _orientation(condition: Condition) -> Clause:
    shape = condition.as_choice(ORIENTATIONS, "landscape, portrait or square")
    return condition.holds_if(f"{SHAPE} = ?", shape)


def _taken(condition: Condition) -> Clause:
    sql, parameters = condition.on_date("taken")
    return Clause(f"id IN (SELECT picture_id FROM details WHERE {sql})", parameters)


def _rating(condition: Condition) -> Clause:
    """A picture with no rating has no stars."""
    sql, (stars,) = condition.on_number("stars")
    if_unrated = f"(0 {condition.operator} ?)"
    others = f"SELECT id FROM ({RATED}) WHERE ({sql}) != {if_unrated}"
    return Clause(f"(id IN ({others})) != {if_unrated}", (stars,) * 3)


def _keyword(condition: Condition) -> Clause:
    sql = "id IN (SELECT picture_id FROM keywords WHERE folded = ?)"
    return condition.holds_if(sql, comparable(condition.value))


def _colour(condition: Condition) -> Clause:
    if not HEX_COLOUR.fullmatch(condition.value):
        raise condition.expected("a colour in hex, such as #7A1F2B")
    lightness, a, b = lab_of(condition.value)
    chroma, hue = cmath.polar(complex(a, b))
    reach, width = (GREY_TOLERANCE + growth * chroma for growth in (CHROMA_GROWTH, HUE_GROWTH))
    cos, sin = math.cos(hue), math.sin(hue)
    differences = (
        f"(lightness - {lightness}) * {1 / LIGHTNESS_TOLERANCE}",
        f"(a * {cos} + b * {sin} - {chroma}) / {reach}",
        f"(b * {cos} - a * {sin}) / {width}",
    )
    # The box is quick to test, and rules out most rows.
    box = f"a BETWEEN {a - reach} AND {a + reach} AND b BETWEEN {b - reach} AND {b + reach}"
    distance = " + ".join(f"({each}) * ({each})" for each in differences)
    return condition.holds_if(
        f"id IN (SELECT picture_id FROM colours WHERE {box} AND {distance} <= 1)"
    )


def _member_of(kind: Kind, condition: Condition) -> Clause:
    grouping = "SELECT id FROM groupings WHERE kind = ? AND folded = ?"
    sql = f"id IN (SELECT picture_id FROM ({MEMBERS}) WHERE grouping_id = ({grouping}))"
    return condition.holds_if(sql, kind, folded(condition.value))


FIELDS: dict[str, Callable[[Condition], Clause]] = {
    "width": lambda condition: condition.on_number("width"),
    "height": lambda condition: condition.on_number("height"),
    "format": _format,
    "orientation": _orientation,
    "transparent": lambda condition: condition.on_flag("transparent"),
    "taken": _taken,
    "rating": _rating,
    "keyword": _keyword,
    "colour": _colour,
    "color": _colour,
    "tag": partial(_member_of, "tag"),
    "collection": partial(_member_of, "collection"),
}
