"""Pictures in and out of the window, by drag and drop or through the clipboard."""

import base64
import binascii
import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

from PIL import Image
from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage

from desktop_cir.errors import CirError
from desktop_cir.library.content import PictureKey
from desktop_cir.library.pictures import Picture
from desktop_cir.ui.state.jobs import Offered
from desktop_cir.ui.widgets.text import readable

# A path cannot name one page of a PDF, or a picture whose drive is unplugged.
KEYS_FORMAT = "application/x-desktop-cir-pictures"
# Marks a drag from the grid, whose selection says more: products, and members with no picture.
SELECTION_FORMAT = "application/x-desktop-cir-selection"
# Whole files, which keep their colour profile and orientation. Browsers offer different ones.
FILE_FORMATS = (
    *(f"image/{kind}" for kind in ("png", "jpeg", "webp", "avif", "gif", "svg+xml")),
    'application/x-qt-windows-mime;value="FileContents"',
    "application/octet-stream",
)
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl")
DATA_URL = re.compile(r"data:image/([^,]*),(.*)", re.DOTALL)
IMAGE_TAG = re.compile(r"""<img\b[^>]*?\ssrc=(["'])(.*?)\1""", re.DOTALL | re.IGNORECASE)


@dataclass(frozen=True)
class Arrival:
    pictures: Sequence[Offered] = ()
    folders: Sequence[Path] = ()


def file_url(path: Path) -> QUrl:
    return QUrl.fromEncoded(path.as_uri().encode())  # This way, any bytes in the name survive.


def pack(pictures: Sequence[Picture], library: Path) -> QMimeData:
    data = QMimeData()
    if reachable := list(dict.fromkeys(each.path for each in pictures if not each.offline)):
        data.setUrls([file_url(path) for path in reachable])
    data.setText("\n".join(readable(each.path) for each in pictures))
    keys = {"library": str(library), "keys": [each.key for each in pictures]}
    data.setData(KEYS_FORMAT, json.dumps(keys).encode())
    return data


def as_selection(data: QMimeData) -> QMimeData:
    data.setData(SELECTION_FORMAT, str(os.getpid()).encode())
    return data


def is_selection(data: QMimeData) -> bool:
    return bytes(data.data(SELECTION_FORMAT).data()) == str(os.getpid()).encode()


def named_pictures(data: QMimeData, library: Path) -> Sequence[PictureKey | Path]:
    """Those that the library could have already, unlike pasted pixels."""
    return _own_keys(data, library) or _paths(_links(data))


def accept_as_copy(event: QDropEvent, is_wanted: bool = True) -> None:
    """Never the move that a file manager may propose, after which it would delete the file."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.setAccepted(is_wanted and event.dropAction() == Qt.DropAction.CopyAction)


def offers_pictures(data: QMimeData) -> bool:
    """A quick look. Links count, so that `unpack` gets to say why they are no use."""
    formats = (KEYS_FORMAT, *FILE_FORMATS[:-1])
    return (
        data.hasUrls()
        or data.hasImage()
        or any(map(data.hasFormat, formats))
        or data.text().startswith(("data:image/", "file://"))
        or (not data.text().strip() and bool(IMAGE_TAG.search(data.html())))
    )


def is_prose(data: QMimeData) -> bool:
    """Word processors and spreadsheets put a picture of the copied words beside the words."""
    text = data.text().strip()
    is_link = data.hasUrls() or re.match("(data|file|https?):", text)
    return bool(text) and not is_link and not data.hasFormat(KEYS_FORMAT)


def folders_in(data: QMimeData) -> list[Path]:
    # Only the first few: this runs on the GUI thread, and a drag can hold thousands of files.
    return [path for path in _paths(_links(data))[:50] if os.path.isdir(path)]  # noqa: PTH112


def table_in(data: QMimeData) -> Path | None:
    return file_in(data, TABLE_SUFFIXES)


def file_in(data: QMimeData, suffixes: Sequence[str]) -> Path | None:
    paths = _paths(_links(data))
    return paths[0] if len(paths) == 1 and paths[0].suffix.lower() in suffixes else None


def unpack(data: QMimeData, library: Path) -> Arrival:
    if keys := _own_keys(data, library):
        return Arrival(keys)
    links = _links(data)
    if paths := _paths(links):
        folders = folders_in(data)
        return Arrival([path for path in paths if path not in folders], folders)
    if picture := _file_bytes(data) or _pixels(data) or _embedded(links):
        return Arrival([picture])
    if any(link.startswith(("http:", "https:")) for link in links):
        raise CirError(
            "That is a link, and Desktop CIR never goes online. "
            "Copy the picture itself and paste it, or save it and drop the file."
        )
    raise CirError("There is no picture in that. Copy or drag a picture, or its file.")


def _own_keys(data: QMimeData, library: Path) -> list[PictureKey]:
    if not data.hasFormat(KEYS_FORMAT):
        return []
    packed = json.loads(bytes(data.data(KEYS_FORMAT).data()))
    return [PictureKey(*key) for key in packed["keys"]] if packed["library"] == str(library) else []


def _links(data: QMimeData) -> list[str]:
    urls = [bytes(url.toEncoded().data()).decode() for url in data.urls()]
    in_html = [match[2] for match in IMAGE_TAG.finditer(data.html())]
    return urls + in_html if urls else [*in_html, data.text().strip()]


def _paths(links: list[str]) -> list[Path]:
    files = dict.fromkeys(link for link in links if link.startswith("file:"))
    if os.name == "nt":
        return [Path(QUrl(link).toLocalFile()) for link in files]
    return [Path(os.fsdecode(unquote_to_bytes(urlsplit(link).path))) for link in files]


def _file_bytes(data: QMimeData) -> bytes | None:
    # Chromium adds the file's name to the format, after a semicolon.
    offered = (each for kind in FILE_FORMATS for each in data.formats() if each.startswith(kind))
    contents = (bytes(data.data(each).data()) for each in offered)
    # A dragged link comes as the contents of a Windows shortcut file.
    return next(
        (each for each in contents if each and b"[InternetShortcut]" not in each[:40]), None
    )


def _pixels(data: QMimeData) -> Image.Image | None:
    image = data.imageData()
    if not isinstance(image, QImage) or image.isNull():
        return None
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return Image.frombytes("RGBA", (image.width(), image.height()), bytes(image.constBits()))


def _embedded(links: list[str]) -> bytes | None:
    if not (match := next(filter(None, map(DATA_URL.match, links)), None)):
        return None
    content = unquote_to_bytes(match[2])
    try:
        return base64.b64decode(content + b"==") if match[1].endswith(";base64") else content
    except binascii.Error:
        return None
