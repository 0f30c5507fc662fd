"""The losses of a comparison as a picture."""

from collections.abc import Sequence
from typing import IO

from matplotlib.figure import Figure

from trainer.comparing import Entry


def plot_losses(entries: Sequence[Entry], stream: IO[bytes]) -> None:
    figure = Figure(figsize=(8, 4.5), dpi=150, layout="constrained")
    axes = figure.add_subplot(xlabel="Step", ylabel="Training loss")
    for entry in entries:
        if entry.curve:
            steps, losses = zip(*((point.step, point.loss) for point in entry.curve), strict=True)
            axes.plot(steps, losses, linewidth=1.2, label=entry.name)
    axes.spines[["top", "right"]].set_visible(False)
    for label in axes.legend(frameon=False).get_texts():
        label.set_parse_math(False)  # A folder's name may hold dollar signs.
    figure.savefig(stream, format="png")
