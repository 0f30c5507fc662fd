"""A stored label, and its form as JSON."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from desktop_cir.labelling.triplet import Triplet
from desktop_cir.library.content import PictureKey
from desktop_cir.library.labels import LabelRow
from desktop_cir.library.searches import as_stored
from desktop_cir.search import wire
from desktop_cir.search.marks import marks_after
from desktop_cir.search.request import Request, Round

_NO_REQUEST, _NO_FOLDER = Request(()), Path()


@dataclass(frozen=True)
class Label:
    id: int
    created: float  # seconds since 1970
    rounds: tuple[Round, ...]  # which name their pictures by content
    target: PictureKey

    @classmethod
    def of(cls, row: LabelRow) -> "Label":
        target = PictureKey(row.triplet["target"]["sha256"], row.triplet["target"]["page"] - 1)
        return cls(row.id, row.created, read_rounds(row.triplet["rounds"]), target)

    @property
    def reference(self) -> PictureKey | None:
        """The last one, which is what the search ended on."""
        shown = marks_after(self.rounds).references
        return shown[0].source if shown and isinstance(shown[0].source, PictureKey) else None

    @property
    def text(self) -> str:
        return "; ".join(step.text for step in self.rounds if step.text)

    @property
    def triplet(self) -> Triplet:
        return Triplet(self.rounds, self.target)

    def described(self) -> dict[str, Any]:
        reference = self.reference and as_stored(self.reference)
        summary = {"id": self.id, "created": self.created, "text": self.text}
        return {**summary, "reference": reference, **as_json(self.triplet)}

    def pictures(self) -> set[PictureKey]:
        named = (source for step in self.rounds for source in step.sources())
        return {self.target, *(source for source in named if isinstance(source, PictureKey))}


def read_rounds(rounds: object) -> tuple[Round, ...]:
    """As a request has them. Relative paths stay relative."""
    return wire.read_request({"rounds": rounds}, _NO_FOLDER, _NO_REQUEST).rounds


def as_json(triplet: Triplet) -> dict[str, Any]:
    """Of a triplet that names its pictures by content."""
    assert isinstance(triplet.target, PictureKey)
    rounds = wire.write_request(Request(triplet.rounds))["rounds"]
    return {"rounds": rounds, "target": as_stored(triplet.target)}
