import os
import shutil
import socket

import psutil
from PySide6.QtWidgets import QFileDialog, QLineEdit, QPlainTextEdit, QTreeWidget

from desktop_cir import Library, sample
from desktop_cir.encoders import store
from tests.helpers import write_picture
from tests.indexing.observing import has_ended
from tests.ui.user import files


def test_a_first_run_asks_before_downloading_and_survives_a_failure(
    open_window, tmp_path, photos, tiny_model, pick_folder, monkeypatch
):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty-hub"))
    user = open_window(tmp_path / "new")
    assert user.sees("one download of 1.5 GB")
    user.drop(files(photos))
    user.wait(lambda: user.sees("Download the model"))
    assert user.library.indexer.progress is None

    user.push("Download 1.5 GB")
    user.wait(lambda: user.sees("Could not download"))
    assert user.button("Retry")
    pick_folder(tiny_model)
    user.push("Choose a model folder")
    user.wait(lambda: len(user.names()) == 6 and user.sees("6 pictures · Up to date"))
    user.click(user.space.status.device)
    assert user.sees(
        f"{user.library.indexer.device.name}. {user.library.indexer.device.why_no_gpu}".strip()
    )
    if os.name == "posix":
        assert any(child.nice() > 0 for child in psutil.Process().children())


def test_a_download_can_be_cancelled(open_window, tmp_path, photos, monkeypatch):
    user = open_window(tmp_path / "new")
    with socket.create_server(("127.0.0.1", 0)) as silent_hub:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{silent_hub.getsockname()[1]}")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty-hub"))
        monkeypatch.delenv("HF_HUB_OFFLINE")
        user.drop(files(photos))
        user.push("Download 1.5 GB")
        user.push("Cancel")
        assert user.sees("Download the model")
        assert user.library.indexer.progress is None


def test_preparing_the_model_can_be_cancelled_and_taken_up_again(
    open_window, tmp_path, photos, tiny_model, monkeypatch
):
    monkeypatch.setenv("DESKTOP_CIR_MODELS", str(tmp_path / "models"))
    with Library(tmp_path / "new") as library:
        library.add_folders(photos)
    user = open_window(tmp_path / "new")
    user.library.indexer.use_model(str(tiny_model))
    user.wait(lambda: user.sees("Preparing the model"))
    assert not user.space.status.pause.isVisible()
    user.push("Cancel")
    assert user.library.indexer.progress is None
    assert user.sees("Download the model")
    assert not store.all_installed()

    user.library.indexer.use_model(str(tiny_model))
    user.wait(lambda: user.library.indexer.progress.total)  # Only the export counts its steps.


def test_the_sample_is_drawn_into_a_library_of_its_own(open_window, preferences, tmp_path):
    last, *others = sample.products()
    for product in others:  # What is there already is not drawn again, which saves time here.
        (preferences.sample_pictures / product.image).parent.mkdir(parents=True, exist_ok=True)
        (preferences.sample_pictures / product.image).touch()
    user = open_window(tmp_path / "new")
    user.push("Try the sample")
    user.wait(lambda: user.sidebar_row("Sample pictures"))
    assert user.library.folder == preferences.sample_library
    assert (preferences.sample_pictures / last.image).stat().st_size
    assert user.library.holdings.now.status.products == len(sample.products())


def test_pictures_arrive_without_moving_the_grid_and_pausing_holds_them(user, photos):
    indexer = user.library.indexer
    user.wait(lambda: user.sees("Up to date"))
    user.click_card(2)
    before = user.names()

    def pause_at_the_first_sign_of_work():
        if indexer.can_pause:
            indexer.changed.disconnect(pause_at_the_first_sign_of_work)
            user.click(user.space.status.pause)

    indexer.changed.connect(pause_at_the_first_sign_of_work)
    for seed in range(10, 50):
        write_picture(photos / f"new-{seed}.png", seed)
    user.wait(lambda: user.sees("Paused"))
    user.say("searching goes on")
    user.press("Ctrl+N")
    user.settle()
    assert len(user.library.sheet) < 46

    user.click_card(2)
    user.push("Resume")
    user.wait(lambda: len(user.names()) == 46)
    assert user.names()[:6] == before
    assert user.library.sheet.lead == 2


