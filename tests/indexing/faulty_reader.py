"""Stands in for `read_pages` in the decoding processes, and fails as the file's name says."""

import errno
import os
import time

from desktop_cir import media
from desktop_cir.indexing import pages


def read_pages(path, preprocessing):
    with media.explained():
        match path.stem:
            case "hangs":
                time.sleep(600)
            case "crashes":
                os._exit(3)
            case "crashes-once" if not path.with_suffix(".tried").exists():
                path.with_suffix(".tried").touch()
                os._exit(3)
            case "killed":
                os.kill(os.getpid(), 9)
            case "greedy":
                raise MemoryError
            case "pulled":
                raise OSError(errno.EIO, os.strerror(errno.EIO))
            case "growing":
                with path.open("ab") as stream:
                    stream.write(b"more")
    return pages.read_pages(path, preprocessing)


def cannot_start():
    os._exit(1)
