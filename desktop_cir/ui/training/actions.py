"""The Training menu."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.training import files
from desktop_cir.ui.widgets.actions import SEPARATOR, action


def training_menu(owner: QWidget, library: OpenLibrary) -> list[QAction | None]:
    go, training, versions = library.place.go, library.training, library.versions
    pages = [
        action(owner, "Describe pairs", partial(go, "pairs"), "Ctrl+2"),
        action(owner, "Labels", partial(go, "labels"), "Ctrl+3"),
        action(owner, "Train", partial(go, "train"), "Ctrl+4"),
        action(owner, "Versions", partial(go, "versions"), "Ctrl+5"),
    ]
    stop = action(owner, "Stop training", training.stop)
    import_labels = action(owner, "Import labels…", partial(files.import_labels, owner, library))
    export_labels = action(owner, "Export labels…", partial(files.export_labels, owner, library))
    roll_back = action(owner, "Roll back to the version before", versions.roll_back)
    import_version = action(
        owner, "Import a trained version…", partial(files.import_version, owner, library)
    )

    def enable() -> None:
        has_pictures = library.holdings.now.status.pictures > 0
        can_switch = has_pictures and not training.is_running and not versions.progress
        for each in (*pages, import_labels):
            each.setEnabled(has_pictures)
        stop.setEnabled(training.is_running)
        export_labels.setEnabled(library.labelling.count > 0)
        roll_back.setEnabled(can_switch and bool(versions.all))
        import_version.setEnabled(can_switch)

    for source in (library.holdings, library.labelling, training, versions):
        source.changed.connect(enable)
    enable()
    return [
        *(*pages, SEPARATOR, stop, SEPARATOR),
        *(import_labels, export_labels, SEPARATOR, roll_back, import_version),
    ]
