"""The manual against the product. A page's examples run in order, in a home folder of their own."""

import json
import re
import shlex
import shutil
import sys
import tomllib
from importlib import import_module
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from desktop_cir import Library, media
from desktop_cir.cli import cli
from desktop_cir.cli.training_options import as_order
from tests import helpers
from trainer.starting import method_named

ROOT = Path(__file__).parents[1]
PAGES = {
    page: page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
}
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
INVOCATION = re.compile(r"(desktop-cir|python run\.py(?! (test|setup)))(?= |$)")

PICTURES = (
    *("a.jpg", "b.jpg", "c.jpg", "boot.jpg", "red-boot.jpg", "boots/a.jpg"),
    *("Pictures/beach.jpg", "pictures/hat.jpg", "Shop/photos/001002.jpg", "Shop/photos/001003.jpg"),
)
TABLES = {
    "triplets.csv": "reference,text,target\nboot.jpg,in red,red-boot.jpg\n",
    "Shop/products_export.csv": "sku,title,price,stock\n"
    "001002,Red ankle boot,99.00,3\n001003,Black ankle boot,140.00,0\n",
}
# They would train, download, read a drive that is not there, or never end.
ONLY_PARSED = {"window", "train", "compare", "models download", "models export", "models install"}
ONLY_PARSED_WITH = ("model", "watch")

# The start of a row in formats.md, and the constant whose value it states.
LIMITS = {
    "Time to read a file": "indexing.decoders.MAX_SECONDS_PER_FILE",
    "Pages of a PDF": "media.limits.MAX_PAGES",
    "Keywords in a file": "media.metadata.MAX_KEYWORDS",
    "Characters in a round": "search.request.MAX_CHARACTERS",
    "Clauses in a round": "search.clauses.MAX_CLAUSES",
    "Rounds in a search": "search.request.MAX_ROUNDS",
    "Pictures named in a search": "search.request.MAX_MARKS",
    "Filters in a search": "library.filters.MAX_CONDITIONS",
    "Results of a sorted search": "search.engine.MOST_SORTED",
    "Recent searches": "library.searches.RECENT_KEPT",
    "Characters in the name": "library.groupings.MAX_NAME_LENGTH",
    "Characters in a note": "library.groupings.MAX_NOTE_LENGTH",
    "Values listed for a field": "library.fields.MAX_VALUES",
    "Rows of a catalogue": "catalog.files.MAX_ROWS",
    "A file of labels": "labelling.records.MAX_ROWS",
    "Pictures in a contact sheet": "export.exporter.MAX_CARDS",
}


def text_of(name):
    return PAGES[ROOT / "docs" / name]


def pipelines(shell):
    """For each line that runs the program, the arguments of each of its stages."""
    for line in shell.replace("\\\n", " ").splitlines():
        if INVOCATION.match(line := line.strip()):
            stages = (INVOCATION.sub("", stage, count=1) for stage in line.split(" | "))
            yield [shlex.split(stage, comments=True) for stage in stages]


def examples(page):
    return [
        (language, block)
        for language, block in FENCED.findall(PAGES[page])
        if language in ("python", "json") or any(pipelines(block))
    ]


def parse(arguments):
    """The command's name and its parameters, as they would reach it."""
    command, context, names = cli, None, []
    arguments = arguments or ["window"]
    while isinstance(command, click.Group):
        context = click.Context(command, parent=context)
        _, command, arguments = command.resolve_command(context, list(arguments))
        names.append(command.name)
    parameters = command.make_context(command.name, arguments, parent=context).params
    if names[0] in ("train", "compare"):  # Their choices are the method's to check.
        method = parameters["method"]
        as_order(parameters)["options"].over(method_named(method).DEFAULTS, method)
    return " ".join(names), parameters


def invoke(*arguments):
    result = CliRunner().invoke(cli, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def run_shell(block):
    for stages in pipelines(block):
        first, *later = ([expanded(word) for word in stage] for stage in stages)
        name, parameters = parse(first)
        if name in ONLY_PARSED or any(map(parameters.get, ONLY_PARSED_WITH)):
            continue
        output = invoke(*first)
        for stage in later:  # CliRunner's standard input has no file descriptor.
            finished = helpers.run(*stage, input=output)
            assert finished.returncode == 0, finished.stderr
            output = finished.stdout


def expanded(word):
    return str(Path(word).expanduser()) if word.startswith("~/") else word


def run_json(block):
    Path("example.jsonl").write_text(block, encoding="utf-8")
    first = json.loads(block.splitlines()[0])
    if "results" in first:
        reply = json.loads(invoke("search", "boot", "--json"))
        assert first["results"][0].keys() <= reply["results"][0].keys()
    elif "target" in first:
        assert json.loads(invoke("labels", "import", "example.jsonl", "--json"))["problems"] == []
    elif "relevant" in first:
        assert first["kind"] in json.loads(invoke("evaluate", "example.jsonl", "--json"))["kinds"]
    else:
        replies = invoke("search", "--batch", "example.jsonl").splitlines()
        assert [json.loads(reply).get("error") for reply in replies] == [None] * block.count("\n")


def run_python(block):
    with Library() as library:  # A fragment may take one for granted.
        exec(block, {"library": library})


@pytest.fixture(scope="module")
def first_home(tmp_path_factory, tiny_model):
    home = tmp_path_factory.mktemp("home")
    for seed, name in enumerate(PICTURES):
        helpers.write_picture(home / name, seed)
    for name, table in TABLES.items():
        (home / name).write_text(table)
    with Library(home / ".library") as library:
        library.index([home], model=tiny_model)
        library.catalog.import_file(home / "Shop/products_export.csv")
    return home


@pytest.fixture
def home(first_home, tmp_path, monkeypatch):
    """The working folder, with the files that the manual names, indexed in the default library."""
    home = shutil.copytree(first_home, tmp_path / "home")
    with Library(home / ".library") as library:
        library.relocate_folder(first_home, home)
        library.index()
    monkeypatch.chdir(home)
    monkeypatch.setenv("DESKTOP_CIR_LIBRARY", str(home / ".library"))
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    # It would last for every later test in this process.
    monkeypatch.setattr(sys.modules["desktop_cir.cli.index"], "lower_priority", lambda: None)
    return home


@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)
def test_the_examples_run(page, home):
    for language, block in examples(page):
        {"python": run_python, "json": run_json, "sh": run_shell}[language](block)


