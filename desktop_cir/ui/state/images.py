"""Thumbnails and previews, decoded away from the GUI thread."""

from collections.abc import Callable, Sequence
from io import BytesIO
from typing import NamedTuple

from PIL import Image
from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QImage

from desktop_cir.api import Library
from desktop_cir.errors import CirError
from desktop_cir.library.content import PictureKey
from desktop_cir.media import THUMBNAIL_SIDE
from desktop_cir.ui.state import jobs
from desktop_cir.ui.state.fetcher import Fetcher
from desktop_cir.ui.state.lane import Lane

# QPainter only scales well by less than two, so images come in steps finer than that.
THUMBNAIL_SIDES = (64, 96, 144, 208, 288, THUMBNAIL_SIDE)
PREVIEW_SIDES = (*THUMBNAIL_SIDES, 576, 864, 1280, 1920, 2880, 4096)

_ThumbnailKey = tuple[int | PictureKey, int]
_PreviewKey = tuple[PictureKey, int]


class Preview(NamedTuple):
    image: QImage
    original_size: QSize


class Images(QObject):
    """Each method returns the best that is at hand, and `arrived` says when to ask again."""

    arrived = Signal()

    def __init__(self, thumbnail_lane: Lane, originals_lane: Lane) -> None:
        super().__init__()
        self._thumbnail_lane, self._originals_lane = thumbnail_lane, originals_lane
        self._thumbnails: Fetcher[_ThumbnailKey, QImage] = Fetcher(
            self._load_thumbnails, batch=24, megabytes=192, bytes_of=QImage.sizeInBytes
        )
        self._previews: Fetcher[_PreviewKey, Preview] = Fetcher(
            self._load_preview, batch=1, megabytes=256, bytes_of=lambda p: p.image.sizeInBytes()
        )
        self._thumbnails.arrived.connect(self.arrived)
        self._previews.arrived.connect(self.arrived)

    def thumbnail(self, picture: int | PictureKey, side: float) -> QImage | None:
        image = self._thumbnails.get((picture, _step(THUMBNAIL_SIDES, side)))
        others = (self._thumbnails.peek((picture, each)) for each in reversed(THUMBNAIL_SIDES))
        return image or next(filter(None, others), None)

    def preview(self, key: PictureKey, side: float) -> Preview | None:
        """From the original file, which may be slow."""
        preview = self._previews.get((key, _step(PREVIEW_SIDES, side)))
        others = (self._previews.peek((key, each)) for each in reversed(PREVIEW_SIDES))
        return preview or next(filter(None, others), None)

    def best(self, key: PictureKey, side: float) -> QImage | None:
        """The thumbnail, until or unless the original has more to give."""
        thumbnail = self.thumbnail(key, side)
        is_outside = not thumbnail and self._thumbnails.has_answered(
            (key, _step(THUMBNAIL_SIDES, side))
        )
        preview = self.preview(key, side) if is_outside or side > THUMBNAIL_SIDE else None
        if preview and (not thumbnail or preview.image.width() >= thumbnail.width()):
            return preview.image
        return thumbnail

    def problem(self, key: PictureKey, side: float) -> CirError | None:
        return self._previews.problem((key, _step(PREVIEW_SIDES, side)))

    def expire_previews(self) -> None:
        self._previews.expire()

    def clear(self) -> None:
        self._thumbnails.clear()
        self._previews.clear()

    def _load_thumbnails(
        self, keys: list[_ThumbnailKey], done: Callable[[Sequence[QImage | None]], None]
    ) -> None:
        self._thumbnail_lane.run(
            lambda library: [_thumbnail(library, *key) for key in keys],
            then=done,
            failed=lambda _: done([None] * len(keys)),
        )

    def _load_preview(
        self, keys: list[_PreviewKey], done: Callable[[Sequence[Preview | CirError]], None]
    ) -> None:
        self._originals_lane.run(
            jobs.preview,
            *keys[0],
            then=lambda pixels: done([Preview(as_image(pixels), QSize(*pixels.original_size))]),
            failed=lambda error: done([error]),
        )


def as_image(pixels: jobs.Pixels) -> QImage:
    return QImage(pixels.bgra, *pixels.size, QImage.Format.Format_RGB32).copy()


def _step(sides: tuple[int, ...], wanted: float) -> int:
    return next((side for side in sides if side >= wanted), sides[-1])


def _thumbnail(library: Library, picture: int | PictureKey, side: int) -> QImage | None:
    if isinstance(picture, PictureKey):
        if not (found := library.find(picture)):
            return None
        picture = found.id
    # Not QImage.fromData: it takes Qt's locks while it holds the GIL, which can freeze the window.
    try:
        image = Image.open(BytesIO(library.thumbnail(picture) or b""), formats=["JPEG"])
        image.thumbnail((side, side))
        return as_image(jobs.pixels_of(image, image.size))
    except OSError:
        return None
