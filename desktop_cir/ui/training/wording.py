"""How training is put into words."""

from typing import NamedTuple

from desktop_cir.progress import Progress


class Method(NamedTuple):
    title: str
    icon: str
    about: str


METHODS = {
    "quick": Method(
        "Quick",
        "lightning",
        "Learns what your words ask for. The one to try first.",
    ),
    "deep": Method(
        "Deep",
        "brain",
        "Also tunes how pictures are seen, and indexes them again.",
    ),
    "pic2word": Method(
        "Adapt to my library",
        "magic-wand",
        "Learns from your pictures alone, with no labels.",
    ),
    "rank": Method(
        "Ranking",
        "sort-descending",
        "Learns how much looks, colours and text should each count.",
    ),
}
MEASURES = {
    "recall@1": "Found first",
    "recall@10": "Found in the first 10",
    "recall@50": "Found in the first 50",
}


def method(name: str) -> Method:
    return METHODS.get(name) or Method(name.capitalize(), "sparkle", "")


def rough_time(seconds: float) -> str:
    """No more exact than an estimate deserves."""
    if seconds < 55:
        return f"{max(5, 5 * round(seconds / 5))} s"
    minutes = round(seconds / 60) if seconds < 900 else 5 * round(seconds / 300)
    hours, minutes = divmod(minutes, 60)
    return " ".join(f"{n} {unit}" for n, unit in ((hours, "h"), (minutes, "min")) if n)


def time_left(progress: Progress) -> str:
    """For example "42% · about 2 min left"."""
    share = f"{progress.done / progress.total:.0%}" if progress.total else ""
    left = f"about {rough_time(progress.seconds_left)} left" if progress.seconds_left else ""
    return " · ".join(filter(None, (share, left)))
