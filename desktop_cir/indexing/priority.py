"""Keep indexing out of the way of whatever else the user is doing."""

import contextlib

import psutil


def lower_priority() -> None:
    """For good, for this process and the threads and processes that it starts from now on."""
    with contextlib.suppress(psutil.Error):  # It may already be lower.
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
