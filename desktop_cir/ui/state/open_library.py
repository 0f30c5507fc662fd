"""One open library: its lanes, and the state that the panes show."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from desktop_cir.api import Library
from desktop_cir.errors import CirError
from desktop_cir.indexing.pipeline import Encoding
from desktop_cir.labelling.labels import Exported
from desktop_cir.library.layout import DATABASE_FILE
from desktop_cir.library.restoring import Restored
from desktop_cir.ui.state import training_jobs
from desktop_cir.ui.state.curator import Curator
from desktop_cir.ui.state.editor import Editor
from desktop_cir.ui.state.extras import extras_fetcher
from desktop_cir.ui.state.folder_tree import FolderTree
from desktop_cir.ui.state.holdings import Holdings, Overview
from desktop_cir.ui.state.images import Images
from desktop_cir.ui.state.indexer import Indexer
from desktop_cir.ui.state.labelling import Labelling
from desktop_cir.ui.state.lane import Lane
from desktop_cir.ui.state.listing import Listing
from desktop_cir.ui.state.messages import Messages, Offer
from desktop_cir.ui.state.pairs import Pairs
from desktop_cir.ui.state.place import Place
from desktop_cir.ui.state.saved import SavedSearches
from desktop_cir.ui.state.search import Search
from desktop_cir.ui.state.sheet import Sheet
from desktop_cir.ui.state.tag_suggestions import TagSuggestions
from desktop_cir.ui.state.thesaurus import Thesaurus
from desktop_cir.ui.state.training import Training
from desktop_cir.ui.state.undo import Undo
from desktop_cir.ui.state.versions import Versions
from desktop_cir.ui.widgets.text import counted
from desktop_cir.worker import Worker

DECODE_SECONDS = 60
LARGE_DATABASE_BYTES = 500e6


class OpenLibrary:
    def __init__(
        self, folder: Path, encoding: Encoding, sample_pictures: Path | None = None
    ) -> None:
        """With `sample_pictures`, a library without folders gets the sample, drawn there."""
        self.folder, self._sample_pictures = folder, sample_pictures
        self.messages = Messages()
        warn = self.messages.warn
        self.store = Lane(folder, warn)
        self._thumbnails = Lane(folder, warn)
        # Whatever touches the user's files may hang or crash, so it gets a process and a limit.
        self.originals = Lane(folder, warn, Worker(), DECODE_SECONDS)
        self._engine = Lane(folder, warn, Worker())
        self._browser = Lane(folder, warn, Worker())
        self._proposer = Lane(folder, warn, Worker())
        self._words = Lane(folder, warn, Worker())

        self.holdings = Holdings(self.store)
        self.indexer = Indexer(folder, encoding, self.holdings, self.messages)
        self.folder_tree = FolderTree(self.originals, self.holdings)
        self.images = Images(self._thumbnails, self.originals)
        self.sheet = Sheet(self._thumbnails)
        self.listing = Listing(self.store, self._engine, self._browser, self.holdings, self.sheet)
        self.undo = Undo()
        self.search = Search(self.listing, self.originals, self.messages, self.undo)
        self.saved = SavedSearches(self.store, self.search, self.messages)
        self.curator = Curator(self.store, self.search, self.undo, self.messages)
        self.extras = extras_fetcher(self._thumbnails)
        self.place = Place()
        self.labelling = Labelling(self.store, self.search, self.undo, self.messages)
        self.pairs = Pairs(self._proposer, self.labelling, self.undo)
        self.training = Training(folder)
        self.versions = Versions(folder, self.store, self.messages)
        self.thesaurus = Thesaurus(self._words)
        tagger = Editor(self.store, self.undo, self.messages)
        self.tag_suggestions = TagSuggestions(self._words, tagger)

        self._has_started = False
        tagger.edited.connect(self.curator.follow_edit)
        self.curator.changed.connect(self._follow_words)
        self.indexer.rested.connect(self._follow_words)
        self.thesaurus.read.connect(self.tag_suggestions.expire)
        self.search.edited.connect(self.place.go_to_pictures)
        self.search.restarted.connect(self.place.go_to_pictures)
        self.labelling.edited.connect(self.training.forget_estimates)
        self.training.stopped.connect(self.versions.refresh)
        self.training.ended.connect(self._after_training)
        self.versions.switched.connect(self.listing.follow_version)
        self.versions.retargeted.connect(self.indexer.restart)
        self.holdings.touched.connect(self.labelling.recount)
        self.holdings.touched.connect(self.versions.refresh)
        self.curator.edited.connect(self.listing.follow_edit)
        self.curator.edited.connect(self.extras.expire)
        self.holdings.touched.connect(self.curator.refresh)
        self.holdings.touched.connect(self.extras.expire)
        self.holdings.changed.connect(self._follow_library)
        self.holdings.refresh()
        with suppress(OSError):  # A large library is listed by a process, which can start now.
            if (folder / DATABASE_FILE).stat().st_size > LARGE_DATABASE_BYTES:
                self._browser.start()

    @property
    def has_words(self) -> bool:
        is_described = self.holdings.now.status.products or self.curator.all["tag"]
        return bool(is_described or self.thesaurus.words)

    def start_indexing(self) -> None:
        if self._sample_pictures and not self.holdings.now.status.folders:
            self.indexer.draw_sample(self._sample_pictures)
        else:
            self.indexer.restart()

    def add_folders(self, folders: Sequence[Path]) -> None:
        self.holdings.edit(Library.add_folders, folders, then=self.indexer.restart)

    def remove_folder(self, folder: Path) -> None:
        def offer_undo() -> None:
            self._after_moving_folders()
            self.messages.say(
                f"Removed “{folder.name}” from the library. Its files are untouched.",
                Offer("Undo", lambda: self.add_folders([folder])),
            )

        self.holdings.edit(Library.remove_folder, folder, then=offer_undo)

    def relocate_folder(self, folder: Path, new_folder: Path) -> None:
        self.holdings.edit(
            Library.relocate_folder, folder, new_folder, then=self._after_moving_folders
        )

    def set_ignore_patterns(self, patterns: Sequence[str]) -> None:
        self.holdings.edit(Library.set_ignore_patterns, patterns, then=self.indexer.restart)

    def follow_catalogues(self) -> None:
        """After an import or a removal, which may change prices and no count."""
        self.holdings.refresh()
        self.listing.reconsider()
        self.thesaurus.refresh_soon()

    def back_up(self, file: Path) -> None:
        done = f"Tags, collections, ratings, searches and labels are backed up in “{file.name}”."
        self.store.run(Library.backup, file, then=lambda _: self.messages.say(done))

    def restore(self, file: Path) -> None:
        def report(added: Restored) -> None:
            counts = (
                (added.collected, "collection member", ""),
                (added.tagged, "tag", ""),
                (added.rated, "rating", ""),
                (added.searches, "search", "searches"),
                (added.labels, "label", ""),
            )
            parts = ", ".join(counted(*each) for each in counts if each[0])
            self.messages.say(f"Restored {parts}." if parts else "The library has all of that.")
            self.saved.refresh()
            self.holdings.refresh()

        self.store.run(Library.restore, file, then=report)

    def export_labels(self, file: Path) -> None:
        def report(exported: Exported) -> None:
            done = f"Exported {counted(exported.written, 'label')} as “{file.name}”."
            if exported.warning:
                self.messages.warn(CirError(f"{done} {exported.warning}"))
            else:
                self.messages.say(done)

        self._proposer.run(training_jobs.export_labels, file, then=report)

    def close(self) -> None:
        self.indexer.stop()
        self.training.close()
        self.versions.close()
        self.holdings.close()
        processes = (self._engine, self._browser, self._proposer, self._words, self.originals)
        for lane in (*processes, self._thumbnails, self.store):
            lane.close()
        self.images.clear()  # Qt's connections keep these objects alive, but not their pixels.

    def _follow_words(self) -> None:
        """Only where there may be some, which spares other libraries a process."""
        if self.has_words and not self.indexer.is_working:
            self.thesaurus.refresh_soon()

    def _after_training(self) -> None:
        self.versions.refresh()
        if self.place.now == "train":
            return
        show = Offer("Show", partial(self.place.go, "train"))
        if problem := self.training.problem:
            self.messages.warn(CirError(f"Training stopped. {problem}"), show)
        elif report := self.training.report:
            self.messages.say(f"Training has ended. {report.message}", show)

    def _after_moving_folders(self) -> None:
        if (scope := self.search.view.scope) and scope.kind == "folder":
            self.search.set_scope(None)
        self.indexer.restart()

    def _follow_library(self, before: Overview) -> None:
        # Only now, so that one connection creates or upgrades the database before the others come.
        if not self._has_started and not self.holdings.problem:
            self._has_started = True
            self.saved.refresh()
            self.start_indexing()
        if before.status.model != self.holdings.now.status.model:
            self.training.forget_estimates()
        if before.status.offline != self.holdings.now.status.offline:
            self.images.expire_previews()
