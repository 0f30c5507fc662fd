"""TIFF, through Pillow, and through tifffile for the layouts that Pillow has no mode for."""

from dataclasses import replace

from PIL import Image, UnidentifiedImageError
from PIL.ExifTags import Base as Tag

from desktop_cir.media.colour import to_srgb
from desktop_cir.media.limits import UnreadableError, check_pixels
from desktop_cir.media.metadata import from_tiff
from desktop_cir.media.reader import Raster, Request
from desktop_cir.media.readers.common import open_as

SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")

_WHITE_IS_ZERO = 0
_MODE_OF_PHOTOMETRIC = {1: "L", 2: "RGB", 5: "CMYK", 8: "LAB"}


def read(request: Request) -> Raster:
    return replace(_read_pixels(request), metadata=from_tiff(request.stream))


def _read_pixels(request: Request) -> Raster:
    try:
        file = open_as(request.stream, "TIFF")
    except UnidentifiedImageError:
        return _read_with_tifffile(request)
    tags = file.getexif()
    bits, photometric = tags.get(Tag.BitsPerSample), tags.get(Tag.PhotometricInterpretation)
    file.load()  # For TIFF alone, this also applies the orientation.
    image: Image.Image = file
    # Pillow hands deep greys over as they are stored.
    if file.mode == "I;16" and bits == 12:
        image = image.point(lambda level: level * 16)
    if file.mode == "I;16" and photometric == _WHITE_IS_ZERO:
        image = image.point(lambda level: 65535 - level)
    return Raster(image, image.size, profile=file.info.get("icc_profile"))


def _read_with_tifffile(request: Request) -> Raster:
    """Read floating-point colour, 16-bit Lab, and CMYK, Lab or 16-bit grey with alpha."""
    import numpy as np
    from tifffile import EXTRASAMPLE, TiffFile

    from desktop_cir.media.depth import eight_bit_samples

    request.stream.seek(0)
    with TiffFile(request.stream) as tiff:
        page = tiff.pages.first
        size = page.imagewidth, page.imagelength
        check_pixels(*size)
        mode = _MODE_OF_PHOTOMETRIC.get(page.photometric)
        if mode is None or page.imagedepth > 1:
            raise UnreadableError("This kind of TIFF is not supported. Save it as RGB.")
        samples = page.asarray(squeeze=False)
        stated = page.tags.valueof(Tag.Orientation)
        profile = page.iccprofile
    orientation = int(stated) if stated in range(1, 9) else 1

    # Channels lie along the first axis or the last, as the file is planar or interleaved.
    channels = np.moveaxis(samples[:, 0], 0, -1).reshape(size[1], size[0], -1)
    colour = channels[..., : len(mode)]
    if mode == "LAB":  # The high byte, because a and b are signed.
        colour = (colour >> (page.bitspersample - 8)).astype(np.uint8)
    image = Image.frombytes(mode, size, eight_bit_samples(colour).tobytes())
    if not page.extrasamples or page.extrasamples[0] == EXTRASAMPLE.UNSPECIFIED:
        return Raster(image, size, orientation, profile)

    alpha = Image.fromarray(eight_bit_samples(channels[..., len(mode)]))
    if page.extrasamples[0] == EXTRASAMPLE.ASSOCALPHA and mode != "LAB":
        image = Image.merge(mode, [_unpremultiply(band, alpha) for band in image.split()])
    image = to_srgb(image, profile)
    image.putalpha(alpha)
    return Raster(image, size, orientation)


def _unpremultiply(band: Image.Image, alpha: Image.Image) -> Image.Image:
    return Image.merge("La", (band, alpha)).convert("LA").getchannel("L")
