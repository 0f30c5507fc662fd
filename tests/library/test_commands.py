import json
import sys

import pytest

from desktop_cir.cli import main


@pytest.fixture
def cir(library, photos, monkeypatch, capsys):
    """Runs a command in the folder of photos, and gives its status, output and errors."""
    monkeypatch.chdir(photos)
    monkeypatch.setenv("DESKTOP_CIR_LIBRARY", str(library.folder))
    monkeypatch.setattr(sys.modules["desktop_cir.cli.index"], "lower_priority", lambda: None)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["desktop-cir", *map(str, arguments)])
        status = 0
        try:
            main()
        except SystemExit as error:
            status = error.code
        return status, *capsys.readouterr()

    return run


def reply(cir, *arguments):
    status, output, errors = cir(*arguments, "--json")
    assert status == 0, errors
    return json.loads(output)


@pytest.mark.parametrize("kind", ["collection", "tag"])
def test_curating(cir, photos, kind):
    assert reply(cir, kind, "add", "Autumn", "2.png", "0.png", "1.png") == {"added": 3}
    assert reply(cir, kind, "remove", "Autumn", "1.png") == {"removed": 1}
    expected = [str(photos / "2.png"), str(photos / "0.png")]
    assert [each["path"] for each in reply(cir, kind, "show", "Autumn")["results"]] == expected
    assert cir(kind, "show", "Autumn")[1].splitlines() == expected
    assert len(reply(cir, "search", "a", "--where", f"{kind}=Autumn")["results"]) == 2
    assert reply(cir, kind, "list") == {
        f"{kind}s": [{"name": "Autumn", "pictures": 2, "products": 0}]
    }
    cir(kind, "delete", "Autumn")
    assert cir(kind, "list") == (0, "", "")


def test_upkeep(cir, photos, tmp_path):
    cir("tag", "add", "best", "0.png")
    assert reply(cir, "backup", tmp_path / "b.zip") == {"backup": str(tmp_path / "b.zip")}
    assert reply(cir, "restore", tmp_path / "b.zip", "--library", tmp_path / "new")["tagged"] == 1
    assert reply(cir, "ignore", "trip") == {"patterns": ["trip"]}
    assert reply(cir, "index") == {"encoded": 0, "pictures": 4, "skipped": 0}
    assert reply(cir, "purge") == {"pictures": 2, "models": 0, "backup": None}
    moved = photos.rename(tmp_path / "moved")
    assert reply(cir, "folders", "relocate", photos, moved) == {"folders": [str(moved)]}
    assert reply(cir, "status")["offline"] == 0
    assert reply(cir, "folders", "remove", moved) == {"folders": []}


def test_mistakes_give_one_line(cir):
    mistakes = {
        "index nowhere": "does not exist",
        "index 0.png": "is a file",
        "index --library 0.png": "Cannot use",
        "index --library ~nobody-of-this-name/x nowhere": "does not exist",
        "index --device abacus": "no device",
        "index --watch": "--watch never ends",
        "collection show Winter": "no collection 'Winter'",
        "collection add Winter": "Missing argument",
        "collection add Winter nowhere.png": "no picture at",
        "tag list --library nowhere": "no library",
        "backup 0.png": "already exists",
        "backup nowhere/b.zip": "nowhere",
        "restore nowhere.zip": "does not exist",
        "restore 0.png": "not a backup",
        "folders remove trip": "not one of",
        "purg": "Try 'purge'",
    }
    for arguments, cause in mistakes.items():
        status, output, errors = cir(*arguments.split(), "--json")
        assert (bool(status), output, errors.count("\n")) == (True, "", 1), arguments
        assert cause in errors
