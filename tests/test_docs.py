import re
import runpy
import tomllib
from pathlib import Path

import pytest

from desktop_cir import Library
from desktop_cir.search import wire
from desktop_cir.search.request import Request
from tests.helpers import write_picture

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def first_block(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.search(rf"```{language}\n(.*?)```", text, re.DOTALL)[1]


def test_the_python_example_runs(tmp_path, monkeypatch, real_model):
    for seed, name in enumerate(["boot", "bag", "hat"]):
        write_picture(tmp_path / f"pictures/{name}.jpg", seed)
    (tmp_path / "example.py").write_text(first_block("python.md", "python"))
    monkeypatch.chdir(tmp_path)
    runpy.run_path("example.py")
    with Library("my-library") as library:
        assert len(library.collections.pictures("Autumn")) == 2


def test_the_example_request_is_one():
    fields = wire.parse_line(first_block("commands.md", "json"))
    assert len(wire.read_request(fields, ROOT, Request(())).rounds) == 2


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_a_wheel_would_hold_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    files = [*ROOT.glob("desktop_cir/**/*.py"), *ROOT.glob("trainer/**/*.py")]
    folders = {file.parent.relative_to(ROOT) for file in files}
    assert {".".join(folder.parts) for folder in folders} <= set(listed)
