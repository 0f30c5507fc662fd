"""Vectors for what a search names, remembered so that a new round encodes only what is new."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from cachetools import LRUCache

from desktop_cir.arrays import Floats, Pixels
from desktop_cir.encoders.cpu import CpuImageEncoder, TextEncoder
from desktop_cir.encoders.device import CORES
from desktop_cir.encoders.model import Model
from desktop_cir.encoders.runtimes import ImageEncoder, with_companion
from desktop_cir.library.content import PictureKey
from desktop_cir.library.spaces import Space
from desktop_cir.library.store import Store
from desktop_cir.search.concepts import Concepts, concepts_of
from desktop_cir.search.request import Crop, Source
from desktop_cir.search.sources import key_of, open_part

# A round often has fewer inputs than the computer has cores.
THREADS_PER_INPUT = min(CORES, 4)


class Embedder:
    def __init__(self, store: Store, space: Space | None, model: Model) -> None:
        self._store, self._space, self.model = store, space, model
        self._texts: LRUCache[str, Floats] = LRUCache(8192)
        self._pictures: LRUCache[tuple[PictureKey, Crop | None], Floats] = LRUCache(2048)

    def texts(self, texts: Sequence[str]) -> Floats:
        found = {text: self._texts[text] for text in texts if text in self._texts}
        if new := [text for text in dict.fromkeys(texts) if text not in found]:
            found.update(zip(new, self._text_encoder(new), strict=True))
            self._texts.update(found)
        return np.array([found[text] for text in texts], np.float32).reshape(
            len(texts), self.model.dimensions
        )

    def picture(self, source: Source, crop: Crop | None = None) -> Floats:
        key = key_of(self._store, source)
        if (key, crop) not in self._pictures:
            stored = None if crop else self._stored(key)
            self._pictures[key, crop] = self._encode(source, crop) if stored is None else stored
        return self._pictures[key, crop]

    def text(self, text: str) -> Floats:
        return np.asarray(self.texts([text])[0])

    def around(self, frame: tuple[str, str], word: Floats) -> Floats:
        return self._text_encoder.around(frame, word)

    def pixels(self, source: Source, crop: Crop | None) -> Pixels:
        preprocessing = self.model.preprocessing
        return preprocessing(open_part(self._store, source, crop, preprocessing.decode_side))

    def load(self) -> None:
        """Load now what the first search would otherwise wait for."""
        _ = self._text_encoder, self._image_encoder

    @cached_property
    def concepts(self) -> Concepts:
        return concepts_of(self.model)

    def _stored(self, key: PictureKey) -> Floats | None:
        picture_id = self._store.pictures.id_of(key)
        if not picture_id or not self._space:
            return None
        return self._store.spaces.vector(self._space, picture_id)

    def _encode(self, source: Source, crop: Crop | None) -> Floats:
        return np.asarray(self._image_encoder([self.pixels(source, crop)])[0])

    @cached_property
    def _text_encoder(self) -> TextEncoder:
        return TextEncoder(self.model, THREADS_PER_INPUT)

    @cached_property
    def _image_encoder(self) -> ImageEncoder:
        encoder = CpuImageEncoder(self.model, THREADS_PER_INPUT)
        return with_companion(encoder, self.model)
