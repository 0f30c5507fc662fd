"""The licences of all that a bundle holds.

python packaging/notices.py    # prints them, without building
"""

import re
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

# In a file's path: some packages keep a folder of them, with each named for a library.
LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def needed_by(name: str) -> list[metadata.Distribution]:
    """Directly or not. Extras count: torch gets its CUDA libraries through `cuda-toolkit[...]`."""
    found: dict[str, metadata.Distribution] = {}
    waiting, seen = {(name, "")}, set()
    while waiting:
        seen.add(asked := waiting.pop())
        owner, extra = asked
        for needed in map(Requirement, metadata.requires(owner) or ()):
            if not needed.marker or needed.marker.evaluate({"extra": extra}):
                package = metadata.distribution(needed.name)
                found[package.name.lower()] = package
                waiting |= {(package.name, each) for each in ("", *needed.extras)} - seen
    return [found[each] for each in sorted(found)]


def notices(name: str = "desktop-cir") -> str:
    head = f"This bundle holds Python {sys.version.split()[0]} (PSF-2.0) and these packages."
    return "\n\n".join([head, *(part for each in needed_by(name) for part in _notices_of(each))])


def _notices_of(package: metadata.Distribution) -> Iterator[str]:
    about = package.metadata
    classes = (each for each in about.get_all("Classifier", ()) if each.startswith("License ::"))
    licence = about.get("License-Expression") or about.get("License") or "\n".join(classes)
    yield f"{'=' * 80}\n{package.name} {package.version}\n{licence}"
    named = (file for file in package.files or () if LICENCE_FILE.search(str(file)))
    texts = [Path(file.locate()) for file in named if not file.suffix.startswith(".py")]
    yield from (file.read_text("utf-8", "replace") for file in texts)
    if not texts:
        yield "\n".join(["It comes without the licence's text.", *about.get_all("Project-URL", ())])


if __name__ == "__main__":
    sys.stdout.buffer.write(notices().encode())
