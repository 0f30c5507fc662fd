"""Putting see-through art on a background against which it shows."""

from PIL import Image, ImageChops, ImageFilter, ImageStat

WHITE = (255, 255, 255)
GREY = (140, 140, 140)
DARK = (48, 48, 48)

_LOST_ON_WHITE = [255 * (level > 232) for level in range(256)]
_LOST_ON_DARK = [255 * (level < 72) for level in range(256)]
# The share of the outline that may melt into the background: highlights, stray pixels.
_TOLERATED_LOSS = 0.15
_SURVEY_SIDE = 192


def flatten(colour: Image.Image, alpha: Image.Image) -> Image.Image:
    """Composite sRGB pixels on white, or on a grey where white would hide them."""
    flat = Image.new("RGB", colour.size, _background(colour, alpha))
    flat.paste(colour, mask=alpha)
    return flat


def _background(colour: Image.Image, alpha: Image.Image) -> tuple[int, int, int]:
    survey = Image.merge("LA", (colour.convert("L"), alpha))
    lightness, opacity = survey.reduce(max(1, max(survey.size) // _SURVEY_SIDE)).split()
    # Only the outline meets the background: white letters inside a red badge show on anything.
    clear_nearby = ImageChops.invert(opacity.filter(ImageFilter.BoxBlur(2)))
    outline = ImageChops.multiply(opacity, clear_nearby)
    tolerated = _TOLERATED_LOSS * ImageStat.Stat(outline).sum[0]
    for background, lost in (WHITE, _LOST_ON_WHITE), (DARK, _LOST_ON_DARK):
        if ImageStat.Stat(ImageChops.multiply(outline, lightness.point(lost))).sum[0] <= tolerated:
            return background
    return GREY
