"""SVG and SVGZ, through resvg, with every reference to the outside removed first."""

import gzip
import re
import zlib
from functools import cache
from io import BytesIO
from math import isclose
from typing import TYPE_CHECKING

from PIL import Image

from desktop_cir.media.limits import UnreadableError, check_pixels
from desktop_cir.media.reader import Raster, Request, whole_pixels
from desktop_cir.media.readers.common import open_as

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

# A parsed drawing takes many times the memory of its text.
MAX_SVG_BYTES = 100_000_000

_GZIP = b"\x1f\x8b"
_SVG_NAMESPACE = "http://www.w3.org/2000/svg"
_ROOT = re.compile(r"<(\w+:)?svg[\s>]|<!DOCTYPE\s+svg")
_ENCODING = re.compile(rb"<\?xml[^>]*encoding=.(?!(?i:utf))([\w-]+)")
_EMBEDDED = re.compile(r"\s*data:[\w/+.;= -]*,")
_FRAGMENT = re.compile(r"\s*#[^/\\]*$")
_LENGTH = re.compile(r"\s*\+?(\d*\.?\d+(?:[eE][-+]?\d+)?)\s*(px|pt|pc|mm|cm|in|em|)\s*$")
_DPI = 96
_PIXELS_PER_UNIT = {
    "": 1,
    "px": 1,
    "em": 16,
    "in": _DPI,
    "pt": _DPI / 72,
    "pc": _DPI / 6,
    "cm": _DPI / 2.54,
    "mm": _DPI / 25.4,
}
_UNSIZED_SIDE = 512
_ILLUSTRATOR_NAMESPACES = {
    b"svg": _SVG_NAMESPACE.encode(),
    b"xlink": b"http://www.w3.org/1999/xlink",
}
# For each generic family, the usual font file on macOS, Windows and Linux.
_SANS = ("Arial.ttf", "arial.ttf", "LiberationSans-Regular.ttf", "DejaVuSans.ttf")
_SERIF = ("Times New Roman.ttf", "times.ttf", "LiberationSerif-Regular.ttf", "DejaVuSerif.ttf")
_MONO = ("Courier New.ttf", "cour.ttf", "LiberationMono-Regular.ttf", "DejaVuSansMono.ttf")
_LAST_RESORT = (*_SANS, "NotoSans-Regular.ttf", "NotoSans[wght].ttf")


def is_svg(request: Request) -> bool:
    head = request.head
    if head.startswith(_GZIP):
        head = zlib.decompressobj(wbits=31).decompress(head, len(head) * 4)
    # Dropping what is not ASCII leaves markup readable in UTF-8 and UTF-16 alike.
    text = head.replace(b"\0", b"").decode("ascii", "ignore").lstrip()
    if not text.startswith("<") or "<html" in text.lower():
        return False
    # A long licence comment can push the root element out of the head.
    return bool(_ROOT.search(text)) or request.suffix in (".svg", ".svgz")


def read(request: Request) -> Raster:
    root = _parse(request)
    _remove_outside_references(root)
    size = _stated_size(root)
    if size is None:  # resvg then measures what is drawn.
        size = _render(root, (_UNSIZED_SIDE, _UNSIZED_SIDE)).size
        target = whole_pixels(size, request.scale(size))
    else:
        target = whole_pixels(size, request.scale(size))
        _resize(root, size, target)
    check_pixels(*target)
    return Raster(_render(root, target), whole_pixels(size))


