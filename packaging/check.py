"""Use an installed program or a bundle from outside the checkout: index, search, train, window.

    python packaging/check.py PROGRAM

It draws its pictures. Unless DESKTOP_CIR_MODELS is set, the model is prepared afresh too.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from desktop_cir import sample

KINDS = ("ankle boot", "handbag", "dress")
WINDOW_SECONDS = 10


def check(program: Path, work: Path) -> None:
    places = {f"DESKTOP_CIR_{name}": str(work / name) for name in ("LIBRARY", "LOGS")}
    environment = {**os.environ, **places, "XDG_CONFIG_HOME": str(work)}
    environment.setdefault("DESKTOP_CIR_MODELS", str(work / "models"))

    def run(*arguments: object) -> dict:
        command = [program, *map(str, arguments), "--json"]
        reply = subprocess.check_output(command, cwd=work, env=environment)
        print(arguments[0], "works", flush=True)
        return json.loads(reply)

    products = [product for product in sample.products() if product.kind in KINDS]
    sample.write_sample(work / "pictures", products)
    assert run("index", "pictures")["encoded"] == len(products)
    assert "dress" in run("search", "a red dress")["results"][0]["path"]
    run("export", f"pictures/{products[0].image}", "--to", "sheet.pdf")
    labels = (
        {"reference": one.image, "text": other.title, "target": other.image}
        for one, other in pairwise(products)
    )
    (work / "pictures/labels.jsonl").write_text("\n".join(map(json.dumps, labels)))
    assert run("train", "--triplets", "pictures/labels.jsonl")["after"]
    run("doctor")
    with subprocess.Popen([program], cwd=work, env=environment) as window:
        time.sleep(WINDOW_SECONDS)
        is_open = window.poll() is None
        window.kill()
    assert is_open, "The window closed by itself."
    print("the window opens")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        check(Path(sys.argv[1]).resolve(), Path(scratch))
