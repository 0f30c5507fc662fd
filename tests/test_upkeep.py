"""The doctor, carrying models, going back a version, shell completion and the log."""

import json
import os
import shutil
import subprocess
import sys
from importlib import metadata

import pytest

from desktop_cir import Library, checkup
from desktop_cir.encoders import store as models
from desktop_cir.library.layout import DATABASE_FILE
from desktop_cir.library.versions import write_manifest
from desktop_cir.ui import system_libraries
from tests.helpers import run, run_json


@pytest.fixture
def problems(monkeypatch):
    """Without the checks that load torch."""
    monkeypatch.setattr(checkup, "_require_loading", str)
    monkeypatch.setattr(checkup, "_device", list)

    def of(folder):
        return {each.subject: each.text for each in checkup.check_up(folder) if each.is_problem}

    return of


def test_the_doctor_passes_a_sound_library_and_mentions_what_was_skipped(library, photos):
    (photos / "empty.jpg").touch()
    library.index()
    findings = run_json("doctor", "--library", library.folder)["findings"]
    subjects = ["Runtime", "Device", "Model", "Library", "Library", "Window"]
    assert [each["subject"] for each in findings] == subjects
    assert "skipped: 1" in findings[4]["text"]


def test_the_doctor_names_each_cure(library, problems, tmp_path, monkeypatch):
    monkeypatch.setenv("DESKTOP_CIR_MODELS", str(tmp_path / "no-models"))
    monkeypatch.setattr(system_libraries, "missing_packages", lambda: ["libegl1"])
    store = library.versions.store
    store.versions.activate(store.spaces.serving().fingerprint, 7)
    found = problems(library.folder)
    assert "`desktop-cir index`" in found["Model"]
    assert "version 7 is missing" in found["Library"]
    assert "apt-get install -y libegl1" in found["Window"]
    assert "models download" in problems(tmp_path / "absent")["Model"]
    assert not (tmp_path / "absent").exists()


def test_the_doctor_names_a_runtime_that_does_not_load(monkeypatch, tmp_path):
    monkeypatch.setattr(checkup, "RUNTIMES", ("no_such_runtime", "torch"))
    monkeypatch.setattr(checkup, "_device", list)
    (runtime,) = (each for each in checkup.check_up(tmp_path) if each.subject == "Runtime")
    assert runtime.is_problem
    assert "no_such_runtime does not load. ModuleNotFoundError" in runtime.text


def test_the_doctor_finds_a_damaged_database(library, problems):
    size, page = library.versions.store.db.execute(
        "SELECT page_size, rootpage FROM pragma_page_size, sqlite_master WHERE name = 'thumbnails'"
    ).fetchone()
    library.close()
    with (library.folder / DATABASE_FILE).open("r+b") as stream:
        stream.seek(size * (page - 1))
        stream.write(b"\xff" * size)
    assert "damaged" in problems(library.folder)["Library"]


def test_a_model_is_carried_to_another_computer(tiny_model, photos, tmp_path, monkeypatch):
    original, drive = models.install(str(tiny_model)), tmp_path / "drive"
    run_json("models", "export", drive, "--model", tiny_model)
    assert "already exists" in run("models", "export", drive, "--model", tiny_model).stderr
    monkeypatch.setenv("DESKTOP_CIR_MODELS", str(tmp_path / "elsewhere"))
    assert run_json("models", "list")["models"] == []
    assert "config.json" in run("models", "install", photos).stderr
    installed = run_json("models", "install", drive)
    shutil.rmtree(drive)
    assert installed["fingerprint"] == original.fingerprint
    assert run_json("models", "list")["models"] == [installed]
    with Library(tmp_path / "library") as library:
        assert library.index([photos], model=installed["source"]) == 6


def test_going_back_passes_over_a_version_that_was_deleted(library, tmp_path_factory):
    versions, parts = library.versions, tmp_path_factory.mktemp("parts")
    space = versions.store.spaces.serving()
    write_manifest(parts, "rank", space.fingerprint, space.source, space.fingerprint, {})
    kept, deleted = (versions.store.versions.add(parts).number for _ in range(2))
    for number in (kept, deleted, kept):
        versions.use(number)
    versions.delete(deleted)
    assert versions.roll_back() == versions.active() == 0


@pytest.mark.skipif(not shutil.which("bash") or os.name == "nt", reason="It needs bash.")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("co", ["collection", "compare", "completion"]),
        ("models ex", ["export"]),
        ("search --gr", ["--group"]),
    ],
)
def test_bash_completes(typed, offered):
    script = f"""
        eval "$(desktop-cir completion bash)"
        COMP_WORDS=(desktop-cir {typed}) COMP_CWORD={len(typed.split())}
        _desktop_cir_completion desktop-cir && echo "${{COMPREPLY[@]}}"
    """
    path = os.pathsep.join([os.path.split(sys.executable)[0], os.environ["PATH"]])
    shown = subprocess.check_output(["bash", "-c", script], env={**os.environ, "PATH": path})
    assert shown.decode().split() == offered


def test_an_unexpected_error_is_logged_and_shown(tmp_path, monkeypatch):
    monkeypatch.setenv("DESKTOP_CIR_LOGS", str(tmp_path / "logs"))
    script = "from desktop_cir import cli; cli.status.callback = lambda **_: 1 / 0; cli.main()"
    crashed = subprocess.run([sys.executable, "-c", script, "status"], capture_output=True)
    assert b"ZeroDivisionError" in crashed.stderr
    assert "ZeroDivisionError" in (tmp_path / "logs/desktop-cir.log").read_text()

    monkeypatch.setenv("DESKTOP_CIR_LOGS", str(tmp_path / "logs/desktop-cir.log/impossible"))
    assert json.loads(run("status", "--json").stdout)["pictures"] == 0


def test_the_version_is_not_taken_for_a_mistyped_verb():
    assert metadata.version("desktop-cir") in run("--version").stdout
