"""What the sidebar lists, from top to bottom."""

from collections.abc import Iterator
from dataclasses import replace

from desktop_cir.library.groupings import Kind
from desktop_cir.search.marks import marks_after
from desktop_cir.ui.panes.sidebar_rows import Entry
from desktop_cir.ui.panes.thumb import as_key
from desktop_cir.ui.state.curator import KINDS, Group
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.state.view import Scope
from desktop_cir.ui.widgets.text import short_path

MORE = "dots-three-bold"
ICONS: dict[Kind, str] = {"collection": "bookmark-simple", "tag": "tag"}
HINTS: dict[Kind, str] = {"collection": "Drop pictures here", "tag": "Press T on a picture"}


def entries_of(library: OpenLibrary) -> list[Entry]:
    sections = (_folder_entries, _group_entries, _training_entries, _search_entries)
    entries = [entry for section in sections for entry in section(library)]
    if (page := library.place.now) == "pictures":
        return entries
    return [replace(entry, is_active=entry.page == page) for entry in entries]


def _training_entries(library: OpenLibrary) -> Iterator[Entry]:
    if not library.holdings.now.status.pictures:
        return
    labels, active = library.labelling.count, library.versions.active
    yield Entry("Training")
    yield Entry("Describe pairs", "arrows-left-right", page="pairs")
    yield Entry("Labels", "check-circle", f"{labels:,}" if labels else "", page="labels")
    running = "Running" if library.training.is_running else ""
    yield Entry("Train", "chart-line-up", running, page="train")
    yield Entry("Versions", "stack", f"v{active}" if active else "", page="versions")


def _group_entries(library: OpenLibrary) -> Iterator[Entry]:
    for kind in KINDS:
        yield Entry(f"{kind.capitalize()}s", button="plus-bold", tip=f"New {kind}", adds=kind)
        if kind == "tag" and library.has_words:
            yield Entry("Suggested tags", "sparkle", page="suggested tags")
        elif not library.curator.all[kind]:
            yield Entry(HINTS[kind], is_hint=True, adds=kind)
        for each in library.curator.all[kind]:
            group = Group(kind, each.name)
            yield Entry(
                each.name,
                ICONS[kind],
                f"{each.pictures + each.products:,}",
                each.name,
                is_active=group.scope == library.search.view.scope,
                button=MORE,
                group=group,
            )


def _folder_entries(library: OpenLibrary) -> Iterator[Entry]:
    overview, scope = library.holdings.now, library.search.view.scope
    count = f"{overview.status.pictures:,}" if overview.status.pictures else ""
    yield Entry("All pictures", "squares-four", count, is_active=scope is None)
    if library.has_words:
        yield Entry("Thesaurus", "book-open", page="thesaurus")
    yield Entry("Folders", button="plus-bold", tip="Add a folder", adds="folder")
    if not overview.status.folders:
        yield Entry("Drop a folder here", is_hint=True)
    for folder, depth, is_open in library.folder_tree.branches():
        is_offline = folder in overview.offline_folders
        yield Entry(
            folder.name or str(folder),
            "cloud-slash" if is_offline else "folder-open" if is_open else "folder",
            "Offline" if is_offline else "",
            short_path(folder),
            is_active=Scope.of_folder(folder) == scope,
            depth=depth,
            is_open=is_open,
            button=MORE,
            folder=folder,
        )


def _search_entries(library: OpenLibrary) -> Iterator[Entry]:
    searches, current = library.saved.all, library.saved.current
    groups = (
        (True, "Saved searches", "push-pin", "Pin a search to keep it"),
        (False, "Recent searches", "clock-counter-clockwise", "Your searches appear here"),
    )
    for pinned, heading, icon, hint in groups:
        yield Entry(heading)
        group = [saved for saved in searches if saved.pinned == pinned]
        if not group:
            yield Entry(hint, is_hint=True)
        for saved in sorted(group, key=lambda each: each.name.casefold()) if pinned else group:
            references = marks_after(saved.request.rounds).references
            yield Entry(
                saved.name,
                icon,
                tip=saved.name,
                is_active=saved is current,
                picture=as_key(references[0].source) if references else None,
                button=MORE,
                saved=saved,
            )
