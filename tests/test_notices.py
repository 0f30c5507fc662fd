import runpy
from pathlib import Path

notices = runpy.run_path(str(Path(__file__).parents[1] / "packaging/notices.py"))["notices"]


def install(site, name, *needs, files=()):
    about = site / f"{name}-1.dist-info"
    about.mkdir()
    fields = [f"Name: {name}", "Version: 1", *(f"Requires-Dist: {each}" for each in needs)]
    (about / "METADATA").write_text("\n".join(fields))
    (about / "RECORD").write_text("".join(f"{file},,\n" for file in files))
    for file in files:
        (site / file).parent.mkdir(parents=True, exist_ok=True)
        (site / file).write_text(f"text of {file}")


def test_the_notices_follow_the_extras_that_are_asked_for(tmp_path, monkeypatch):
    install(tmp_path, "shop", "kit", "engine", "unwanted; extra == 'dev'")
    install(tmp_path, "engine", "kit[fast]")
    install(tmp_path, "kit", "engine", "driver; extra == 'fast'", "unwanted; extra == 'slow'")
    install(tmp_path, "driver")
    monkeypatch.syspath_prepend(tmp_path)
    listed = [line for line in notices("shop").splitlines() if line.endswith(" 1")]
    assert listed == ["driver 1", "engine 1", "kit 1"]


def test_the_notices_hold_licences_of_any_name(tmp_path, monkeypatch):
    licences = ["kit/COPYING", "kit/ThirdPartyNotices.txt", "kit-1.dist-info/licenses/zlib.txt"]
    install(tmp_path, "shop", "kit")
    install(tmp_path, "kit", files=[*licences, "kit/license.py", "kit/data.txt"])
    monkeypatch.syspath_prepend(tmp_path)
    texts = [line for line in notices("shop").splitlines() if line.startswith("text of")]
    assert texts == [f"text of {file}" for file in licences]
