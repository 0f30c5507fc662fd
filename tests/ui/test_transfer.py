import base64
import os
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtGui import QColor, QImage

from desktop_cir import CirError
from desktop_cir.ui import transfer
from tests.ui.user import files

PNG = b"\x89PNG and so on"
DATA_URL = "data:image/png;base64," + base64.b64encode(PNG).decode()
LINK = "https://shop.invalid/boot.png"
LIBRARY = Path("library")

pytestmark = pytest.mark.usefixtures("qapp")


def mime(url=None, **formats):
    data = QMimeData()
    if url:
        data.setUrls([QUrl(url)])
    for name, content in formats.items():
        data.setData(name, content if isinstance(content, bytes) else content.encode())
    return data


@pytest.mark.parametrize(
    "offer",
    [
        {"url": LINK, "image/png": PNG},
        {"url": LINK, 'application/octet-stream;name="boot.png"': PNG},
        {"url": DATA_URL},
        {"text/plain": DATA_URL},
        {"url": LINK, "text/html": f'<a href="x"><img alt="boot" src="{DATA_URL}"></a>'},
    ],
)
def test_each_way_in_which_a_browser_hands_over_a_picture(offer):
    data = mime(**offer)
    assert transfer.offers_pictures(data)
    assert transfer.unpack(data, LIBRARY).pictures == [PNG]


def test_bare_pixels_keep_their_transparency():
    image, data = QImage(3, 2, QImage.Format.Format_ARGB32), QMimeData()
    image.fill(QColor(200, 10, 20, 128))
    data.setImageData(image)
    (picture,) = transfer.unpack(data, LIBRARY).pictures
    assert (picture.size, picture.getpixel((2, 1))) == ((3, 2), (200, 10, 20, 128))


def test_a_link_is_refused_with_advice():
    with pytest.raises(CirError, match="never goes online"):
        transfer.unpack(mime(LINK), LIBRARY)


def test_words_are_not_a_picture_even_beside_an_image_of_them():
    assert not transfer.offers_pictures(mime(**{"text/plain": "in red"}))
    assert transfer.is_prose(mime(**{"text/plain": "in red", "image/png": PNG}))


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems insist that names are text.")
def test_awkward_names_survive_and_folders_are_told_from_files(tmp_path):
    odd = tmp_path / os.fsdecode(b"50% #1? caf\xe9.png")
    arrival = transfer.unpack(files(odd, tmp_path), LIBRARY)
    assert (arrival.pictures, arrival.folders) == ([odd], [tmp_path])


def test_own_pictures_come_back_by_content_but_only_in_their_library(library):
    pictures = library.pictures(library.browse()[:2])
    data = transfer.pack(pictures, library.folder)
    assert transfer.unpack(data, library.folder).pictures == [each.key for each in pictures]
    assert transfer.unpack(data, LIBRARY).pictures == [each.path for each in pictures]
