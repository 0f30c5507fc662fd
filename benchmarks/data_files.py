"""Read and write the evaluation sets' tables and judged searches."""

import csv
import json


def rows_of(file):
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def read_searches(file):
    """With absolute paths, so that they can be written to another folder."""
    folder = file.parent.resolve()
    searches = [json.loads(line) for line in file.read_bytes().splitlines()]
    for fields in (each for search in searches for each in (search, *search["rounds"])):
        for key in fields.keys() & {"like", "dislike", "relevant"}:
            fields[key] = [str(folder / path) for path in fields[key]]
        if "image" in fields:
            fields["image"] = str(folder / fields["image"])
    return searches


def write_searches(file, searches):
    file.write_text("".join(f"{json.dumps(search)}\n" for search in searches))
    return file
