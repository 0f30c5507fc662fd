import psutil
import pytest
from PySide6.QtWidgets import QFileDialog

from desktop_cir.search.request import Round
from desktop_cir.ui.pages import PAGES
from desktop_cir.ui.state import training_jobs
from desktop_cir.ui.training.example_row import ExampleRow
from desktop_cir.ui.training.plot import ticks
from desktop_cir.ui.training.score_card import ScoreCard
from desktop_cir.ui.training.wording import rough_time
from desktop_cir.ui.window import LEAST_WIDTH
from tests.ui import scripted_trainer


@pytest.fixture
def trainee(open_window, library, photos, monkeypatch):
    """At the Train page with one label, which is enough for the scripted trainer."""
    monkeypatch.setattr(training_jobs, "estimate", scripted_trainer.estimate)
    monkeypatch.setattr(training_jobs, "train", scripted_trainer.train)
    library.labels.add([Round(text="red")], photos / "0.png")
    user = open_window(library.folder)
    user.click_row("Train")
    return user


def run_halfway(user, button="Train"):
    page = user.space.pages.current
    user.push_when_ready(button, page)
    user.wait(lambda: len(page.curves.loss.points) == scripted_trainer.HALF)
    return page


def shown(page, kind):
    return [each.accessibleName() for each in page.findChildren(kind) if each.isVisible()]


def test_the_real_trainer_says_how_many_labels_it_needs(user):
    user.click_row("Train")
    page = user.space.pages.current
    user.wait(lambda: page.cards["quick"].outlook.startswith("Needs"))
    assert not page.start.isEnabled()
    user.push("Describe pairs", page)
    assert user.library.place.now == "pairs"


def test_a_run_is_watched_stopped_resumed_and_then_serves_the_search(trainee, library):
    user, page = trainee, trainee.space.pages.current
    user.wait(lambda: page.cards["deep"].outlook == "About 1 h 30 min on this computer")
    run_halfway(user)
    assert user.sees("50% · about 2 min left")
    assert page.curves.recall.points == [(5, 35), (10, 40)]
    process = int((library.folder / "stopped quick").read_text())
    user.push("Stop", page)
    assert not psutil.pid_exists(process)

    run_halfway(user, "Resume")
    user.say("red")
    assert len(user.names()) == 6
    assert "50% · about 2 min left" in user.button("Training", user.space.status).text()
    before = user.library.listing.reply
    scripted_trainer.gate(library.folder).touch()
    user.wait(lambda: user.library.listing.reply is not before)
    assert user.sidebar_row("Versions").entry.note == "v1"

    user.push("Show", user.space.toast)
    assert user.sees("Search is better with version 1")
    assert user.sees("Better <b>by far</b>.")
    assert shown(page, ScoreCard) == [
        "Found in the first 10: from 35.0% to 50.0%, +15.0 ± 4.5 points"
    ]
    assert shown(page, ExampleRow) == ["“in <i>red</i>”: place 6 before, and 1 after"]
    page.grab()


def test_a_run_that_dies_says_so_and_leaving_during_one_asks_first(trainee, library):
    user = trainee
    run_halfway(user)
    psutil.Process(int((library.folder / "stopped quick").read_text())).kill()
    user.wait(lambda: user.sees("Training stopped. A background process"))

    run_halfway(user, "Resume")
    user.window.close()
    user.push("Cancel", user.dialog())
    assert user.window.isVisible()
    assert user.library.training.is_running
    user.window.close()
    user.push("Stop and quit", user.dialog())
    user.wait(lambda: not user.window.isVisible())


def test_versions_are_switched_rolled_back_exported_deleted_and_imported(
    open_window, library, tmp_path, monkeypatch
):
    for method in ("quick", "rank"):
        scripted_trainer.keep_version(library, method)
    user = open_window(library.folder)
    user.wait(lambda: user.library.versions.all)
    user.click_row("Versions")
    page = user.space.pages.current

    def rows():
        return [f"{row.text} {row.note}".strip() for row in page.list.rows]

    assert rows() == ["Version 2 In use", "Version 1", "Untrained"]
    assert shown(page, ScoreCard)
    assert not user.button("Delete", page)
    user.press("End", "Return")
    user.wait(lambda: user.sees("Searches now use the untrained model."))
    user.push_when_ready("Roll back", page)
    user.wait(lambda: rows()[0] == "Version 2 In use")

    file = tmp_path / "one.zip"
    for name in ("getSaveFileName", "getOpenFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_, **__: (str(file), ""))
    page.list.go_to("1")
    user.push_when_ready("Export", page)
    user.wait(lambda: user.sees("Exported version 1"))
    user.push_when_ready("Delete", page)
    user.push("Delete", user.dialog())
    user.wait(lambda: rows() == ["Version 2 In use", "Untrained"])
    user.push_when_ready("Import", page)
    user.wait(lambda: rows() == ["Version 3 In use", "Version 2", "Untrained"])
    assert library.versions.active() == 3


def test_every_page_fits_the_narrowest_window_on_a_small_screen(open_window, library, photos):
    library.labels.add([Round(text="red")], photos / "0.png")
    scripted_trainer.keep_version(library)
    user = open_window(library.folder)
    user.wait(lambda: user.library.versions.all and user.library.labelling.count)
    user.say("red")
    for name in ("pictures", *PAGES):
        user.library.place.go(name)
        needed = user.window.minimumSizeHint()
        assert needed.width() <= LEAST_WIDTH, name
        assert needed.height() <= 720 - 100, name  # beside a title bar and a task bar


@pytest.mark.parametrize(
    ("seconds", "words"), [(1, "5 s"), (42, "40 s"), (58, "1 min"), (1000, "15 min"), (3590, "1 h")]
)
def test_times_are_rounded_as_estimates_should_be(seconds, words):
    assert rough_time(seconds) == words


@pytest.mark.parametrize(("low", "high"), [(0, 0), (0, 0.037), (90, 100), (46.2, 61.9), (0, 100)])
def test_a_plots_ticks_enclose_its_values_and_never_pass_a_hundred(low, high):
    levels = ticks(low, high)
    assert levels[0] <= low <= high <= levels[-1] <= 100
    assert 3 <= len(levels) <= 5
