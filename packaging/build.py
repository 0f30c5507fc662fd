"""Build a bundle that needs no Python, in dist/.

    python run.py setup
    .venv/bin/python packaging/build.py [--with-model]

It holds the build of PyTorch that this environment has, so it uses a GPU only if that does.
"""

import argparse
import io
import os
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import resvg_py
from notices import notices
from PIL import Image

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WORK, DIST = ROOT / "build" / "bundle", ROOT / "dist"


def install_for_bundle() -> Path:
    """The project as a wheel lays it out, and an hnswlib that runs on other CPUs than this one."""
    site = WORK / "site"
    shutil.rmtree(site, ignore_errors=True)
    pip = [sys.executable, "-m", "pip", "install", "--quiet"]
    subprocess.run([*pip, "pyinstaller>=6.16"], check=True)
    hnswlib = f"hnswlib=={metadata.version('hnswlib')}"
    subprocess.run(
        [*pip, "--no-deps", "--no-cache-dir", "--target", site, ROOT, hnswlib],
        env={**os.environ, "HNSWLIB_NO_NATIVE": "1"},
        check=True,
    )
    return site


def draw_icons() -> None:
    png = resvg_py.svg_to_bytes(svg_path=str(ROOT / "resources/icon.svg"), width=512, height=512)
    for suffix in ("ico", "icns"):
        Image.open(io.BytesIO(png)).save(WORK / f"icon.{suffix}")


def build(with_model: bool) -> Path:
    site = install_for_bundle()
    draw_icons()
    folders = ("--workpath", WORK, "--distpath", DIST)
    subprocess.run(
        [sys.executable, "-P", "-m", "PyInstaller", "-y", *folders, HERE / "desktop-cir.spec"],
        env={**os.environ, "PYTHONPATH": str(site)},
        check=True,
    )
    if sys.platform == "darwin":
        bundle = DIST / "Desktop CIR.app"
        top, inside = bundle / "Contents/Resources", bundle / "Contents/Frameworks"
    else:
        bundle = top = DIST / "desktop-cir"
        inside = bundle / "_internal"
    (top / "THIRD-PARTY-NOTICES.txt").write_text(notices(), "utf-8")
    if sys.platform == "linux":
        shutil.copy(ROOT / "resources/icon.svg", top / "desktop-cir.svg")
        for name in ("desktop-cir.desktop", "add-to-menu.sh"):
            shutil.copy(HERE / name, top)
    if with_model:
        export = ("-m", "desktop_cir", "models", "export", inside / "default-model")
        subprocess.run([sys.executable, *export], check=True)
    return bundle


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--with-model", action="store_true", help="for computers never online")
    print(build(parser.parse_args().with_model))
