"""What the rounds say about pictures, whatever their words say."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from desktop_cir.errors import CirError
from desktop_cir.search.request import Crop, Round, Source

DEFAULT_CLOSENESS = 0.5


@dataclass(frozen=True)
class Shown:
    """A picture, or a part of it, that the user gave as a reference or an example."""

    source: Source
    crop: Crop | None = None


@dataclass(frozen=True)
class Marks:
    references: tuple[Shown, ...] = ()  # the reference, then further examples
    replaced: tuple[Shown, ...] = ()  # earlier references, oldest first
    liked: tuple[Source, ...] = ()
    disliked: tuple[Source, ...] = ()
    closeness: float = DEFAULT_CLOSENESS

    @property
    def has_pictures(self) -> bool:
        """Whether there is a picture for results to be like."""
        return bool(self.references or self.liked)

    @property
    def exemplars(self) -> tuple[Shown, ...]:
        """What results should be like: the references or, failing those, the likes."""
        return self.references or tuple(map(Shown, self.liked))

    def after(self, step: Round) -> "Marks":
        references, replaced = self.references, self.replaced
        if step.image and step.example:
            references += (Shown(step.image, step.crop),)
        elif step.image:
            replaced += tuple(shown for shown in references if shown.source != step.image)
            references = (Shown(step.image, step.crop),)
        elif step.crop and references:
            references = (replace(references[0], crop=step.crop), *references[1:])
        elif step.crop:
            raise CirError('A crop needs a reference. Give "image" in that round or before it.')
        marked_again = {*step.like, *step.dislike, *step.unmark}

        def with_new(old: tuple[Source, ...], new: tuple[Source, ...]) -> tuple[Source, ...]:
            return tuple(dict.fromkeys([*(each for each in old if each not in marked_again), *new]))

        return Marks(
            references,
            replaced,
            with_new(self.liked, step.like),
            with_new(self.disliked, step.dislike),
            self.closeness if step.closeness is None else step.closeness,
        )

    def sources(self) -> set[Source]:
        shown = (each.source for each in (*self.references, *self.replaced))
        return {*shown, *self.liked, *self.disliked}


def marks_after(rounds: Iterable[Round]) -> Marks:
    marks = Marks()
    for step in rounds:
        marks = marks.after(step)
    return marks
