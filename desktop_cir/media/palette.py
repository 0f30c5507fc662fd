"""The few colours that stand out in a picture."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

SURVEY_SIDE = 24
PROMINENT_SHARE = 0.15  # of what is not backdrop
# Distances are in Lab, with lightness counted at half so that a colour keeps its light and shade.
SAME_COLOUR = 12
SAME_AS_BACKDROP = 6
PLAIN_EDGE = 0.6  # the share of the edge that has to be one colour for that to be a backdrop
SMALLEST_SUBJECT = 0.03  # With less beside the backdrop, it is a swatch or white on white.
CANDIDATES = 48

Colours = NDArray[np.float32]

_LEVELS = np.arange(256, dtype=np.float32) / 255
_LINEAR = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4)
_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
_TO_RELATIVE_XYZ = (_XYZ.T / _XYZ.sum(axis=1)).astype(np.float32)
_TO_LAB = np.array([[0, 500, 0], [116, -500, 200], [0, 0, -200]], np.float32)
_WEIGHTS = np.array([0.5, 1, 1], np.float32)
_EDGE = np.flatnonzero(np.pad(np.zeros((SURVEY_SIDE - 2,) * 2), 1, constant_values=1))


class Lab(NamedTuple):
    """CIELAB under D65, rounded."""

    lightness: int
    a: int
    b: int


def lab_of(hex_colour: str) -> Lab:
    return _rounded(_to_lab(np.array(ImageColor.getrgb(hex_colour), np.uint8)))


def prominent_colours(image: Image.Image) -> tuple[Lab, ...]:
    """Of an RGB image, largest first. A plain backdrop does not count."""
    # Sampling is quicker than averaging, and makes up no colour where two others meet.
    survey = image.resize((SURVEY_SIDE, SURVEY_SIDE), Image.Resampling.NEAREST)
    pixels = _subject(_to_lab(np.asarray(survey).reshape(-1, 3)) * _WEIGHTS)
    candidates = pixels[np.linspace(0, len(pixels) - 1, CANDIDATES, dtype=int)]
    near = _are_near(candidates, pixels, SAME_COLOUR).astype(np.float32)
    unclaimed = np.ones(len(pixels), np.float32)
    found: list[Lab] = []
    while True:
        members = near[(near @ unclaimed).argmax()] * unclaimed
        count = members.sum()
        if found and count < PROMINENT_SHARE * len(pixels):
            return tuple(found)
        found.append(_rounded(members @ pixels / count / _WEIGHTS))
        unclaimed -= members


def _subject(pixels: Colours) -> Colours:
    edge = pixels[_EDGE]
    alike = _are_near(edge[::4], edge, SAME_AS_BACKDROP)
    backdrop = edge[alike[alike.sum(axis=1).argmax()]]
    if len(backdrop) < PLAIN_EDGE * len(edge):
        return pixels
    rest = pixels[~_are_near(backdrop[::8], pixels, SAME_AS_BACKDROP).any(axis=0)]
    return rest if len(rest) >= SMALLEST_SUBJECT * len(pixels) else pixels


def _are_near(some: Colours, others: Colours, distance: float) -> NDArray[np.bool_]:
    lengths = np.einsum("ij,ij->i", some, some)[:, None] + np.einsum("ij,ij->i", others, others)
    return np.asarray(lengths - 2 * some @ others.T <= distance**2)


def _to_lab(rgb: NDArray[np.uint8]) -> Colours:
    xyz = _LINEAR[rgb] @ _TO_RELATIVE_XYZ
    compressed = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.asarray((compressed - 16 / 116) @ _TO_LAB, np.float32)


def _rounded(colour: Colours) -> Lab:
    return Lab(*map(round, colour.tolist()))
