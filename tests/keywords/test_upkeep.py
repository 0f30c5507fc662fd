import pytest

from desktop_cir import Request, Round
from desktop_cir.indexing import watching
from desktop_cir.keywords import upkeep
from desktop_cir.keywords.lexicon import FILE
from desktop_cir.keywords.upkeep import Upkeep
from tests.helpers import write_picture
from tests.indexing.test_watching import play


@pytest.fixture
def learner(library, photos):
    """Of twelve pictures, five have just been tagged."""
    added = [write_picture(photos / f"more/{seed}.png", seed) for seed in range(10, 16)]
    library.index()
    library.tags.add("mine", added[:5])
    return Upkeep(library.versions.store)


def test_a_search_never_waits_for_learning(library, learner):
    assert library.search(Request((Round(text="mine"),))).results
    assert learner.lexicon() is None


def test_indexing_learns_last_and_only_what_has_changed(library, photos, learner):
    write_picture(photos / "new.png", 99)
    labels = []
    library.index(listener=lambda progress: labels.append(progress.label))
    assert labels[-1] == upkeep.LABEL
    assert learner.lexicon().texts == ["mine"]
    library.save_search(Request((Round(text="mine"),)), "mine")
    assert not learner.due()
    library.tags.add("mine", [photos / "new.png"])
    assert learner.due()


def test_long_work_is_left_to_an_idle_watcher(library, photos, learner, monkeypatch):
    monkeypatch.setattr(upkeep, "QUICK_UP_TO", 0)
    monkeypatch.setattr(watching, "TICK_SECONDS", 0.01)
    labels = []

    def script():
        assert learner.lexicon() is None  # Indexing has finished without it.
        yield learner.lexicon
        library.tags.rename("mine", "ours")
        yield lambda: learner.lexicon().texts == ["ours"]

    play(library, script, lambda progress: labels.append(progress.label))
    assert upkeep.LABEL not in labels


def test_stopping_keeps_what_was_learned_before(library, learner):
    def stop(_):
        raise KeyboardInterrupt

    library.words.learn()
    library.tags.rename("mine", "ours")
    with pytest.raises(KeyboardInterrupt):
        library.words.learn(stop)
    assert learner.lexicon().texts == ["mine"]
    assert library.words.get("ours").pictures == 5


@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_damaged_file_is_learned_again(library, learner, kept):
    before, file = library.words.get("mine"), library.versions.store.cache_folder / FILE
    file.write_bytes(file.read_bytes()[: int(kept * file.stat().st_size)])
    assert library.search(Request((Round(text="mine"),))).results
    assert library.words.get("mine") == before


def test_another_model_learns_the_words_again(library, learner, other_tiny_model):
    library.words.learn()
    before = learner.lexicon().space
    library.index(model=other_tiny_model)
    assert learner.lexicon().space == library.versions.store.spaces.serving().fingerprint != before
