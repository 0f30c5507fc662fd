import shutil
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

import trainer
from desktop_cir import Library
from tests.training.shop import write_tinted
from trainer import comparing
from trainer.published import study


@pytest.fixture(scope="session")
def tinted_pictures(tmp_path_factory):
    """The folder of `tinted`. Tests share it, so only read."""
    return tmp_path_factory.mktemp("shop") / "tinted"


@pytest.fixture(scope="session")
def tinted(tinted_pictures):
    """Labels over pictures that each have a tint, which an invented word names."""
    return write_tinted(tinted_pictures)


@pytest.fixture(scope="session")
def _labelled_folder(tmp_path_factory, tinted, tinted_pictures, tiny_model):
    with Library(tmp_path_factory.mktemp("labelled")) as library:
        library.index([tinted_pictures], model=tiny_model)
        for triplet in tinted:
            library.labels.add(triplet.rounds, triplet.target)
    return library.folder


@pytest.fixture(scope="session")
def _trained_folder(tmp_path_factory, _labelled_folder):
    with copy_of(_labelled_folder, tmp_path_factory.mktemp("trained")) as library:
        assert trainer.train(library).activated
    return library.folder


@pytest.fixture
def labelled(tmp_path, _labelled_folder):
    """A library of those pictures with those labels, for the tiny model."""
    with copy_of(_labelled_folder, tmp_path) as library:
        yield library


@pytest.fixture
def trained(tmp_path, _trained_folder):
    """That library after Quick, with version 1 active."""
    with copy_of(_trained_folder, tmp_path) as library:
        yield library


@pytest.fixture
def short_studies(monkeypatch):
    """Published methods take fewer steps. A comparison's child would not, so it is left out."""
    here = SimpleNamespace(call=lambda function, *args, **options: function(*args, **options))
    monkeypatch.setattr(comparing, "Worker", lambda: nullcontext(here))
    monkeypatch.setattr(study, "LEAST_STEPS", 25)


def copy_of(library_folder, parent):
    return Library(shutil.copytree(library_folder, parent / "copy"))
