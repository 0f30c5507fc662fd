"""The ways in which tables name pictures: paths, URLs and codes."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from desktop_cir import media
from desktop_cir.library.comparing import comparable

URL = re.compile(r"(?:[a-z]+:)?//([^?#]*)", re.IGNORECASE)
SEPARATOR = re.compile(r"\s*[,;|\n]\s*")
# What shops add to an upload's name: a size, or an id if the name was taken.
ADDED_BY_SHOPS = re.compile(
    r"([_-](\d{2,4}x\d{0,4}|x\d{2,4})(_crop_[a-z]+)?|@\dx|-scaled|_(grande|master|compact)"
    r"|_[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})+$"
)
# Written before or round a code, these keep a spreadsheet from making it a number.
GUARDED = re.compile(r"""'(.+)|="(.*)\"""")


class Wanted(NamedTuple):
    """A name taken apart, as it is compared."""

    folders: list[str]
    name: str
    stem: str
    is_code: bool  # It is neither a URL nor a file's name.

    @property
    def bare_stem(self) -> str:
        return self.stem if self.is_code else bare(self.stem)


def take_apart(text: str) -> Wanted:
    url = URL.match(text)
    *folders, name = comparable(unquote(url[1]) if url else text).replace("\\", "/").split("/")
    stem, dot, suffix = name.rpartition(".")
    has_suffix = dot + suffix in media.READABLE_SUFFIXES
    return Wanted(folders, name, stem if has_suffix else name, not has_suffix and not url)


def bare(stem: str) -> str:
    return ADDED_BY_SHOPS.sub("", stem) or stem


def is_file_name(text: str) -> bool:
    return not take_apart(text).is_code


def names_in(cell: str) -> list[str]:
    """A cell may list several, but a file's name may hold a comma too."""
    parts = list(filter(None, SEPARATOR.split(cell)))
    if len(parts) > 1 and all(map(is_file_name, parts)):
        return parts
    return [code_in(cell)] if parts else []


def code_in(cell: str) -> str:
    guarded = GUARDED.fullmatch(cell)
    return guarded[1] or guarded[2] if guarded else cell
