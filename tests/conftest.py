import os
import shutil

import pytest
from hypothesis import settings

from desktop_cir import Library, sample
from desktop_cir.encoders import store as models
from tests.helpers import write_picture

os.environ["QT_QPA_PLATFORM"] = "offscreen"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

USERS_MODELS = models.models_folder()
SAMPLE_KINDS = ("ankle boot", "handbag", "dress", "armchair")


@pytest.fixture(scope="session", autouse=True)
def _private_folders(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DESKTOP_CIR_MODELS", str(tmp_path_factory.mktemp("models")))
        patch.setenv("DESKTOP_CIR_LIBRARY", str(tmp_path_factory.mktemp("default-library")))
        patch.setenv("DESKTOP_CIR_LOGS", str(tmp_path_factory.mktemp("logs")))
        yield


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory, _private_folders):
    """The folder of an installed model with random weights."""
    from tests.tiny_models import write_tiny_model

    folder = write_tiny_model(tmp_path_factory.mktemp("tiny-siglip"))
    models.install(str(folder))
    return folder


@pytest.fixture(scope="session")
def other_tiny_model(tmp_path_factory, _private_folders):
    from tests.tiny_models import write_tiny_model

    folder = write_tiny_model(tmp_path_factory.mktemp("tiny-clip"), "clip")
    models.install(str(folder))
    return folder


@pytest.fixture(scope="session")
def _written_photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("written") / "photos"
    for seed in range(6):
        write_picture(folder / ("trip" if seed > 3 else "") / f"{seed}.png", seed)
    return folder


@pytest.fixture
def photos(tmp_path, _written_photos):
    """A folder of six pictures: 0.png to 3.png, and trip/4.png and trip/5.png."""
    return shutil.copytree(_written_photos, tmp_path / "photos")


@pytest.fixture(scope="session")
def _indexed_photos(tmp_path_factory, _written_photos, tiny_model):
    with Library(tmp_path_factory.mktemp("indexed") / "library") as opened:
        opened.index([_written_photos], model=tiny_model)
        return opened.folder


@pytest.fixture
def library(tmp_path, photos, _written_photos, _indexed_photos):
    """`photos`, indexed with the tiny model."""
    with Library(shutil.copytree(_indexed_photos, tmp_path / "library")) as opened:
        opened.relocate_folder(_written_photos, photos)
        yield opened


@pytest.fixture
def real_model(monkeypatch):
    """The default model, from the user's own models folder so that it downloads only once."""
    monkeypatch.setenv("DESKTOP_CIR_MODELS", str(USERS_MODELS))
    return models.install()


@pytest.fixture(scope="session")
def _indexed_sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    chosen = [product for product in sample.products() if product.kind in SAMPLE_KINDS]
    sample.write_sample(folder / "pictures", chosen)
    with pytest.MonkeyPatch.context() as patch, Library(folder / "library") as opened:
        patch.setenv("DESKTOP_CIR_MODELS", str(USERS_MODELS))
        opened.index([folder / "pictures"])
    return folder


@pytest.fixture
def sample_pictures(_indexed_sample):
    """The sample's boots, handbags, dresses and armchairs. Tests share them, so only read."""
    return _indexed_sample / "pictures"


@pytest.fixture
def sample_library(tmp_path, _indexed_sample, real_model):
    """`sample_pictures`, indexed with the real model."""
    with Library(shutil.copytree(_indexed_sample / "library", tmp_path / "sample")) as opened:
        yield opened
