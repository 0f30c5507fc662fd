"""TIFF, through Pillow, and through tifffile for the deep colour that Pillow has no mode for."""

from PIL import Image, UnidentifiedImageError
from PIL.ExifTags import Base as Tag

from desktop_cir.media.limits import UnreadableError, check_pixels
from desktop_cir.media.reader import Raster, Request
from desktop_cir.media.readers.common import open_as

SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")

_UNSUPPORTED = "This kind of TIFF is not supported. Save it with 8 or 16 bits per channel."


def read(request: Request) -> Raster:
    try:
        image = open_as(request.stream, "TIFF")
    except UnidentifiedImageError:
        return _read_deep(request)
    twelve_bit = image.getexif().get(Tag.BitsPerSample) == 12
    image.load()  # For TIFF alone, this also applies the orientation.
    pixels = image.point(lambda level: level * 16) if twelve_bit else image
    return Raster(pixels, image.size, profile=image.info.get("icc_profile"))


def _read_deep(request: Request) -> Raster:
    import numpy as np
    from tifffile import EXTRASAMPLE, PHOTOMETRIC, TiffFile

    from desktop_cir.media.depth import eight_bit_samples

    request.stream.seek(0)
    with TiffFile(request.stream) as tiff:
        page = tiff.pages.first
        size = page.imagewidth, page.imagelength
        check_pixels(*size)
        modes = {PHOTOMETRIC.MINISBLACK: "L", PHOTOMETRIC.RGB: "RGB", PHOTOMETRIC.CIELAB: "LAB"}
        mode = modes.get(PHOTOMETRIC(page.photometric))
        if mode is None or page.imagedepth > 1:
            raise UnreadableError(_UNSUPPORTED)
        try:
            samples = page.asarray(squeeze=False)
        except (ValueError, ImportError) as error:  # LZW, for one, needs an optional package.
            raise UnreadableError(_UNSUPPORTED) from error
        orientation = page.tags.valueof(Tag.Orientation)
        profile = page.iccprofile

    # Channels lie along the first axis or the last, as the file is planar or interleaved.
    channels = np.moveaxis(samples[:, 0], 0, -1).reshape(size[1], size[0], -1)
    colour = channels[..., : len(mode)]
    if mode == "LAB":  # The high byte, because a and b are signed.
        colour = (colour >> (page.bitspersample - 8)).astype(np.uint8)
    image = Image.frombytes(mode, size, eight_bit_samples(colour).tobytes())
    if mode != "LAB" and page.extrasamples and page.extrasamples[0] != EXTRASAMPLE.UNSPECIFIED:
        alpha = Image.fromarray(eight_bit_samples(channels[..., len(mode)]))
        premultiplied = page.extrasamples[0] == EXTRASAMPLE.ASSOCALPHA
        stored_mode = mode + ("a" if premultiplied else "A")
        image = Image.merge(stored_mode, (*image.split(), alpha)).convert(mode + "A")
    return Raster(image, size, int(orientation) if orientation in range(1, 9) else 1, profile)
