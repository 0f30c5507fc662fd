"""The menu bar's menus for one workspace."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QSlider

from desktop_cir.ui import dialogs, naming
from desktop_cir.ui.about import show_about
from desktop_cir.ui.settings import APPEARANCES, show_settings
from desktop_cir.ui.shortcuts import show_shortcuts
from desktop_cir.ui.training.actions import training_menu
from desktop_cir.ui.widgets.actions import SEPARATOR, action, fill_menu, switch
from desktop_cir.ui.widgets.text import short_path
from desktop_cir.ui.workspace import Workspace

if TYPE_CHECKING:
    from desktop_cir.ui.window import Window


def menus(window: "Window", space: Workspace) -> list[QMenu]:
    """They belong to the workspace, and go with it."""
    entries: dict[str, Sequence[QAction | QMenu | None]] = {
        "File": _file(window, space),
        "Search": _search(space),
        "Picture": space.picture_actions.menu,
        "Organise": _organise(space),
        "Training": training_menu(space, space.library),
        "View": _view(window, space),
    }
    made = [fill_menu(QMenu(title, space), each) for title, each in entries.items()]
    keys = action(space, "Keyboard shortcuts", partial(show_shortcuts, space, made), "Ctrl+/", "F1")
    about = action(space, "About Desktop CIR", partial(show_about, space, space.library))
    about.setMenuRole(QAction.MenuRole.AboutRole)
    return [*made, fill_menu(QMenu("Help", space), [keys, about])]


def _file(window: "Window", space: Workspace) -> list[QAction | QMenu | None]:
    library, errands = space.library, space.errands
    recent = QMenu("Switch library", space)
    for folder in window.preferences.recent_libraries():
        if folder not in (library.folder, window.preferences.sample_library):
            recent.addAction(
                action(recent, short_path(folder), partial(window.open_existing, folder))
            )
    recent.addSeparator()
    recent.addAction(action(recent, "Sample library", window.open_sample))
    quit_action = action(space, "Quit", window.close, "Ctrl+Q")
    quit_action.setMenuRole(QAction.MenuRole.QuitRole)
    settings = action(space, "Settings…", partial(show_settings, window), "Ctrl+,")
    settings.setMenuRole(QAction.MenuRole.PreferencesRole)
    return [
        action(space, "Add a folder…", partial(dialogs.add_folder, space, library), "Ctrl+Shift+O"),
        action(space, "Import a catalogue…", errands.show_catalogues, "Ctrl+Shift+I"),
        space.search_actions.view.export,
        action(space, "Find duplicates…", errands.show_duplicates, "Ctrl+Shift+D"),
        SEPARATOR,
        action(space, "Ignore patterns…", partial(dialogs.edit_ignore_patterns, space, library)),
        action(space, "Skipped files…", partial(dialogs.show_skipped, space, library)),
        action(space, "Model…", partial(dialogs.change_model, space, library)),
        SEPARATOR,
        action(space, "New library…", window.choose_new_library),
        action(space, "Open a library…", window.choose_library),
        recent,
        action(space, "Back up…", errands.back_up, "Ctrl+Shift+B"),
        action(space, "Restore from a backup…", errands.restore),
        SEPARATOR,
        settings,
        quit_action,
    ]


def _search(space: Workspace) -> list[QAction | None]:
    search, saved, actions = space.library.search, space.library.saved, space.search_actions

    def step(by: int) -> None:
        search.step_to(search.history.position + by)

    def pin() -> None:
        if current := saved.current:
            naming.name_search(space, saved, current)

    pin_action = action(space, "Pin this search…", pin, "Ctrl+S")
    pin_action.setEnabled(False)
    saved.changed.connect(lambda: pin_action.setEnabled(saved.current is not None))
    part = action(space, "Search for a part of the reference", space.show_reference, "Ctrl+K")
    part.setEnabled(False)
    search.changed.connect(lambda: part.setEnabled(bool(search.marks.references)))
    return [
        actions.new,
        action(space, "Go to the search field", space.focus_field, "Ctrl+F", "Ctrl+L", "/"),
        actions.choose_picture,
        action(space, "Paste a picture", space.paste, "Ctrl+V"),
        part,
        actions.view.filters,
        action(space, "Sort…", space.choose_sort, "Ctrl+Shift+S"),
        SEPARATOR,
        actions.undo,
        actions.redo,
        action(space, "Previous round", partial(step, -1), "Ctrl+["),
        action(space, "Next round", partial(step, 1), "Ctrl+]"),
        SEPARATOR,
        pin_action,
    ]


def _organise(space: Workspace) -> list[QAction | QMenu | None]:
    new, go = space.sidebar.new_group, space.library.place.go
    return [
        *space.picture_actions.curation.menu,
        SEPARATOR,
        action(space, "New collection…", partial(new, "collection"), "Ctrl+Shift+N"),
        action(space, "New tag…", partial(new, "tag")),
        space.search_actions.view.more,
        SEPARATOR,
        action(space, "Suggested tags", partial(go, "suggested tags"), "Ctrl+6"),
        action(space, "Thesaurus", partial(go, "thesaurus"), "Ctrl+7"),
    ]


def _view(window: "Window", space: Workspace) -> list[QAction | QMenu | None]:
    appearance, group = QMenu("Appearance", space), QActionGroup(space)
    for name, text in APPEARANCES.items():
        choose = partial(lambda name, _: window.set_appearance(name), name)
        appearance.addAction(
            group.addAction(switch(space, text, name == window.appearance, choose))
        )

    def tick_the_present() -> None:
        for name, each in zip(APPEARANCES, group.actions(), strict=True):
            each.setChecked(name == window.appearance)

    appearance.aboutToShow.connect(tick_the_present)  # The settings may have changed it.
    zoom, step = space.status.card_size.triggerAction, QSlider.SliderAction
    return [
        action(space, "Pictures", space.show_pictures, "Ctrl+1"),
        SEPARATOR,
        space.show_sidebar,
        space.show_inspector,
        space.show_names,
        SEPARATOR,
        action(
            space, "Larger thumbnails", partial(zoom, step.SliderPageStepAdd), "Ctrl++", "Ctrl+="
        ),
        action(space, "Smaller thumbnails", partial(zoom, step.SliderPageStepSub), "Ctrl+-"),
        SEPARATOR,
        appearance,
    ]
