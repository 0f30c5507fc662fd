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
def exported(trained, tmp_path):
    trained.versions.export(1, tmp_path / "version.zip")
    return tmp_path / "version.zip"


def altered(file, name, change):
    copy = file.with_name("altered.zip")
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(copy, "w") as new:
        for each in old.namelist():
            new.writestr(each, change(old.read(each)) if each == name else old.read(each))
    return copy


def test_switching_moving_and_deleting(
    trained, exported, tinted, tinted_pictures, tmp_path, tiny_model
):
    rounds, where = tinted[0].rounds, ("--library", trained.folder)
    results = found(trained, *rounds)
    assert run_json("versions", "back", *where) == {"active": 0}
    assert found(trained, *rounds) == found(trained, *rounds, composer="untrained") != results
    run_json("versions", "use", 1, *where)
    assert found(trained, *rounds) == results

    assert str(tmp_path.parent).encode() not in exported.read_bytes()
    with pytest.raises(CirError, match="already exists"):
        trained.versions.export(1, exported)
    with Library(tmp_path / "other") as other:
        other.index([tinted_pictures], model=tiny_model)
        other.versions.import_file(exported)
        assert found(other, *rounds) == results

    trained.purge()
    assert not trained.versions.store.versions.work_folder.exists()
    assert found(trained, *rounds) == results

    with pytest.raises(CirError, match="in use"):
        trained.versions.delete(1)
    trained.versions.use(0)
    trained.versions.delete(1)
    assert trained.versions.import_file(exported).number == 2
    assert [each["version"] for each in run_json("versions", "list", *where)["versions"]] == [2]


def test_a_version_of_the_first_format_serves(trained, exported, tinted):
    results = found(trained, *tinted[0].rounds)

    def first_format(manifest):
        fields = json.loads(manifest)
        del fields["report"]["is_on_pictures"]
        return json.dumps({**fields, "format": 1})

    version = trained.versions.import_file(altered(exported, "version.json", first_format))
    assert trainer.Report.from_json(version.report).activated
    assert (trained.versions.active(), found(trained, *tinted[0].rounds)) == (2, results)


def test_what_cannot_serve_is_refused(
    trained, exported, tinted, tinted_pictures, tmp_path, other_tiny_model
):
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
            trained.versions.import_file(make())
    assert (trained.versions.active(), len(trained.versions.all())) == (1, 1)

    with Library(tmp_path / "other") as other:
        other.index([tinted_pictures], model=other_tiny_model)
        with pytest.raises(CirError, match="which this library does not use"):
            other.versions.import_file(exported)

    shutil.rmtree(trained.versions.all()[0].folder)
    with Library(trained.folder) as reopened:
        with pytest.raises(CirError, match="missing or damaged"):
            found(reopened, *tinted[0].rounds)
        reopened.versions.use(0)
        assert found(reopened, *tinted[0].rounds)
