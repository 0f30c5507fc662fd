"""What a user would see of a library."""

import time

import psutil


def searchable(library, root):
    """The paths of the files that hold pictures, from `root`."""
    return {
        path.relative_to(root).as_posix()
        for picture in library.pictures(library.browse())
        for path in (picture.path, *picture.copies)
    }


def skipped(library):
    return {each.path.name: each.reason for each in library.status().skipped}


def counts(library):
    status = library.status()
    return status.pictures, status.files, status.offline


def eventually(condition, seconds=60):
    """The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
