"""Time the window from the start of its process, and watch its event loop while it is used.

    python benchmarks/window.py LIBRARY [FOLDER]

It needs a display, such as Xvfb. With FOLDER, the last round of scrolling and typing is done while
that is being indexed, and the folder is then removed again.
"""

import sys
import tempfile
import time
from importlib import import_module
from itertools import pairwise
from pathlib import Path

import psutil
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from desktop_cir.ui.launch import load_window
from desktop_cir.ui.state.preferences import Preferences

STARTED = psutil.Process().create_time()
TEXTS = ("a red ankle boot", "with laces", "a dog on a beach", "a striped summer dress")


def wait(condition):
    while not condition():
        loop = QEventLoop()
        QTimer.singleShot(4, loop.quit)
        loop.exec()


def rest(seconds):
    until = time.perf_counter() + seconds
    wait(lambda: time.perf_counter() > until)


def use(window, title):
    space, beats, pulse = window.workspace, [], QTimer(interval=2)
    pulse.timeout.connect(lambda: beats.append(time.perf_counter()))
    pulse.start()
    for text in TEXTS:
        space.search_actions.new.trigger()
        wait(lambda: not window.library.listing.is_busy)
        bar = space.grid.verticalScrollBar()
        for step in range(60):
            bar.setValue(bar.value() + 90 if step % 20 else bar.maximum() * step // 61)
            rest(0.016)
        for letter in text:
            QTest.keyClicks(space.field, letter)
            rest(0.04)
        QTest.keyClick(space.field, Qt.Key.Key_Return)
        wait(lambda: not window.library.listing.is_busy)
        rest(0.3)
    pulse.stop()
    gaps = [1000 * (later - earlier) for earlier, later in pairwise(beats)]
    late = sum(gap > 50 for gap in gaps)
    print(
        f"{title}: longest stall {max(gaps):.0f} ms, {late} over 50 ms in {sum(gaps) / 1e3:.0f} s"
    )


def report_memory():
    me = psutil.Process()
    sizes = sorted((each.memory_info().rss / 1e6 for each in me.children(True)), reverse=True)
    print(f"window {me.memory_info().rss / 1e6:.0f} MB, children {[*map(round, sizes[:4])]} MB")


def main(library, folder, scratch):
    import_module("desktop_cir.cli")  # as the command does
    load_window()
    from desktop_cir.ui.window import Window

    application = QApplication([])
    window = Window(Preferences(scratch, scratch), library, "cpu")
    window.show()
    opened = window.library
    wait(lambda: len(opened.sheet) and opened.images.thumbnail(opened.sheet.picture_id(0), 152))
    print(f"pictures shown after {time.time() - STARTED:.1f} s")
    window.workspace.field.setText("a wooden chair")
    window.workspace.field.returnPressed.emit()
    wait(lambda: opened.listing.reply.results)
    print(f"first results after {time.time() - STARTED:.1f} s")
    use(window, "while it checks the folders")
    wait(lambda: not opened.indexer.is_working)
    use(window, "at rest")
    report_memory()
    if folder:
        opened.add_folders([folder])
        wait(lambda: opened.indexer.progress and opened.indexer.progress.stage == "encode")
        use(window, "while indexing")
        opened.remove_folder(folder)
        wait(lambda: folder not in opened.holdings.now.status.folders)
    window.close()
    application.quit()


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    paths = [Path(argument).resolve() for argument in sys.argv[1:]]
    with tempfile.TemporaryDirectory() as preferences:
        main(paths[0], paths[1] if paths[1:] else None, Path(preferences))
