"""Keeps the library up to date from a process of its own."""

import threading
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from desktop_cir.encoders.checkpoints import bundled_default
from desktop_cir.encoders.device import Device
from desktop_cir.errors import CirError
from desktop_cir.indexing.pipeline import Encoding
from desktop_cir.progress import Progress
from desktop_cir.ui.state import jobs
from desktop_cir.ui.state.holdings import Holdings
from desktop_cir.ui.state.lane import Lane
from desktop_cir.ui.state.messages import Messages, Offer
from desktop_cir.worker import Worker

PAUSABLE_STAGES = ("prepare", "scan", "encode", "organise")
# The library has recorded its model by the time one of these is reported.
STAGES_AFTER_THE_MODEL = ("encode", "organise", "watch")
WORKING_REFRESH_MS = 700
IDLE_REFRESH_MS = 15_000


class Indexer(QObject):
    changed = Signal()
    rested = Signal()  # It has brought the library up to date.

    def __init__(
        self, folder: Path, encoding: Encoding, holdings: Holdings, messages: Messages
    ) -> None:
        super().__init__()
        self._folder, self.encoding = folder, encoding
        self._holdings, self._messages = holdings, messages
        self._lane: Lane | None = None
        self._may_run = threading.Event()
        self._new_model: str | None = None
        self._may_download = bundled_default() is not None  # Then there is nothing to fetch.
        self.has_model_files = False  # known once preparing has begun
        self.is_paused = False
        self.progress: Progress | None = None
        self.device: Device | None = None
        self.problem: CirError | None = None

    @property
    def is_working(self) -> bool:
        return self.progress is not None and self.progress.stage != "watch"

    @property
    def can_pause(self) -> bool:
        is_pausable = self.progress is not None and self.progress.stage in PAUSABLE_STAGES
        return is_pausable and not self.is_getting_model

    @property
    def is_getting_model(self) -> bool:
        stage = self.progress.stage if self.progress else None
        lacks_model = bool(self._new_model) or self._holdings.now.needs_model
        return stage == "download" or (stage == "prepare" and lacks_model)

    @property
    def awaits_download(self) -> bool:
        """Nothing is downloaded until the user has seen the size and agreed."""
        overview = self._holdings.now
        is_agreed = self._may_download or self._new_model
        return overview.needs_model and bool(overview.status.folders) and not is_agreed

    def restart(self, *, retry: bool = False, refine: bool = False) -> None:
        self.stop()
        if self._holdings.now.status.folders and not self.awaits_download:
            lane = self._open_lane()

            def watch(device: Device) -> None:
                self.device = device
                options = (self._new_model, replace(self.encoding, refine=refine), retry)
                lane.run(jobs.watch, *options, listener=partial(self._listen, lane))

            lane.run(jobs.become_indexer, self.encoding.device, then=watch)
        self.changed.emit()

    def draw_sample(self, pictures: Path) -> None:
        self.stop()
        lane = self._open_lane()
        lane.run(
            jobs.draw_sample,
            pictures,
            listener=partial(self._listen, lane),
            then=lambda _: self._holdings.edit(lambda _: None, then=self.restart),
        )
        self.changed.emit()

    def download_model(self) -> None:
        self._may_download = True
        self.restart()

    def cancel_model(self) -> None:
        self._may_download, self._new_model = False, None
        self.restart()

    def use_model(self, source: str) -> None:
        self._new_model = source
        if not self._holdings.now.status.folders:
            self._messages.say("That model will index the first folder that you add.")
        self.restart()

    def set_paused(self, paused: bool) -> None:
        self.is_paused = paused
        if paused:
            self._may_run.clear()
        else:
            self._may_run.set()
        self.changed.emit()

    def stop(self) -> None:
        self._may_run.set()  # A paused listener would keep the lane's thread from ending.
        if self._lane:
            self._lane.close()
        self._lane, self.progress, self.problem, self.is_paused = None, None, None, False

    def _open_lane(self) -> Lane:
        self._lane = Lane(self._folder, self._fail, Worker())
        self.progress = Progress("wait", "Starting")
        return self._lane

    def _listen(self, lane: Lane, progress: Progress) -> None:
        """On the lane's thread. The indexer waits for as long as this does."""
        lane.post(partial(self._note, progress))
        self._may_run.wait()

    def _note(self, progress: Progress) -> None:
        if progress == self.progress:
            if progress.stage == "watch":  # A poll that only finds files gone reports nothing.
                self._holdings.refresh_within(IDLE_REFRESH_MS)
            return
        self.progress = progress
        self.has_model_files |= progress.stage == "prepare" and not self._new_model
        if progress.stage in STAGES_AFTER_THE_MODEL:
            self._new_model = None
        if progress.stage == "watch":
            self._holdings.refresh()
            self.rested.emit()
        else:
            self._holdings.refresh_within(WORKING_REFRESH_MS)
        self.changed.emit()

    def _fail(self, error: CirError) -> None:
        self.stop()
        if self._new_model:
            self._messages.warn(error, Offer("Retry", partial(self.use_model, self._new_model)))
            self._new_model = None  # The library carries on as it was.
            self.restart()
        else:
            self.problem = error
            self._holdings.refresh()
            self.changed.emit()
