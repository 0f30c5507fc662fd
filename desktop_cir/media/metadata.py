"""What a file says of its picture in EXIF and XMP: the date taken, a rating and keywords."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import BinaryIO
from xml.etree import ElementTree

from PIL import ExifTags, Image
from PIL.ExifTags import Base as Tag

SIDECAR_SUFFIX = ".xmp"
MAX_XMP_BYTES = 10_000_000
MAX_KEYWORDS = 200

_RATING = "{http://ns.adobe.com/xap/1.0/}Rating"
_DATES = (
    "{http://ns.adobe.com/exif/1.0/}DateTimeOriginal",
    "{http://ns.adobe.com/photoshop/1.0/}DateCreated",
)
_KEYWORDS = ".//{http://purl.org/dc/elements/1.1/}subject//{*}li"
# Most packets hold only an editor's history, and searching is far quicker than parsing.
_WORTH_PARSING = (b":Rating", b":subject", b":DateTimeOriginal", b":DateCreated")
_DATE = re.compile(r"(\d{4})[:-](\d\d)[:-](\d\d)(?:[ T](\d\d):(\d\d)(?::(\d\d))?)?")


@dataclass(frozen=True)
class Metadata:
    taken: datetime | None = None  # by the camera's clock, with no time zone
    rating: int | None = None  # up to 5 stars; -1 is Lightroom's and Bridge's "rejected"
    keywords: tuple[str, ...] = ()

    def over(self, other: "Metadata") -> "Metadata":
        """With the other's values where this has none."""
        rating = other.rating if self.rating is None else self.rating
        return Metadata(self.taken or other.taken, rating, self.keywords or other.keywords)


NO_METADATA = Metadata()


def metadata_of(image: Image.Image) -> Metadata:
    """XMP wins over EXIF, because that is where editors write."""
    found = NO_METADATA
    with suppress(Exception):  # Damaged metadata fails in many ways. None should cost the picture.
        found = _from_exif(image.getexif())
    return from_xmp(image.info.get("xmp")).over(found)


def from_tiff(stream: BinaryIO) -> Metadata:
    """For files that are built like a TIFF and that Pillow cannot open, as most RAW files are."""
    with suppress(Exception):
        stream.seek(0)
        exif = Image.Exif()
        exif.load_from_fp(stream)
        return from_xmp(exif.get(Tag.XMLPacket)).over(_from_exif(exif))
    return NO_METADATA


def from_sidecar(sidecar: Path) -> Metadata | None:
    """None if the file cannot be read now."""
    with suppress(OSError), sidecar.open("rb") as stream:
        return from_xmp(stream.read(MAX_XMP_BYTES))
    return None


def from_xmp(packet: object) -> Metadata:
    if isinstance(packet, str):
        packet = packet.encode(errors="replace")
    if not isinstance(packet, bytes) or not any(sign in packet for sign in _WORTH_PARSING):
        return NO_METADATA
    if b"<!DOCTYPE" in packet:  # XMP has no need of entities, which can be made to fill memory.
        return NO_METADATA
    try:
        root = ElementTree.fromstring(packet.strip(b"\0 \r\n"))
    except (ElementTree.ParseError, ValueError, LookupError):
        return NO_METADATA
    # A simple property may be written as an attribute or as an element.
    values: dict[str, str] = {}
    for element in root.iter():
        values |= {element.tag: element.text or "", **element.attrib}
    taken = next(filter(None, (_date(values.get(name)) for name in _DATES)), None)
    keywords = _keywords([item.text or "" for item in root.iterfind(_KEYWORDS)])
    return Metadata(taken, _rating(values.get(_RATING)), keywords)


def _from_exif(exif: Image.Exif) -> Metadata:
    shot = exif.get_ifd(ExifTags.IFD.Exif) if ExifTags.IFD.Exif in exif else {}
    taken = _date(shot.get(Tag.DateTimeOriginal)) or _date(exif.get(Tag.DateTimeOriginal))
    from_windows = bytes(exif.get(Tag.XPKeywords) or b"").decode("utf-16-le", errors="ignore")
    keywords = _keywords(from_windows.rstrip("\0").split(";"))
    return Metadata(taken, _rating(exif.get(Tag.Rating)), keywords)


def _date(value: object) -> datetime | None:
    # A camera whose clock was never set writes zeros.
    with suppress(ValueError):
        if match := _DATE.match(str(value).strip()):
            year, month, day, hour, minute, second = map(int, match.groups("0"))
            return datetime(year, month, day, hour, minute, second)
    return None


def _rating(value: object) -> int | None:
    match = re.fullmatch(r"(-1|[0-5])(\.\d+)?", str(value).strip())
    return int(match[1]) if match else None


def _keywords(texts: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, texts))))[:MAX_KEYWORDS]
