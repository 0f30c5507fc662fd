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
# How to know a licence's whole text, for the packages that only name it.
TEXTS = {
    "Apache-2.0": "TERMS AND CONDITIONS FOR USE, REPRODUCTION, AND DISTRIBUTION",
    "LGPL-3.0": "GNU LESSER GENERAL PUBLIC LICENSE Version 3, 29 June 2007",
    "GPL-3.0": "GNU GENERAL PUBLIC LICENSE Version 3, 29 June 2007",
}
NEEDED_TEXTS = {"Apache": ["Apache-2.0"], "LGPL-3.0": ["LGPL-3.0", "GPL-3.0"]}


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
    packages = needed_by(name)
    texts = {package.name: _texts_of(package) for package in packages}
    parts = (part for package in packages for part in _notices_of(package, texts))
    return "\n\n".join([head, *parts])


def _texts_of(package: metadata.Distribution) -> list[str]:
    named = (file for file in package.files or () if LICENCE_FILE.search(str(file)))
    files = (Path(file.locate()) for file in named if not file.suffix.startswith(".py"))
    return [file.read_text("utf-8", "replace") for file in files]


def _notices_of(package: metadata.Distribution, texts: dict[str, list[str]]) -> Iterator[str]:
    about = package.metadata
    classes = (each for each in about.get_all("Classifier", ()) if each.startswith("License ::"))
    licence = about.get("License-Expression") or about.get("License") or "\n".join(classes)
    yield f"{'=' * 80}\n{package.name} {package.version}\n{licence}"
    yield from texts[package.name]
    if not texts[package.name]:
        needed = (each for word, names in NEEDED_TEXTS.items() if word in licence for each in names)
        places = [f"The text of {each} is under {_holder(each, texts)}." for each in needed]
        yield "\n".join([*places, *about.get_all("Project-URL", ())])


def _holder(licence: str, texts: dict[str, list[str]]) -> str:
    for name, own in texts.items():
        if any(TEXTS[licence] in " ".join(text.split()) for text in own):
            return name
    raise SystemExit(f"The bundle must hold the text of {licence}, and no package has it.")


if __name__ == "__main__":
    sys.stdout.buffer.write(notices().encode())
