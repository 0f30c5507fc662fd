"""What a caller may choose within a method."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from desktop_cir.errors import CirError

STORED = "library"  # as an encoder: the library's own vectors
MOST_EPOCHS = 1000

# torchvision's weights, from the hub. A folder may stand in for any of these.
IMAGE_ENCODERS = {f"resnet{depth}": f"timm/resnet{depth}.tv_in1k" for depth in (18, 34, 50, 152)}
TEXT_ENCODERS = {
    "bert": "google-bert/bert-base-uncased",
    "roberta": "FacebookAI/roberta-base",
    "deberta": "microsoft/deberta-base",
}
CHOICES = {
    "optimiser": ("adamw", "radam", "sgd", "nesterov"),
    "regularisation": ("none", "uncertainty"),
    "image_encoder": (STORED, *IMAGE_ENCODERS),
    "text_encoder": (STORED, "lstm", *TEXT_ENCODERS),
    "tune": ("none", "last", "all"),
    "variant": ("full", "real", "no-symmetry", "no-guidance", "no-mapping", "tirg", "film"),
}


@dataclass(frozen=True)
class Options:
    """An empty one is left to the method. A method takes those that it has a default for."""

    optimiser: str = ""
    regularisation: str = ""
    epochs: int = 0
    image_encoder: str = ""
    text_encoder: str = ""
    tune: str = ""
    variant: str = ""

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value}

    def without_paths(self) -> dict[str, Any]:
        """For a report, which may be shared."""
        given = self.given()
        return given | {name: Path(given[name]).name for name in given if name.endswith("encoder")}

    def over(self, defaults: "Options", method: str) -> "Options":
        for name, value in self.given().items():
            words = name.replace("_", " ")
            if not getattr(defaults, name):
                raise CirError(f"The method `{method}` has no choice of {words}. Leave it out.")
            may_be_folder = name.endswith("encoder")
            if name == "epochs":
                if not (isinstance(value, int) and 1 <= value <= MOST_EPOCHS):
                    raise CirError(f"Epochs are a whole number from 1 to {MOST_EPOCHS:,}.")
            elif value not in CHOICES[name] and not (may_be_folder and Path(value).is_dir()):
                choices = ", ".join(CHOICES[name]) + " or a folder" * may_be_folder
                raise CirError(f"There is no {words} {value!r}. Choose from {choices}.")
        return replace(defaults, **self.given())
