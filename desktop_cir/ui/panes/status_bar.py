"""What indexing is doing, what it could not do, and the view's own controls."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QSlider

from desktop_cir.ui import dialogs
from desktop_cir.ui.state.messages import Offer
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.training.wording import time_left
from desktop_cir.ui.widgets.buttons import Button, Icon
from desktop_cir.ui.widgets.layouts import STRETCH, panel, row
from desktop_cir.ui.widgets.placard import ProgressBar
from desktop_cir.ui.widgets.text import Label, Line, counted, tooltip

CARD_SIZES = (88, 360)
SMALL = 24


class StatusBar(QFrame):
    def __init__(self, library: OpenLibrary, sidebar: QAction, inspector: QAction) -> None:
        super().__init__()
        self._library, self._indexer = library, library.indexer
        self._icon, self._bar = Icon("check-circle", size=15), ProgressBar(72)
        self.state = Line(look="small", elide=Qt.TextElideMode.ElideRight)
        self.pause = Button("", self._toggle_pause, look="link", icon_only=True, height=SMALL)
        self._cancel = Button(
            "Cancel getting the model",
            self._indexer.cancel_model,
            icon="x",
            icon_only=True,
            height=SMALL,
        )
        self.skipped = Button("", lambda: dialogs.show_skipped(self, library), height=SMALL)
        self.offline = Button("", self._explain_offline, height=SMALL)
        self.device = Button("", self._explain_device, height=SMALL)
        self.training = Button("", partial(library.place.go, "train"), look="link", height=SMALL)
        self._selected = Label(look="small")
        self.card_size = QSlider(Qt.Orientation.Horizontal)
        self.card_size.setAccessibleName("Thumbnail size")
        self.card_size.setToolTip("Thumbnail size")
        self.card_size.setRange(*CARD_SIZES)
        self.card_size.setSingleStep(12)
        self.card_size.setPageStep(32)
        self.card_size.setFixedWidth(96)
        self.card_size.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._sizing = panel(
            row(Icon("image", size=12), self.card_size, Icon("image"), margins=(4, 0, 8, 0))
        )
        self.setObjectName("status")
        self.setFixedHeight(33)
        self.setLayout(
            row(
                *(self._icon, self._bar, self.pause, self._cancel, self.state),
                row(self.skipped, self.offline, self.training, gap=0),
                *(STRETCH, self._selected, self.device, self._sizing),
                row(
                    Button.for_action(sidebar, "left-pane", height=26),
                    Button.for_action(inspector, "right-pane", height=26),
                    gap=0,
                ),
                margins=(18, 0, 10, 0),
            )
        )
        for source in (
            self._indexer,
            library.holdings,
            library.sheet,
            library.training,
            library.place,
        ):
            source.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        indexer, status = self._indexer, self._library.holdings.now.status
        icon, ink, text = self._state()
        self._icon.change(icon or "info", ink)
        self._icon.setVisible(bool(icon))
        self.state.setText(text)
        self._bar.show_progress(None if icon or not text else indexer.progress)
        self.pause.setVisible(indexer.can_pause or indexer.is_paused)
        self.pause.relabel(
            *("Resume", "play-fill") if indexer.is_paused else ("Pause", "pause-fill")
        )
        self._cancel.setVisible(indexer.is_getting_model)
        skipped = len(status.skipped) + sum(status.unsupported.values())
        self.skipped.setVisible(skipped > 0)
        self.skipped.relabel(f"{skipped:,} skipped", "warning")
        self.offline.setVisible(status.offline > 0)
        self.offline.relabel(f"{status.offline:,} offline", "cloud-slash")
        self.device.setVisible(indexer.device is not None)
        if indexer.device:
            self.device.relabel(indexer.device.name, "cpu")
            self.device.setToolTip(tooltip(self._about_device()))
        self._show_training()
        self._sizing.setVisible(self._library.place.now == "pictures")
        selected = self._library.sheet.selection_size
        self._selected.setText(f"{selected:,} selected" if selected > 1 else "")

    def _show_training(self) -> None:
        progress = self._library.training.progress
        self.training.setVisible(progress is not None and self._library.place.now != "train")
        if progress:
            # Each step has a share of its own, which alone would read as the run's.
            words = " · ".join(filter(None, ("Training", progress.label, time_left(progress))))
            self.training.relabel(words, "chart-line-up")

    def _state(self) -> tuple[str, str, str]:
        """An icon, its ink and a line of text. With no icon, the progress bar takes its place."""
        indexer, progress = self._indexer, self._indexer.progress
        pictures = counted(self._library.holdings.now.status.pictures, "picture")
        if indexer.problem:
            return "warning-circle", "warning", f"{pictures} · Indexing stopped"
        if indexer.awaits_download:
            return "download-simple", "muted", "Waiting for the model"
        if not progress:
            return "", "muted", ""
        if indexer.is_paused:
            done = f" at {progress.done:,} of {progress.total:,}" if progress.total else ""
            return "", "muted", f"Paused{done}"
        if indexer.is_working:
            return "", "muted", progress.describe()
        return "check-circle", "muted", f"{pictures} · {progress.label}"

    def _toggle_pause(self) -> None:
        self._indexer.set_paused(not self._indexer.is_paused)

    def _about_device(self) -> str:
        device = self._indexer.device
        return (
            f"Pictures are indexed on: {device.name}. {device.why_no_gpu}".strip() if device else ""
        )

    def _explain_device(self) -> None:
        self._library.messages.say(self._about_device())

    def _explain_offline(self) -> None:
        overview = self._library.holdings.now
        offers = [
            Offer("Relocate…", partial(dialogs.relocate_folder, self, self._library, folder))
            for folder in sorted(overview.offline_folders)[:1]
        ]
        self._library.messages.say(
            f"{counted(overview.status.offline, 'file')} cannot be reached, but can still be "
            "searched. Connect the drive, or relocate the folder if it has moved.",
            *offers,
        )
