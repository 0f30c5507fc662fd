"""A PDF, set by Typst, which shapes any script and finds a font for it on the computer."""

import json
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from desktop_cir.export.cards import Showing

PICTURE_SIDE = 720  # about 300 dots an inch in the largest tile
NO_FONT = "Some letters show as boxes. Install a font for their script, and export again."


def write_contact_sheet(showing: Showing, file: Path) -> str | None:
    """Returns a warning, or nothing."""
    import typst

    template = files("desktop_cir.resources") / "export" / "contact-sheet.typ"
    with TemporaryDirectory() as temporary:
        folder, cards = Path(temporary), []
        for number, card in enumerate(showing.cards):
            picture = f"{number}.jpg" if card.jpeg else None
            if picture and card.jpeg:
                (folder / picture).write_bytes(card.jpeg)
            cards.append({**asdict(card.caption), "picture": picture, "backdrop": card.backdrop})
        # The user's text reaches the template only as JSON strings, which Typst never evaluates.
        about = {"title": showing.title, "summary": showing.summary, "shape": showing.shape}
        (folder / "sheet.json").write_text(json.dumps({**about, "cards": cards}), "utf-8")
        (folder / "sheet.typ").write_bytes(template.read_bytes())
        try:
            # Only under an archival standard does Typst tell of a letter that no font has.
            file.write_bytes(typst.compile(folder / "sheet.typ", pdf_standards="a-2b"))
        except typst.TypstError as error:
            file.write_bytes(typst.compile(folder / "sheet.typ"))
            return NO_FONT if "could not be displayed" in error.message else None
    return None
