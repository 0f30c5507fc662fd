import json
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

from desktop_cir.cli import cli
from desktop_cir.cli.common import printable
from tests.helpers import command, run, run_json

DOCS = Path(__file__).parents[1] / "docs"


def test_index_status_and_search_follow_the_contract(tmp_path, photos, tiny_model):
    shutil.copy(photos / "1.png", photos / "copy.png")
    (photos / "empty.jpg").touch()
    at = ("--library", tmp_path / "new")

    assert run_json("index", photos, "--model", tiny_model, *at)["encoded"] == 6
    assert run_json("index", *at)["encoded"] == 0
    status = run_json("status", *at)
    assert [status[key] for key in ("pictures", "files", "offline", "products")] == [6, 7, 0, 0]
    assert status["skipped"] == [
        {"path": str(photos / "empty.jpg"), "reason": "The file is empty."}
    ]

    found = run_json("search", "in red", "--image", photos / "0.png", "--where", "width>=96", *at)
    assert len(found["results"]) == 5
    assert [r["copies"] for r in found["results"] if r["copies"]] == [[str(photos / "copy.png")]]
    assert len(run("search", "red", "--top", 2, *at).stdout.splitlines()) == 2


def test_a_batch_answers_each_line_before_reading_the_next(library):
    arguments = command("search", "--batch", "-", "--library", library.folder)
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as batch:

        def ask(line):
            batch.stdin.write(line + b"\n")
            batch.stdin.flush()
            return json.loads(batch.stdout.readline())

        assert "not JSON" in ask(b"{oops")["error"]
        assert "UTF-8" in ask(b'{"rounds": [{"text": "caf\xe9"}]}')["error"]
        assert "no picture" in ask(b'{"rounds": [{"image": "absent.png"}]}')["error"]
        assert len(ask(b'{"rounds": [{"text": "red"}], "top": 3}')["results"]) == 3
    assert batch.returncode == 0


def test_evaluate_expands_copies_and_reads_a_file_saved_on_windows(library, photos):
    shutil.copy(photos / "1.png", photos / "twin.png")
    library.index()
    judged = {
        "kind": "k",
        "rounds": [{"text": "x"}],
        "where": ["name=1.png"],
        "relevant": ["twin.png"],
    }
    file = photos / "judged.jsonl"
    file.write_bytes(f"{json.dumps(judged)}\r\n\r\n".encode("utf-8-sig"))
    scores = {"recall@1": 0, "recall@10": 100, "recall@50": 100, "p@10": 100, "map": 50}
    assert run_json("evaluate", file, "--library", library.folder) == {"kinds": {"k": scores}}


def test_a_mistake_gets_one_line(library):
    mistakes = {
        ("index", "/no/such/folder"): "does not exist",
        ("index", "--model", "/no/such/model"): "no model folder",
        ("index", "--device", "tpu"): "no device",
        ("search",): "nothing to search for",
        ("search", "x", "--top", "0"): "at least 1",
        ("search", "x", "--where", "width~3"): "filter",
        ("search", "x", "--tpo", "3"): "--top",
        ("search", "--batch", "/no/such/file"): "Cannot read",
        ("evaluate", __file__): "line 1",
        ("serach", "x"): "'search'",
    }
    for arguments, cause in mistakes.items():
        finished = run(*arguments, "--library", library.folder)
        said = [line for line in finished.stderr.splitlines() if not line.startswith("Searching")]
        assert (bool(finished.returncode), finished.stdout, len(said)) == (True, "", 1), arguments
        assert cause in said[0]


def test_names_are_printed_as_they_are_unless_a_terminal_would_obey_them():
    for name in ("Screenshot at 9.41\u202fAM.png", "\u732b\u3000\u72ac.jpg", "a\u200cb\xa0c.jpg"):
        assert printable(name) == name
    assert printable("a\x1b[2J\n\x9b\u202e\udce9") == r"a\x1b[2J\n\x9b\u202e\udce9"


def test_searching_imports_neither_torch_nor_qt(library, photos):
    script = f"""
import sys
from pathlib import Path
from desktop_cir import Crop, Library, Request, Round
step = Round(Path({str(photos / "0.png")!r}), Crop(0, 0, 9, 9), text="in red")
Library({str(library.folder)!r}).search(Request((step,)))
print(sorted({{"torch", "transformers", "huggingface_hub", "PySide6"}} & sys.modules.keys()))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def leaf_commands(group, prefix=""):
    for name, each in group.commands.items():
        if isinstance(each, click.Group):
            yield from leaf_commands(each, f"{prefix}{name} ")
        else:
            yield f"{prefix}{name}", each


@pytest.mark.parametrize(("name", "verb"), list(leaf_commands(cli)))
def test_every_command_has_an_example_and_is_in_the_manual(name, verb):
    assert "Example" in verb.help
    assert f"`{name}" in (DOCS / "commands.md").read_text(encoding="utf-8")
