"""Each picture's HSV histogram, made from its thumbnail when it is first needed."""

import io
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from desktop_cir.arrays import Ids
from desktop_cir.library.spaces import Space
from desktop_cir.library.store import Store

SIDE = 32
HUES, SATURATIONS, VALUES, GREYS = 12, 2, 3, 8
BINS = HUES * SATURATIONS * VALUES + GREYS
TOTAL = 255  # Every histogram sums to this, which tells it from a gap or damage in the cache.
# Out of 255. A paler or darker pixel has no hue to speak of.
PALEST, DARKEST, VIVID = 20, 45, 110
SAME_AS_BACKDROP = 10
PLAIN_EDGE = 0.6
SMALLEST_SUBJECT = 0.03
BATCH = 256

Counts = NDArray[np.uint8]

_EDGE = np.flatnonzero(np.pad(np.zeros((SIDE - 2,) * 2), 1, constant_values=1))


def hsv_histograms(images: Sequence[Image.Image]) -> Counts:
    """One row for each RGB image. A plain backdrop does not count."""
    rgb = np.array([image.resize((SIDE, SIDE), Image.Resampling.NEAREST) for image in images])
    rgb = rgb.reshape(len(images), SIDE * SIDE, 3)
    hsv = np.asarray(Image.fromarray(rgb).convert("HSV")).astype(np.int64)
    hue, saturation, value = hsv.transpose(2, 0, 1)
    hue = (hue * HUES + 128) // 256 % HUES  # Red lies on both sides of zero.
    lightness = (value - DARKEST) * VALUES // (256 - DARKEST)
    coloured = GREYS + (hue * SATURATIONS + (saturation >= VIVID)) * VALUES + lightness
    bins = np.where((saturation < PALEST) | (value < DARKEST), value * GREYS // 256, coloured)
    bins += BINS * np.arange(len(images))[:, None]
    counts = np.bincount(bins[_subject(rgb)], minlength=BINS * len(images)).reshape(-1, BINS)
    # Rounding the running sum keeps the total exact.
    running = np.rint(counts.cumsum(axis=1) * TOTAL / counts.sum(axis=1, keepdims=True))
    return np.asarray(np.diff(running, prepend=0), np.uint8)


def _subject(rgb: NDArray[np.uint8]) -> NDArray[np.bool_]:
    backdrop = np.median(rgb[:, _EDGE], axis=1, keepdims=True).astype(np.int16)
    differs = np.asarray(np.abs(rgb - backdrop).max(axis=2) > SAME_AS_BACKDROP)
    is_plain = differs[:, _EDGE].mean(axis=1) <= 1 - PLAIN_EDGE
    differs[~is_plain | (differs.mean(axis=1) < SMALLEST_SUBJECT)] = True
    return differs


class Histograms:
    """A cache file with a fixed place for each picture id.

    Processes need no lock, because whatever they write to one place is the same.
    """

    def __init__(self, store: Store, space: Space) -> None:
        self._pictures = store.pictures
        self._file = store.cache_folder / f"colours-{space.generation}.hsv"
        self._counts: Counts = np.zeros((0, BINS), np.uint8)
        with suppress(OSError):
            stored = np.fromfile(self._file, np.uint8)
            self._counts = stored[: len(stored) // BINS * BINS].reshape(-1, BINS)

    def of(self, picture_ids: Ids) -> Counts:
        missing = self.missing(picture_ids)
        for start in range(0, len(missing), BATCH):
            self._make(missing[start : start + BATCH])
        return self._counts[picture_ids]

    def missing(self, picture_ids: Ids) -> Ids:
        if (lacking := int(picture_ids.max(initial=0)) + 1 - len(self._counts)) > 0:
            self._counts = np.pad(self._counts, ((0, lacking + BATCH), (0, 0)))
        return np.asarray(picture_ids[self._counts[picture_ids].sum(axis=1) != TOTAL])

    def _make(self, picture_ids: Ids) -> None:
        ids = picture_ids.tolist()
        self._counts[picture_ids] = hsv_histograms([self._thumbnail(each) for each in ids])
        with suppress(OSError):  # A read-only library still searches.
            if not self._file.exists():
                self._file.parent.mkdir(exist_ok=True)
                for outdated in self._file.parent.glob("colours-*.hsv"):
                    outdated.unlink()
                self._file.touch()
            with self._file.open("r+b") as file:
                for picture_id in ids:
                    file.seek(picture_id * BINS)
                    file.write(self._counts[picture_id].tobytes())

    def _thumbnail(self, picture_id: int) -> Image.Image:
        try:
            image = Image.open(io.BytesIO(self._pictures.thumbnail(picture_id) or b""))
            image.draft("RGB", (SIDE, SIDE))  # JPEG decodes at an eighth of its size very quickly.
            return image.convert("RGB")
        except OSError:  # It was purged a moment ago.
            return Image.new("RGB", (SIDE, SIDE))
