"""The box structure (ISO/IEC 14496-12) that HEIC, AVIF and JPEG XL files share."""

import struct
from collections.abc import Iterator
from io import SEEK_END
from typing import BinaryIO


def brands(head: bytes) -> set[bytes]:
    """The kinds of file that this one claims to be."""
    if head[4:8] != b"ftyp":
        return set()
    end = min(len(head), int.from_bytes(head[:4]))
    return {head[start : start + 4] for start in range(8, end, 4)}


def boxes(stream: BinaryIO, *inside: bytes) -> Iterator[bytes]:
    """Yield the type of each box within the named parents, with the stream at its content."""
    return _boxes(stream, 0, stream.seek(0, SEEK_END), inside)


def _boxes(stream: BinaryIO, start: int, end: int, inside: tuple[bytes, ...]) -> Iterator[bytes]:
    while start + 8 <= end:
        stream.seek(start)
        length, kind = struct.unpack(">I4s", stream.read(8))
        if length == 1:
            length = int.from_bytes(stream.read(8))
        stop = min(end, start + length) if length else end
        if not inside:
            yield kind
        elif kind == inside[0]:
            version_bytes = 4 if kind == b"meta" else 0
            yield from _boxes(stream, stream.tell() + version_bytes, stop, inside[1:])
        start = stop
