"""16-bit, 32-bit and floating-point samples -> 8 bits. Pillow's own conversion clips at 255."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_ROWS_AT_ONCE = 256
_SURVEY_SIDE = 512


def eight_bit_grey(image: Image.Image) -> Image.Image:
    """Convert an image of mode I;16, I or F to L, or to LA if one grey is marked as clear."""
    samples = np.asarray(image)
    grey = Image.fromarray(eight_bit_samples(samples))
    if "transparency" in image.info:
        grey.putalpha(Image.fromarray(samples != image.info["transparency"]))
    return grey


def eight_bit_samples(samples: NDArray[Any]) -> NDArray[np.uint8]:
    black, white = _black_and_white(samples)
    result = np.empty(samples.shape, np.uint8)
    # In bands, because a floating-point copy of a whole panorama takes gigabytes.
    for top in range(0, len(samples), _ROWS_AT_ONCE):
        rows = slice(top, top + _ROWS_AT_ONCE)
        band = np.nan_to_num(samples[rows].astype(np.float64)).clip(black, white)
        result[rows] = np.rint((band - black) * (255 / (white - black)))
    return result


def _black_and_white(samples: NDArray[Any]) -> tuple[float, float]:
    if samples.dtype.kind == "u":
        return 0, np.iinfo(samples.dtype).max
    survey = samples[:: 1 + len(samples) // _SURVEY_SIDE, :: 1 + samples.shape[1] // _SURVEY_SIDE]
    survey = survey[np.isfinite(survey) & (survey != 0)]
    # Floating-point pictures run from 0 to 1, apart from highlights.
    if survey.size == 0 or (samples.dtype.kind == "f" and 0 < np.median(survey) <= 1):
        return 0, 1
    # Anything else is a measurement on a scale that the file does not state.
    return min(0, float(survey.min())), max(0, float(survey.max()))
