import runpy
from pathlib import Path

import pytest

notices = runpy.run_path(str(Path(__file__).parents[1] / "packaging/notices.py"))["notices"]


def install(site, name, *needs, files=(), licence=""):
    about = site / f"{name}-1.dist-info"
    about.mkdir()
    fields = [f"Name: {name}", "Version: 1", *(f"Requires-Dist: {each}" for each in needs)]
    (about / "METADATA").write_text("\n".join([*fields, f"License-Expression: {licence}"]))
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


def test_a_licence_that_is_only_named_is_found_under_another_package(tmp_path, monkeypatch):
    install(tmp_path, "shop", "kit", "engine")
    install(tmp_path, "kit", licence="LGPL-3.0-only OR GPL-2.0-only")
    install(tmp_path, "engine", files=["engine/COPYING"])
    monkeypatch.syspath_prepend(tmp_path)
    heading = "GNU {}GENERAL PUBLIC LICENSE\n      Version 3, 29 June 2007\n"
    (tmp_path / "engine/COPYING").write_text(heading.format("LESSER "))
    with pytest.raises(SystemExit, match=r"text of GPL-3\.0"):  # which the LGPL adds to
        notices("shop")
    (tmp_path / "engine/COPYING").write_text(heading.format("LESSER ") + heading.format(""))
    assert "The text of LGPL-3.0 is under engine." in notices("shop")