def _parse(request: Request) -> "Element":
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import fromstring

    compressed = request.head.startswith(_GZIP)
    stream = gzip.GzipFile(fileobj=request.stream) if compressed else request.stream
    markup = stream.read(MAX_SVG_BYTES + 1)
    if len(markup) > MAX_SVG_BYTES:
        raise UnreadableError(f"The SVG is larger than the limit of {MAX_SVG_BYTES // 10**6} MB.")
    # Illustrator names its namespaces through entities. Fixed values stand in for those, so that
    # nothing a file declares is ever expanded.
    markup = re.sub(rb'<!ENTITY\s+ns_\w+\s+"[^"]*"\s*>', b"", markup)
    markup = re.sub(
        rb"&ns_(\w+);", lambda name: _ILLUSTRATOR_NAMESPACES.get(name[1], b"urn:" + name[1]), markup
    )
    markup = markup.lstrip()
    try:
        # The parser cannot itself decode multi-byte encodings such as Shift JIS.
        declared = _ENCODING.match(markup)
        root: Element = fromstring(
            markup.decode(declared[1].decode(), "replace") if declared else markup
        )
    except DefusedXmlException as error:
        raise UnreadableError("The SVG declares XML entities. Export it as plain SVG.") from error
    if root.tag == "svg":
        root.set("xmlns", _SVG_NAMESPACE)
    return root


def _remove_outside_references(root: "Element") -> None:
    """resvg would read any local file that an href names."""
    for element in root.iter():
        # On an image, even "#name" is taken for the name of a file.
        may_point_within = _local_name(element.tag) != "image"
        for name, target in list(element.attrib.items()):
            if _local_name(name) != "href" or _EMBEDDED.match(target):
                continue
            if not (may_point_within and _FRAGMENT.match(target)):
                del element.attrib[name]


def _resize(root: "Element", size: tuple[float, float], target: tuple[int, int]) -> None:
    box = _view_box_size(root)
    if box is None:
        root.set("viewBox", f"0 0 {size[0]} {size[1]}")
    if box is None or isclose(box[0] / box[1], size[0] / size[1], rel_tol=0.005):
        # Rounding to whole pixels would otherwise leave a see-through sliver along two edges.
        root.set("preserveAspectRatio", "none")
    root.set("width", str(target[0]))
    root.set("height", str(target[1]))


def _stated_size(root: "Element") -> tuple[float, float] | None:
    width, height = _pixels(root.get("width", "")), _pixels(root.get("height", ""))
    if width and height:
        return width, height
    box = _view_box_size(root)
    if box is None:
        return None
    scale = width / box[0] or height / box[1] or 1
    return box[0] * scale, box[1] * scale


def _view_box_size(root: "Element") -> tuple[float, float] | None:
    size = [_pixels(number) for number in root.get("viewBox", "").replace(",", " ").split()[2:]]
    return (size[0], size[1]) if len(size) == 2 and all(size) else None


def _pixels(length: str) -> float:
    """A length in pixels, or 0 when it is absent or a percentage."""
    match = _LENGTH.match(length)
    return float(match[1]) * _PIXELS_PER_UNIT[match[2]] if match else 0


def _render(root: "Element", size: tuple[int, int]) -> Image.Image:
    from xml.etree.ElementTree import tostring

    from resvg_py import svg_to_bytes

    # Loading the system's fonts takes longer than drawing most logos.
    has_text = any(_local_name(element.tag) == "text" for element in root.iter())
    sans, serif, mono = (_family(files) if has_text else None for files in (_SANS, _SERIF, _MONO))
    png = svg_to_bytes(
        tostring(root, encoding="unicode"),
        width=size[0],
        height=size[1],
        dpi=_DPI,
        skip_system_fonts=not has_text,
        font_family=sans,
        sans_serif_family=sans,
        serif_family=serif,
        monospace_family=mono,
    )
    return open_as(BytesIO(png), "PNG")


@cache
def _family(font_files: tuple[str, ...]) -> str | None:
    """Name an installed family: resvg leaves out text when it finds no font to fall back on."""
    from PIL import ImageFont

    for font_file in (*font_files, *_LAST_RESORT):
        try:
            return ImageFont.truetype(font_file).getname()[0]
        except OSError:
            continue
    return None


def _local_name(name: str) -> str:
    return name.rpartition("}")[2]
