"""The middle of the window: the grid, or whatever explains why there is none."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QStackedWidget

from desktop_cir.encoders.checkpoints import DEFAULT_DOWNLOAD_BYTES, bundled_default, is_default
from desktop_cir.progress import Progress
from desktop_cir.ui import dialogs
from desktop_cir.ui.panes.grid import Grid
from desktop_cir.ui.panes.header import Header, SearchActions
from desktop_cir.ui.panes.tray import Tray
from desktop_cir.ui.panes.welcome_picture import WelcomePicture
from desktop_cir.ui.state.messages import Message, Offer
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets.layouts import column, panel
from desktop_cir.ui.widgets.notice import Notice
from desktop_cir.ui.widgets.placard import Placard, Wording
from desktop_cir.ui.widgets.text import file_size

WEAK = "Nothing in the library fits this well. These are the nearest pictures."
EMPTY = {
    "folder": ("folder-open", "This folder has none to show."),
    "collection": ("bookmark-simple", "Drop some on its name, or select some and press C."),
    "tag": ("tag", "Drop some on its name, or select some and press T."),
}


class Centre(QFrame):
    def __init__(
        self, library: OpenLibrary, actions: SearchActions, try_sample: Callable[[], object]
    ) -> None:
        super().__init__()
        self._library = library
        self.header, self.grid, self.tray = Header(library, actions), Grid(library), Tray(library)
        self.placard, self.notice = Placard(WelcomePicture(library.originals)), Notice("warning")
        self._notice_row = panel(column(self.notice, margins=(20, 2, 20, 6)))
        self._pages = QStackedWidget()
        self._pages.addWidget(self.grid)
        self._pages.addWidget(self.placard)
        self.setObjectName("centre")
        self.setMinimumWidth(480)
        layout = column(self.header, self._notice_row, self._pages, self.tray, gap=0)
        layout.setStretch(2, 1)
        self.setLayout(layout)

        # Made once, so that buttons are not rebuilt under the pointer with each progress report.
        self._add = Offer("Choose a folder…", lambda: dialogs.add_folder(self, library))
        self._sample = Offer("Try the sample", try_sample)
        self._retry = Offer("Retry", library.start_indexing)
        self._model_folder = Offer(
            "Choose a model folder…", lambda: dialogs.pick_model(self, library)
        )
        self._search_again = Offer("Retry", library.listing.refresh)
        self._reread = Offer("Retry", library.holdings.refresh)
        self._everywhere = Offer("Show all pictures", lambda: library.search.set_scope(None))
        self._unfiltered = Offer("Clear the filters", lambda: library.search.set_filters(()))
        self._cancel = Offer("Cancel", library.indexer.cancel_model)
        self._undo = Offer("Undo", library.undo.undo)
        for source in (library.holdings, library.indexer, library.listing, library.search):
            source.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        library = self._library
        wording = self._before_any_picture() or self._without_results()
        self.header.setVisible(library.holdings.now.status.pictures > 0 or library.search.has_query)
        if wording:
            self.placard.show_wording(wording)
        self._pages.setCurrentWidget(self.placard if wording else self.grid)
        message = self._caveat() if library.holdings.now.status.pictures else None
        self.notice.show_message(message)
        self._notice_row.setVisible(message is not None)

    def _before_any_picture(self) -> Wording | None:
        holdings, indexer = self._library.holdings, self._library.indexer
        if not holdings.is_read or holdings.now.status.pictures:
            return None
        if holdings.problem:
            return Wording(
                "warning", "The library cannot be opened", str(holdings.problem), (self._reread,)
            )
        if indexer.problem:
            title = "The model is not ready" if holdings.now.needs_model else "Indexing stopped"
            return Wording(
                "warning", title, str(indexer.problem), (self._retry, self._model_folder)
            )
        if indexer.awaits_download:
            offers = (self._download(), self._model_folder)
            title, promise = (
                ("Prepare the model", "Its files are here, so nothing goes online.")
                if indexer.has_model_files
                else ("Download the model", "After this one download, nothing goes online.")
            )
            text = f"It is what understands your pictures and your words. {promise}"
            return Wording("download-simple", title, text, offers)
        if indexer.progress and indexer.is_working:
            return self._waiting(indexer.progress)
        if holdings.now.status.folders:
            text = "The folders hold none that can be read. Any that arrive will appear here."
            return Wording("folder-open", "No pictures yet", text, (self._add,))
        size = file_size(DEFAULT_DOWNLOAD_BYTES)
        will_download = holdings.now.needs_model and not bundled_default()
        download = f" The model is one download of {size}." if will_download else ""
        return Wording(
            "",
            "Find the picture you have in mind",
            "Show one that is close, then say what should differ. "
            "To begin, choose a folder of your pictures or drop one here.",
            (self._add, self._sample),
            f"Your pictures stay on this computer, and are never changed.{download}",
        )

    def _waiting(self, progress: Progress) -> Wording:
        text = "Paused" if self._library.indexer.is_paused else progress.describe()
        if progress.stage in ("download", "prepare"):
            icon, title, note = (
                "download-simple",
                "Getting the model ready",
                "This happens only once.",
            )
        elif self._library.holdings.now.status.folders:
            icon, title, note = "image", "Reading the pictures", "You can search as they appear."
        else:
            icon, title, note = "paint-brush", "Making the sample", "It is a library of its own."
        offers = (self._cancel,) if self._library.indexer.is_getting_model else ()
        return Wording(icon, title, text, offers, note, progress)

    def _preparations(self) -> Progress | None:
        """If the indexer began them first, the engine waits for it and reports nothing."""
        listing, indexing = self._library.listing, self._library.indexer.progress
        is_shared = listing.is_engine_loading and indexing and indexing.stage == "prepare"
        return listing.loading or (indexing if is_shared else None)

    def _without_results(self) -> Wording | None:
        library, listing = self._library, self._library.listing
        if listing.is_searching and (loading := self._preparations()):
            note = "This happens only once, and your search runs straight after."
            title = "Getting ready to search"
            return Wording("sparkle", title, loading.describe(), (), note, loading)
        if len(library.sheet) or listing.is_replacing:
            return None
        view, offers = library.search.view, tuple[Offer, ...]()
        if listing.problem:
            offers = (self._search_again, self._undo)[: 1 + library.search.history.can_undo]
            offers = (self._unfiltered, *offers) if view.filters else offers
            return Wording("warning", "That search did not work", str(listing.problem), offers)
        if listing.is_search and library.holdings.now.needs_model:
            return Wording(
                "download-simple",
                "Searching needs the model",
                "This search will run when it is ready.",
            )
        if any(each.condition for each in listing.reply.filters):
            text = "No picture meets every filter. Remove or edit one of their chips."
            return Wording("funnel", "Nothing passes", text)
        if view.filters:
            text = "No picture meets every filter."
            return Wording("funnel", "Nothing passes", text, (self._unfiltered,))
        if view.scope:
            icon, text = EMPTY[view.scope.kind]
            text = "It has no other pictures to search." if listing.is_search else text
            return Wording(icon, "No pictures here", text, (self._everywhere,))
        if listing.is_search:
            return Wording(
                "magnifying-glass",
                "Nothing else to show",
                "The search already names every picture in the library.",
            )
        return None

    def _caveat(self) -> Message | None:
        """The most pressing thing to know about the pictures that are shown."""
        library, indexer, listing = self._library, self._library.indexer, self._library.listing
        if library.holdings.problem:
            return Message(str(library.holdings.problem), (self._reread,), is_problem=True)
        if indexer.problem:
            offers = (self._retry, self._model_folder)[: 1 + library.holdings.now.needs_model]
            return Message(str(indexer.problem), offers, is_problem=True)
        if indexer.awaits_download:
            text = "Searching needs the model, which is not ready on this computer yet."
            return Message(text, (self._download(), self._model_folder), is_problem=True)
        if listing.problem and len(library.sheet):
            return Message(str(listing.problem), (self._search_again,), is_problem=True)
        if idle := next((each for each in listing.reply.filters if each.problem), None):
            return Message(f"“{idle.text}” is not applied. {idle.problem}", is_problem=True)
        if listing.reply.weak and len(library.sheet):
            return Message(
                WEAK, (self._everywhere,) if library.search.view.scope else (), is_problem=True
            )
        return None

    def _download(self) -> Offer:
        model = self._library.holdings.now.status.model
        indexer, is_known = self._library.indexer, model is None or is_default(model)
        text = f"Download {file_size(DEFAULT_DOWNLOAD_BYTES)}" if is_known else "Install the model"
        return Offer("Prepare" if indexer.has_model_files else text, indexer.download_model)