def test_results_follow_files_that_are_renamed_or_deleted(user, photos):
    user.say("anything")
    renamed, deleted = sorted(user.names())[:2]
    (photos / renamed).rename(photos / "renamed.png")
    user.wait(lambda: "renamed.png" in user.names())
    (photos / deleted).unlink()
    user.wait(lambda: deleted not in user.names())


def test_closing_while_paused_ends_the_indexer(open_window, library):
    # A test that trained in this process leaves multiprocessing's resource tracker running.
    earlier = set(psutil.Process().children(recursive=True))
    user = open_window(library.folder)
    user.wait(lambda: len(user.names()) == 6)
    user.wait(lambda: user.library.indexer.device)
    user.library.indexer.set_paused(True)
    user.say("something")
    children = set(psutil.Process().children(recursive=True)) - earlier
    user.window.close()
    assert children
    assert all(map(has_ended, children))


def test_skipped_files_are_listed_and_can_be_ignored(open_window, library, photos):
    (photos / "empty.jpg").touch()
    (photos / "logo.eps").write_text("%!PS")
    user = open_window(library.folder)
    user.push("2 skipped")
    row = user.dialog().findChild(QTreeWidget).topLevelItem(0)
    assert (row.text(0), row.text(1)) == ("empty.jpg", "The file is empty.")
    assert user.sees("1 EPS")
    user.push("Retry", user.dialog())
    assert user.library.indexer.is_working

    user.choose("File", "Ignore patterns…")
    user.dialog().findChild(QPlainTextEdit).setPlainText("trip\nempty.*")
    user.push("Apply")
    user.wait(lambda: len(user.library.sheet) == 4 and user.button("1 skipped"))


def test_folders_scope_go_offline_move_and_leave(user, photos, tmp_path, pick_folder):
    user.click_row("photos")
    user.space.sidebar.setFocus()
    user.press("Right")
    user.click_row("trip")
    user.wait(lambda: user.names() == ["4.png", "5.png"])
    user.say("anything")
    assert set(user.names()) <= {"4.png", "5.png"}
    user.push("In trip")
    user.press("Ctrl+N")

    moved = shutil.move(photos, tmp_path / "moved")
    user.wait(lambda: user.button("6 offline") and user.sidebar_row("photos").entry.note)
    user.wait(lambda: "Offline" in user.space.grid.card(0).describe())
    pick_folder(moved)
    user.choose_for_row("photos", "Relocate…")
    user.wait(lambda: user.sidebar_row("moved") and not user.button("6 offline"))

    user.choose_for_row("moved", "Remove from the library")
    user.wait(lambda: user.button("Try the sample"))
    user.push("Undo", user.space.toast)
    user.wait(lambda: len(user.names()) == 6)


def test_changing_the_model(user, other_tiny_model, tmp_path):
    def use(model):
        user.choose("File", "Model…")
        user.dialog().findChild(QLineEdit).setText(str(model))
        user.push("Use this model")

    use(tmp_path / "nowhere")
    user.wait(lambda: user.sees("no model folder") and user.sees("Up to date"))
    use(other_tiny_model)
    user.wait(lambda: user.library.holdings.now.status.model == str(other_tiny_model))
    user.activate()
    user.say("anything")
    assert user.names()


def test_libraries_are_made_opened_and_switched(user, library, tmp_path, pick_folder, monkeypatch):
    monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda *_, **__: (str(tmp_path / "R&D"), "")
    )
    user.choose("File", "New library…")
    user.wait(lambda: user.button("Choose a folder"))
    assert user.window.windowTitle() == "R&D"
    pick_folder(tmp_path / "photos")
    user.choose("File", "Open a library…")
    assert user.sees("There is no library")

    user.choose("File", "Switch library", os.sep + library.folder.name)
    user.wait(lambda: len(user.names()) == 6)
    user.say("the keys still work")
    assert len(user.rounds) == 1
    user.choose("File", "Switch library", "R&&D")
    assert user.library.folder == tmp_path / "R&D"


def test_a_damaged_library_is_explained(open_window, tmp_path):
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken" / "desktop-cir.db").write_bytes(b"not a database" * 100)
    assert open_window(tmp_path / "broken").sees("is damaged")
