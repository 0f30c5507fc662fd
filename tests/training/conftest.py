import pytest

from desktop_cir import Library
from tests.training.shop import write_tinted


@pytest.fixture
def tinted(tmp_path):
    """Labels over pictures that each have a tint, which an invented word names."""
    return write_tinted(tmp_path / "tinted")


@pytest.fixture
def labelled(tmp_path, tinted, tiny_model):
    """A library of those pictures with those labels, for the tiny model."""
    with Library(tmp_path / "labelled") as library:
        library.index([tmp_path / "tinted"], model=tiny_model)
        for triplet in tinted:
            library.labels.add(triplet.rounds, triplet.target)
        yield library
