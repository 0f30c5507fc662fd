"""Camera RAW files, through LibRaw."""

import re
from dataclasses import replace
from datetime import datetime
from io import BytesIO
from math import isclose
from typing import TYPE_CHECKING

from PIL import Image, TiffImagePlugin
from PIL.ExifTags import Base as Tag

from desktop_cir.media.limits import UnreadableError, check_pixels
from desktop_cir.media.metadata import Metadata, from_tiff
from desktop_cir.media.orientation import upright_size
from desktop_cir.media.reader import Raster, Request, whole_pixels
from desktop_cir.media.readers.common import read_jpeg

if TYPE_CHECKING:
    from rawpy._rawpy import RawPy

SUFFIXES = (
    ".3fr .arw .cr2 .cr3 .crw .dcr .dng .erf .fff .iiq .kdc .mef .mos .mrw .nef .nrw .orf .pef "
    ".raf .rw2 .rwl .sr2 .srf .srw"
)

_SIGNATURE = re.compile(
    rb"II\*\0....CR|....ftypcrx |......HEAPCCDR|FUJIFILM|IIR[OS]|MMOR|IIU\0|\0MRM", re.DOTALL
)
_ORIENTATION_OF_FLIP = {0: 1, 1: 2, 2: 4, 3: 3, 4: 5, 5: 8, 6: 6, 7: 7}
_UNSUPPORTED = "The RAW file is damaged, or its camera is not supported."


def is_raw(request: Request) -> bool:
    """Most RAW files are TIFFs whose first picture is a small preview, so ask this before TIFF."""
    if _SIGNATURE.match(request.head):
        return True
    if not request.head.startswith((b"II*\0", b"MM\0*")):
        return False
    tags = TiffImagePlugin.ImageFileDirectory_v2(request.head[:8])
    request.stream.seek(tags.next)
    tags.load(request.stream)
    if Tag.DNGVersion in tags:
        return True
    if Tag.Make not in tags:
        return False
    if request.suffix in SUFFIXES.split():
        return True
    # Layered and pyramid TIFFs from a camera's picture look the same, so LibRaw has the last word.
    return Tag.SubIFDs in tags and _libraw_opens(request)


def read(request: Request) -> Raster:
    import rawpy

    try:
        with rawpy.imread(request.stream) as raw:
            shot = Metadata(_taken(raw))
            raster = _best_picture(raw, request)
    except rawpy.LibRawError as error:
        raise UnreadableError(_UNSUPPORTED) from error
    return replace(raster, metadata=from_tiff(request.stream).over(raster.metadata).over(shot))


def _taken(raw: "RawPy") -> datetime | None:
    """LibRaw finds the date in every maker's container. Where there is none, it gives 1970."""
    try:
        taken: datetime = raw.other.timestamp
    except (OSError, OverflowError, ValueError):
        return None
    return taken if taken.year > 1970 else None


def _libraw_opens(request: Request) -> bool:
    import rawpy

    request.stream.seek(0)
    try:
        rawpy.imread(request.stream).close()
    except rawpy.LibRawError:
        return False
    return True


def _best_picture(raw: "RawPy", request: Request) -> Raster:
    import rawpy

    sizes = raw.sizes
    check_pixels(sizes.raw_width, sizes.raw_height)
    # LibRaw stretches the picture from a sensor whose pixels are not square.
    aspect = sizes.pixel_aspect
    size = whole_pixels((sizes.width * max(1, aspect), sizes.height / min(1, aspect)))
    orientation = _ORIENTATION_OF_FLIP.get(sizes.flip, 1)

    # The preview is the camera's own rendering, and many times quicker than developing.
    preview = _preview(raw, request, size, orientation)
    if preview and _serves(preview, request):
        return preview
    half_size = request.reduction(size) >= 2
    try:
        pixels = raw.postprocess(half_size=half_size, use_camera_wb=True, user_flip=0)
    except rawpy.LibRawError:
        if preview is None:
            raise
        return preview  # LibRaw finds previews in files whose compression it does not know.
    image = Image.fromarray(pixels.squeeze())
    return Raster(image, size if half_size else image.size, orientation)


def _preview(
    raw: "RawPy", request: Request, size: tuple[int, int], orientation: int
) -> Raster | None:
    import rawpy

    try:
        embedded = raw.extract_thumb().data
        if isinstance(embedded, bytes):
            preview = read_jpeg(replace(request, stream=BytesIO(embedded)))
        else:
            preview = Raster(Image.fromarray(embedded.squeeze()), size)
    except (rawpy.LibRawError, OSError, UnreadableError):
        return None
    # Some cameras store the preview as the sensor lies, and some have turned it already.
    if (preview.image.width > preview.image.height) != (size[0] > size[1]) and orientation >= 5:
        return replace(preview, size=upright_size(size, orientation), orientation=1)
    if orientation == 1:
        orientation = preview.orientation
    return replace(preview, size=size, orientation=orientation)


def _serves(preview: Raster, request: Request) -> bool:
    """Whether a preview is large enough, and neither cropped nor letterboxed."""
    (width, height), image = preview.size, preview.image
    if preview.truncated or not isclose(image.width / image.height, width / height, rel_tol=0.03):
        return False
    if request.at_least is None:
        return image.size == preview.size
    return min(image.size) >= min(request.at_least, width, height)
