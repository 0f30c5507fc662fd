"""One HTML file that holds its pictures and needs no script, font or network."""

from base64 import b64encode
from importlib.resources import files
from pathlib import Path

from desktop_cir.export.cards import Showing

PICTURE_SIDE = 1200


def write_lookbook(showing: Showing, file: Path) -> None:
    from jinja2 import Environment

    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["base64"] = lambda content: b64encode(content).decode()
    source = files("desktop_cir.resources") / "export" / "lookbook.html"
    template = environment.from_string(source.read_text("utf-8"))
    template.stream(showing=showing).dump(str(file), "utf-8")
