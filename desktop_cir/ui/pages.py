"""The middle of the window: the pictures, or the page that has taken their place."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QWidget

from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.state.place import PageName
from desktop_cir.ui.training.labels_page import LabelsPage
from desktop_cir.ui.training.pairs_page import PairsPage
from desktop_cir.ui.training.train_page import TrainPage
from desktop_cir.ui.training.versions_page import VersionsPage
from desktop_cir.ui.widgets.layouts import column
from desktop_cir.ui.words.suggested_tags_page import SuggestedTagsPage
from desktop_cir.ui.words.thesaurus_page import ThesaurusPage

PAGES: dict[PageName, Callable[[OpenLibrary], QWidget]] = {
    "pairs": PairsPage,
    "labels": LabelsPage,
    "train": TrainPage,
    "versions": VersionsPage,
    "thesaurus": ThesaurusPage,
    "suggested tags": SuggestedTagsPage,
}


class Pages(QFrame):
    """Each is made when it is first wanted. A stack would keep room for the largest."""

    def __init__(self, library: OpenLibrary, pictures: QWidget) -> None:
        super().__init__()
        self._library, self._column = library, column(pictures, gap=0)
        self._made: dict[PageName, QWidget] = {"pictures": pictures}
        self.current = pictures
        self.setLayout(self._column)
        library.place.changed.connect(self._follow)

    def _follow(self) -> None:
        name = self._library.place.now
        self.current.hide()
        if name not in self._made:
            self._made[name] = PAGES[name](self._library)
            self._column.addWidget(self._made[name])
        self.current = self._made[name]
        self.current.show()
