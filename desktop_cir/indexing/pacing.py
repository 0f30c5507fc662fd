"""How many files go to a decoder at once, and how far the decoders run ahead of the encoder."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import psutil

from desktop_cir.encoders.device import CORES, may_use_gpu
from desktop_cir.encoders.model import Model
from desktop_cir.indexing.scan import ChangedFile
from desktop_cir.media import MAX_PAGES

MAX_DECODERS = 32
AHEAD_PER_CORE = 8
# A GPU takes seconds to start, which the decoders use, and then it catches up.
SHARE_OF_FREE_MEMORY, MOST_BYTES_AHEAD = 1 / 8, 4e9
# At thousands of files a second, one call for each would keep this process too busy.
FILES_TOGETHER, BYTES_TOGETHER = 16, 1e6


@dataclass(frozen=True)
class Pace:
    decoders: int
    ahead: int  # pictures
    together: int  # files
    document: int  # how many pictures a file counts for if it may have many pages

    @classmethod
    def of(cls, model: Model, device: str) -> "Pace":
        decoders = min(CORES, MAX_DECODERS)
        if not may_use_gpu(device):
            return cls(decoders, AHEAD_PER_CORE * CORES, 1, AHEAD_PER_CORE)
        room = min(MOST_BYTES_AHEAD, SHARE_OF_FREE_MEMORY * psutil.virtual_memory().available)
        pictures = int(room / (3 * model.preprocessing.side**2))
        return cls(decoders, max(pictures, decoders * FILES_TOGETHER), FILES_TOGETHER, MAX_PAGES)

    def grouped(self, files: Iterable[ChangedFile]) -> Iterator[list[ChangedFile]]:
        group: list[ChangedFile] = []
        size = 0.0
        for file in files:
            its_size = BYTES_TOGETHER if file.may_have_many_pages() else file.stamp.size
            if group and (len(group) == self.together or size + its_size > BYTES_TOGETHER):
                yield group
                group, size = [], 0
            group.append(file)
            size += its_size
        if group:
            yield group

    def pictures_in(self, group: Sequence[ChangedFile]) -> int:
        return sum(self.document if file.may_have_many_pages() else 1 for file in group)