def commands(group=cli):
    for each in group.commands.values():
        yield from commands(each) if isinstance(each, click.Group) else [each]


def test_the_measurements_commands_and_the_examples_in_help_parse(tmp_path, monkeypatch):
    unfenced = (FENCED.sub("", text).replace("\\\n", " ") for text in PAGES.values())
    lines = [line for text in unfenced for line in re.findall(r"^    desktop-cir .*", text, re.M)]
    lines += [command.help.partition("Example: ")[2] for command in commands()]
    monkeypatch.chdir(tmp_path)
    for name in ("triplets.csv", "my-library.zip"):
        Path(name).touch()
    for stages in pipelines("\n".join(lines)):
        for arguments in stages:
            parse(arguments)


def test_the_manual_names_every_option_and_no_other():
    options = [
        option.opts
        for command in commands()
        for option in command.params
        if isinstance(option, click.Option)
    ]
    of_scripts = [*ROOT.glob("benchmarks/*.py"), *ROOT.glob("packaging/*.py")]
    scripts = " ".join(script.read_text(encoding="utf-8") for script in of_scripts)
    pattern = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
    named = {name for text in PAGES.values() for name in pattern.findall(text)}
    assert [spellings for spellings in options if named.isdisjoint(spellings)] == []
    of_others = {"--help", "--editable", "--server-args", *pattern.findall(scripts)}
    assert named.difference(of_others, *options) == set()


def test_the_table_of_the_api_names_real_methods(tmp_path):
    table = text_of("commands.md").partition("| Part of `Library`")[2].partition("\n\n")[0]
    with Library(tmp_path) as library:
        for row in table.splitlines()[2:]:
            _, part, methods, _ = (cell.strip() for cell in row.split("|"))
            owner = getattr(library, part.strip("`")) if "`" in part else library
            assert [n for n in re.findall(r"`(\w+)`", methods) if not hasattr(owner, n)] == []


@pytest.mark.parametrize(("row", "constant"), LIMITS.items(), ids=LIMITS)
def test_a_limit_is_the_codes(row, constant):
    module, _, name = f"desktop_cir.{constant}".rpartition(".")
    stated = re.search(rf"^\| {row}[^|]*\| ([\d,]+)", text_of("formats.md"), re.MULTILINE)[1]
    assert stated == f"{getattr(import_module(module), name):,}"


def test_the_suffixes_are_those_that_are_read():
    listed = " ".join(re.findall(r"^\|[^|]*\| `(\.[^`]*)`", text_of("formats.md"), re.MULTILINE))
    assert set(listed.split()) == media.READABLE_SUFFIXES | {".jxl"}


def test_the_modules_that_are_named_exist():
    folders = ("desktop_cir", "trainer", "tests", "benchmarks", "packaging")
    modules = [
        ROOT / "run.py",
        *(file for each in folders for file in ROOT.glob(f"{each}/**/*.py")),
    ]
    named = {name for text in PAGES.values() for name in re.findall(r"[\w/]+\.py\b", text)}
    assert [name for name in named if not any(file.match(name) for file in modules)] == []


def anchors(page):
    """As GitHub makes them."""
    prose = FENCED.sub("", page.read_text(encoding="utf-8"))
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def is_broken(link):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        return not target.exists() or (anchor and anchor not in anchors(target))

    links = re.findall(r"\]\((?!https:)([^)]+)\)", page.read_text(encoding="utf-8"))
    assert [*filter(is_broken, links)] == []


def test_the_readme_lists_every_page():
    readme, *others = PAGES
    assert [page.name for page in others if f"(docs/{page.name})" not in PAGES[readme]] == []


def test_a_wheel_would_hold_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    files = [*ROOT.glob("desktop_cir/**/*.py"), *ROOT.glob("trainer/**/*.py")]
    folders = {file.parent.relative_to(ROOT) for file in files}
    assert {".".join(folder.parts) for folder in folders} <= set(listed)
