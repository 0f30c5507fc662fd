"""Finds the sample's files among the package's resources."""

from importlib.resources import files


def slug(name: str) -> str:
    """A name as it is spelt in file names and in the drawings' classes."""
    return name.lower().replace(" ", "-")


def read_artwork(path: str) -> str:
    return files("desktop_cir.resources").joinpath(f"sample/{path}").read_text(encoding="utf-8")
