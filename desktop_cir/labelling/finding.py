"""From the name that a triplet file gives a picture to its file."""

import os
from collections import defaultdict
from functools import cached_property
from pathlib import Path

from desktop_cir import media
from desktop_cir.catalog.picture_names import URL
from desktop_cir.errors import CirError
from desktop_cir.indexing.ignoring import IgnoreRules
from desktop_cir.library.comparing import comparable
from desktop_cir.library.content import digest_of


class Finder:
    """A name is a path from `folder`. With `search`, it may also lie anywhere below that."""

    def __init__(self, folder: Path, *, search: bool) -> None:
        self._folder, self._may_search = folder, search
        self._found: dict[str, Path] = {}

    def find(self, name: str) -> Path:
        if name not in self._found:
            self._found[name] = self._look_for(name)
        return self._found[name]

    def _look_for(self, name: str) -> Path:
        portable = name.replace("\\", "/")
        for spelling in (name, portable):
            path = self._folder / (Path.home() / spelling[2:] if name[:2] == "~/" else spelling)
            if os.path.isfile(path):  # noqa: PTH113 (Path.is_file can raise)
                return path
        if found := self._search(portable):
            if len(found) > 1 and len(set(map(_content, found))) > 1:
                raise CirError(
                    f"{name} could be {found[0]} or {found[1]}. "
                    "Name a folder of pictures that holds only one of them."
                )
            return found[0]
        if self._may_search:
            raise CirError(f"There is no {name} in {self._folder}. Name the pictures' folder.")
        if URL.match(name):
            raise CirError(f"{name} is a web address. Name a picture on this computer.")
        raise CirError(f"There is no picture at {path}. Check the path.")

    def _search(self, name: str) -> list[Path]:
        """Files of that name, or stem, whose folders agree as far back as both are known."""
        if not self._may_search:
            return []
        *folders, last = comparable(name).removeprefix("./").split("/")
        agreeing = defaultdict(list)
        for its_folders, path in self._below.get(last, ()):
            pairs = list(zip(reversed(folders), reversed(its_folders), strict=False))
            if all(ours == theirs for ours, theirs in pairs):
                agreeing[len(pairs)].append(path)
        return sorted(Path(path) for path in agreeing[max(agreeing, default=0)])

    @cached_property
    def _below(self) -> dict[str, list[tuple[list[str], str]]]:
        """Each picture's folders and path, under its name and under its stem."""
        found, ignored, seen = defaultdict(list), IgnoreRules(()), set()
        # Data sets are often put together from links to folders.
        for top, folders, names in os.walk(self._folder, followlinks=True):
            real = os.path.realpath(top)
            if real in seen:
                folders.clear()
                continue
            seen.add(real)
            folders[:] = sorted(name for name in folders if not ignored.match(name))
            parts = [comparable(part) for part in Path(top).relative_to(self._folder).parts]
            for name in names:
                stem, dot, suffix = comparable(name).rpartition(".")
                if dot + suffix in media.READABLE_SUFFIXES:
                    for key in (stem, stem + dot + suffix):
                        found[key].append((parts, top + os.sep + name))
        return found


def _content(path: Path) -> str:
    try:
        return digest_of(path)
    except OSError:
        return str(path)
