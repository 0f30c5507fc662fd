"""Requests and replies as JSON, for batches, judged searches and saved searches."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from desktop_cir.errors import CirError
from desktop_cir.library.content import PictureKey
from desktop_cir.library.pictures import Picture
from desktop_cir.search.reply import Reply
from desktop_cir.search.request import ChipEdit, Crop, Request, Round, Source

ROUND_KEYS = tuple(Round.__dataclass_fields__)
TYPE_NAMES = {str: "text", int: "a whole number", bool: "true or false", dict: "an object"}


def numbered_lines(file: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, as they arrive. The file "-" is standard input."""
    is_stdin = str(file) == "-"
    source = sys.stdin.fileno() if is_stdin else file
    try:
        with open(
            source, encoding="utf-8-sig", errors="surrogateescape", closefd=not is_stdin
        ) as lines:
            yield from ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    except OSError as error:
        raise CirError(f"Cannot read {file}: {error.strerror}. Check the path.") from None


def parse_line(line: str) -> dict[str, Any]:
    if re.search("[\0\udc80-\udcff]", line):
        raise CirError("The line is not UTF-8 text. Save the file as UTF-8.")
    try:
        return _expect(json.loads(line), dict, "A request")
    except (ValueError, RecursionError) as error:
        raise CirError(f"The line is not JSON ({error}). Put one request on each line.") from None


def read_request(fields: dict[str, Any], folder: Path, defaults: Request) -> Request:
    """Relative paths start at `folder`. Keys that are not the request's are the caller's own."""
    fields = _without_nulls(fields)
    if "rounds" not in fields:
        raise CirError('A request needs "rounds", as in {"rounds": [{"text": "a red chair"}]}.')
    where = (_expect(condition, str, "A filter") for condition in _items(fields, "where"))
    return Request(
        rounds=tuple(_read_round(each, folder) for each in _items(fields, "rounds")),
        where=(*defaults.where, *where),
        top=_expect(fields.get("top", defaults.top), int, '"top"'),
        group=_expect(fields.get("group", defaults.group), bool, '"group"'),
        composer=_expect(fields.get("composer", defaults.composer), str, '"composer"'),
        sort=_expect(fields.get("sort", defaults.sort), str, '"sort"'),
    )


def write_request(request: Request) -> dict[str, Any]:
    rounds = [
        {
            key: _plain(getattr(each, key))
            for key in ROUND_KEYS
            if getattr(each, key) != getattr(Round(), key)
        }
        for each in request.rounds
    ]
    return {**vars(request), "rounds": rounds, "where": list(request.where)}


def write_reply(reply: Reply) -> dict[str, Any]:
    return {
        "results": [
            {
                **write_picture(result.picture),
                "score": round(result.score, 5),
                "meets": [round(share, 2) for share in result.meets],
                "shares": {name: round(share, 2) for name, share in result.shares},
                "product": result.product and vars(result.product),
                "stack": [write_picture(picture) for picture in result.stack],
            }
            for result in reply.results
        ],
        "chips": [vars(chip) for chip in reply.chips],
        "filters": [vars(chip) for chip in reply.filters],
        "suggestions": list(reply.suggestions),
        "weak": reply.weak,
        "reference": reply.reference and write_picture(reply.reference),
        "larger_copies": [write_picture(picture) for picture in reply.larger_copies],
    }


def write_picture(picture: Picture) -> dict[str, Any]:
    return {
        "path": str(picture.path),
        "copies": [str(copy) for copy in picture.copies],
        "sha256": picture.key.digest,
        "page": picture.key.page + 1,
        "offline": picture.offline,
    }


def read_paths(fields: dict[str, Any], key: str, folder: Path) -> list[Path]:
    return [_read_path(path, folder) for path in _items(_without_nulls(fields), key)]


def _read_round(value: object, folder: Path) -> Round:
    fields = _without_nulls(_expect(value, dict, "A round"))
    if unknown := fields.keys() - ROUND_KEYS:
        raise CirError(f"A round has no key {min(unknown)!r}. Use {', '.join(ROUND_KEYS)}.")

    def sources(key: str) -> tuple[Source, ...]:
        return tuple(_read_source(source, folder) for source in _items(fields, key))

    return Round(
        image=_read_source(fields["image"], folder) if fields.get("image", "") != "" else None,
        crop=_read_crop(fields["crop"]) if "crop" in fields else None,
        example=_expect(fields.get("example", False), bool, '"example"'),
        text=_expect(fields.get("text", ""), str, '"text"'),
        like=sources("like"),
        dislike=sources("dislike"),
        unmark=sources("unmark"),
        edits=tuple(map(_read_edit, _items(fields, "edits"))),
        closeness=_number(fields["closeness"], '"closeness"') if "closeness" in fields else None,
    )


def _read_source(value: object, folder: Path) -> Source:
    if not isinstance(value, dict):
        return _read_path(value, folder)
    page = _expect(value.get("page", 1), int, '"page"')
    if not re.fullmatch("[0-9a-f]{64}", str(value.get("sha256"))) or not 0 < page < 2**31:
        raise CirError('Name a picture by its path, or as {"sha256": "...", "page": 1}.')
    return PictureKey(value["sha256"], page - 1)


def _read_path(value: object, folder: Path) -> Path:
    text = _expect(value, str, "A picture's path")
    if "\0" in text:
        raise CirError(f"{text!r} is not a path. Remove the null character.")
    return folder / (Path.home() / text[2:] if text.startswith("~/") else text)


def _read_crop(value: object) -> Crop:
    if not isinstance(value, list) or len(value) != len(Crop._fields):
        raise CirError('"crop" must be [x, y, width, height].')
    return Crop(*(_number(part, 'Each part of "crop"') for part in value))


def _read_edit(value: object) -> ChipEdit:
    fields = _expect(value, dict, "An edit")
    if fields.get("action") not in ("remove", "flip", "rewrite"):
        raise CirError('An edit\'s "action" must be remove, flip or rewrite.')
    chip, text = _expect(fields.get("chip"), str, '"chip"'), fields.get("text", "")
    return ChipEdit(chip, fields["action"], _expect(text, str, '"text"'))


def _plain(value: object) -> object:
    if isinstance(value, PictureKey):
        return {"sha256": value.digest, "page": value.page + 1}
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if isinstance(value, ChipEdit):
        return vars(value)
    return str(value) if isinstance(value, Path) else value


def _without_nulls(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}


def _items(fields: dict[str, Any], key: str) -> list[Any]:
    """A single item may stand for a list of one."""
    value = fields.get(key, [])
    return value if isinstance(value, list) else [value]


def _expect[T](value: object, kind: type[T], name: str) -> T:
    if type(value) is not kind:
        raise CirError(f"{name} must be {TYPE_NAMES[kind]}, not {json.dumps(value)[:40]}.")
    return value


def _number(value: object, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e12:
        raise CirError(f"{name} must be a number, not {json.dumps(value)[:40]}.")
    return value
