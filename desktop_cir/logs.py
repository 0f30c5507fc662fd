"""The log of the commands and the window: warnings and unexpected errors. It is never sent."""

import logging
import os
import sys
import threading
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from platformdirs import user_log_path

MOST_BYTES = 1_000_000  # in the file, and again in the one before it


def log_file() -> Path:
    folder = os.environ.get("DESKTOP_CIR_LOGS") or user_log_path("desktop-cir", appauthor=False)
    return Path(folder, "desktop-cir.log")


def start_logging() -> None:
    with suppress(OSError):  # A home folder that cannot be written is no reason not to search.
        log_file().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(
            log_file(), maxBytes=MOST_BYTES, backupCount=1, encoding="utf-8", errors="replace"
        )
        logging.basicConfig(handlers=[handler], format="%(asctime)s %(name)s: %(message)s")
        sys.excepthook = _log_and_show
        threading.excepthook = lambda failure: _log_and_show(*failure[:3])


def _log_and_show(
    kind: type[BaseException], error: BaseException | None, trace: TracebackType | None
) -> None:
    error = error or kind()
    logging.getLogger(__name__).error("Unexpected error", exc_info=(kind, error, trace))
    sys.__excepthook__(kind, error, trace)
