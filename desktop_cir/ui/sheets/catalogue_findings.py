"""What a preview or an import found: the counts, and the rows behind them."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QFrame, QTabBar, QTableView

from desktop_cir.catalog.reports import Preview, Report
from desktop_cir.ui.sheets.rows import NO_INDEX, Index
from desktop_cir.ui.widgets.layouts import STRETCH, column, panel, row
from desktop_cir.ui.widgets.painting import LEFT
from desktop_cir.ui.widgets.text import Label, readable, short_path, tooltip

LONGEST_CELL = 500
WIDEST_COLUMN = 220


@dataclass(frozen=True)
class Page:
    title: str
    about: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


class _Model(QAbstractTableModel):
    page = Page("", "", (), ())

    def rowCount(self, parent: Index = NO_INDEX) -> int:
        return 0 if parent.isValid() else len(self.page.rows)

    def columnCount(self, parent: Index = NO_INDEX) -> int:
        return 0 if parent.isValid() else len(self.page.header)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        is_title = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return readable(self.page.header[section]) if is_title else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        text = str(self.page.rows[index.row()][index.column()])[:LONGEST_CELL]
        if role == Qt.ItemDataRole.DisplayRole:
            return readable(text)
        return tooltip(text) if role == Qt.ItemDataRole.ToolTipRole and len(text) > 24 else None


class Findings(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._pages: list[Page] = []
        names = ("Products", "With a picture", "Unmatched", "Ambiguous")
        self.figures = {name: Label("–", "figure") for name in names}
        tiles = [
            panel(column(figure, Label(name, "small"), gap=0, margins=(14, 9, 8, 10)), "card")
            for name, figure in self.figures.items()
        ]
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Rows to show")
        self.tabs.currentChanged.connect(self._show_page)
        self._model, self.table = _Model(self), _table()
        self.table.setModel(self._model)
        self._about = Label(look="small", wrap=True)
        self._card = panel(column(self.table, margins=(4, 2, 4, 2)), "card")
        figures = row(*tiles)
        for place in range(len(tiles)):
            figures.setStretch(place, 1)
        layout = column(figures, 4, row(self.tabs, STRETCH), self._card, self._about)
        layout.setStretch(3, 1)
        self.setLayout(layout)

    def show_report(self, report: Report | None, sample: Preview | None = None) -> None:
        """`sample` gives the table's first rows."""
        counts = (
            (report.products, report.matched, len(report.unmatched), len(report.ambiguous))
            if report
            else (None,) * 4
        )
        for (name, figure), count in zip(self.figures.items(), counts, strict=True):
            figure.setText("–" if count is None else f"{count:,}")
            figure.setAccessibleName(f"{name}: {figure.text()}")
        title = self.tabs.tabText(self.tabs.currentIndex())
        self._pages = [
            *([_first_rows(sample)] if sample else []),
            *(_problems(report) if report else []),
        ]
        self.tabs.blockSignals(True)
        while self.tabs.count():
            self.tabs.removeTab(0)
        titles = [page.title for page in self._pages]
        for each in titles:
            self.tabs.addTab(each)
        self.tabs.setCurrentIndex(titles.index(title) if title in titles else 0)
        self.tabs.blockSignals(False)
        self._show_page()

    def _show_page(self) -> None:
        self._model.beginResetModel()
        page = self._model.page = (
            self._pages[self.tabs.currentIndex()] if self._pages else _Model.page
        )
        self._model.endResetModel()
        self._about.setText(page.about)
        self.table.setAccessibleName(page.title or "Rows")
        self.table.resizeColumnsToContents()
        for place in range(len(page.header)):
            self.table.setColumnWidth(place, min(self.table.columnWidth(place) + 6, WIDEST_COLUMN))


def _table() -> QTableView:
    table = QTableView(showGrid=False, wordWrap=False)
    table.setTabKeyNavigation(False)
    table.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # Addresses differ at their ends.
    table.setObjectName("table")
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
    table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(28)
    header = table.horizontalHeader()
    header.setDefaultAlignment(LEFT)
    header.setStretchLastSection(True)
    header.setHighlightSections(False)
    header.setResizeContentsPrecision(30)
    return table


def _first_rows(preview: Preview) -> Page:
    header = list(
        dict.fromkeys(
            [
                *(
                    preview.roles[role]
                    for role in ("title", "sku", "price", "picture")
                    if role in preview.roles
                ),
                *preview.columns,
            ]
        )
    )
    rows = [[cells[name] for name in header] for cells in preview.first_rows]
    return Page("First rows", "Every column is kept, and can be filtered on.", header, rows)


def _problems(report: Report) -> list[Page]:
    unmatched = [
        (each.line, each.handle or "None, so it is left out", each.name or "None")
        for each in report.unmatched
    ]
    ambiguous = [
        (each.line, each.handle, each.name, ", ".join(map(short_path, each.files)))
        for each in report.ambiguous
    ]
    pages = (
        Page(
            "Unmatched",
            "The library has no picture of these names. Any that you add later are matched then.",
            ("Line", "Product", "Picture named"),
            unmatched,
        ),
        Page(
            "Ambiguous",
            "Each name fits different pictures, so none is used. Add the folder to the name.",
            ("Line", "Product", "Picture named", "Could be"),
            ambiguous,
        ),
        Page(
            "Notes",
            "These values were not understood.",
            ("Note",),
            [(each,) for each in report.notes],
        ),
    )
    return [page for page in pages if page.rows]
