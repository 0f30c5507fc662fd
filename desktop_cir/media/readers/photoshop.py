"""Photoshop documents (PSD and PSB), through psd-tools."""

import struct
from dataclasses import replace
from typing import TYPE_CHECKING

from PIL import Image

from desktop_cir.media.colour import to_srgb
from desktop_cir.media.limits import UnreadableError, check_pixels
from desktop_cir.media.metadata import from_xmp
from desktop_cir.media.reader import Raster, Request

if TYPE_CHECKING:
    from psd_tools import PSDImage

# The sRGB transfer curve (IEC 61966-2-1), whose straight part holds only level 0 at 8 bits.
_LINEAR_TO_SRGB = [max(0, round(269.025 * (n / 255) ** (1 / 2.4) - 14.025)) for n in range(256)]


def read(request: Request) -> Raster:
    from psd_tools import PSDImage
    from psd_tools.constants import Resource

    height, width = struct.unpack_from(">II", request.head, 14)
    check_pixels(width, height)
    document = PSDImage.open(request.stream, max_alloc_bytes="unlimited")
    xmp = document.image_resources.get_data(Resource.XMP_METADATA)
    return replace(_picture(document), metadata=from_xmp(xmp))


def _picture(document: "PSDImage") -> Raster:
    from psd_tools.api.utils import has_transparency
    from psd_tools.constants import ChannelID, Resource

    profile = document.image_resources.get_data(Resource.ICC_PROFILE)
    image = document.topil(apply_icc=False)
    if image is None:
        return _from_layers(document)
    if document.depth == 32:  # Always linear light, whatever curve the profile holds.
        curves = [range(256) if band == "A" else _LINEAR_TO_SRGB for band in image.getbands()]
        return Raster(image.point([level for curve in curves for level in curve]), image.size)
    if image.mode in ("CMYK", "LAB") and has_transparency(document):
        # Pillow has no mode for these with alpha, so psd-tools leaves it out.
        alpha = document.topil(ChannelID.TRANSPARENCY_MASK, apply_icc=False)
        if alpha is not None:
            return Raster(
                Image.merge("RGBA", (*to_srgb(image, profile).split(), alpha)), image.size
            )
    return Raster(image, image.size, profile=profile)


def _from_layers(document: "PSDImage") -> Raster:
    """Draw a document that was saved without “Maximize Compatibility”, and so without a preview."""
    try:
        return Raster(document.composite(), document.size)
    except ImportError as error:  # Shapes and effects need optional packages.
        raise UnreadableError(
            "The document has no preview. Save it with “Maximize Compatibility” turned on."
        ) from error
