import json
import shutil
import zipfile

import pytest

import trainer
from desktop_cir import CirError, Library
from desktop_cir.search.trained import COMPOSER
from tests.helpers import run_json
from tests.training.shop import found


@pytest.fixture
def exported(labelled, tmp_path):
    trainer.train(labelled)
    labelled.versions.export(1, tmp_path / "version.zip")
    return tmp_path / "version.zip"


def altered(file, name, change):
    copy = file.with_name("altered.zip")
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(copy, "w") as new:
        for each in old.namelist():
            new.writestr(each, change(old.read(each)) if each == name else old.read(each))
    return copy


def test_switching_moving_and_deleting(labelled, exported, tinted, tmp_path, tiny_model):
    rounds, where = tinted[0].rounds, ("--library", labelled.folder)
    trained = found(labelled, *rounds)
    assert run_json("versions", "back", *where) == {"active": 0}
    assert found(labelled, *rounds) == found(labelled, *rounds, composer="untrained") != trained
    run_json("versions", "use", 1, *where)
    assert found(labelled, *rounds) == trained

    assert str(tmp_path.parent).encode() not in exported.read_bytes()
    with pytest.raises(CirError, match="already exists"):
        labelled.versions.export(1, exported)
    with Library(tmp_path / "other") as other:
        other.index([tmp_path / "tinted"], model=tiny_model)
        other.versions.import_file(exported)
        assert found(other, *rounds) == trained

    labelled.purge()
    assert not labelled.versions.store.versions.work_folder.exists()
    assert found(labelled, *rounds) == trained

    with pytest.raises(CirError, match="in use"):
        labelled.versions.delete(1)
    labelled.versions.use(0)
    labelled.versions.delete(1)
    assert labelled.versions.import_file(exported).number == 2
    assert [each["version"] for each in run_json("versions", "list", *where)["versions"]] == [2]


def test_a_version_of_the_first_format_serves(labelled, exported, tinted):
    trained = found(labelled, *tinted[0].rounds)

    def first_format(manifest):
        fields = json.loads(manifest)
        del fields["report"]["is_on_pictures"]
        return json.dumps({**fields, "format": 1})

    version = labelled.versions.import_file(altered(exported, "version.json", first_format))
    assert trainer.Report.from_json(version.report).activated
    assert (labelled.versions.active(), found(labelled, *tinted[0].rounds)) == (2, trained)


def test_what_cannot_serve_is_refused(labelled, exported, tinted, tmp_path, other_tiny_model):
    def newer(manifest):
        return json.dumps({**json.loads(manifest), "format": 99})

    truncated = tmp_path / "half.zip"
    truncated.write_bytes(exported.read_bytes()[:500])
    for make, cause in [
        (lambda: truncated, "not a whole trained version"),
        (lambda: tmp_path / "absent.zip", "no file"),
        (lambda: altered(exported, COMPOSER, lambda graph: graph[:200]), "damaged"),
        (lambda: altered(exported, "version.json", newer), "newer release"),
    ]:
        with pytest.raises(CirError, match=cause):
            labelled.versions.import_file(make())
    assert (labelled.versions.active(), len(labelled.versions.all())) == (1, 1)

    with Library(tmp_path / "other") as other:
        other.index([tmp_path / "tinted"], model=other_tiny_model)
        with pytest.raises(CirError, match="which this library does not use"):
            other.versions.import_file(exported)

    shutil.rmtree(labelled.versions.all()[0].folder)
    with Library(labelled.folder) as reopened:
        with pytest.raises(CirError, match="missing or damaged"):
            found(reopened, *tinted[0].rounds)
        reopened.versions.use(0)
        assert found(reopened, *tinted[0].rounds)
