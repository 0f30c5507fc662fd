from dataclasses import replace
from zipfile import ZipFile

import numpy as np
import pytest
from safetensors.numpy import save_file

from desktop_cir import CirError, Request, Round
from desktop_cir.library.versions import RANKER
from desktop_cir.search import ranking, wire
from desktop_cir.search.signals.ranker import load_ranker
from tests.helpers import write_picture
from tests.ranking.conftest import attach

BACKWARDS = {"default": -1}


def names(reply):
    return [result.path.name for result in reply.results]


def test_without_a_ranker_no_signal_is_read(library, photos):
    library.search(Request((Round(photos / "0.png", text="red"),)))
    assert not list(library.folder.rglob("*.hsv"))


def test_only_the_learned_kinds_change_and_rolling_back_undoes_it(library, photos, use_ranker):
    picture, words = Request((Round(photos / "0.png"),)), Request((Round(text="a dog"),))
    before = library.search(picture), library.search(words)
    use_ranker(library, BACKWARDS, kinds=["picture"])
    assert names(library.search(picture)) == names(before[0])[::-1]
    assert library.search(words) == before[1]
    assert library.search(replace(picture, composer="untrained")) == before[0]
    library.versions.roll_back()
    assert library.search(picture) == before[0]


def test_text_weights_change_nothing_in_a_library_without_text(library, use_ranker):
    request = Request((Round(text="a dog"),))
    before = library.search(request)
    use_ranker(library, {"default": 1, "bm25": 9, "words of examples": 9})
    assert library.search(request) == before


def test_text_matches_are_pooled_and_named(library, tmp_path, use_ranker):
    request = Request((Round(text="a dog that is wearing laces"),))
    last = names(library.search(request))[-1]
    attach(library, tmp_path, [(last, "A1", "Boot", "laces")])
    use_ranker(library, {"bm25": 1}, depth=1)
    best = library.search(request).results[0]
    assert best.path.name == last
    assert "Text match" in dict(best.shares)


def test_codes_filters_and_marks_still_hold(library, photos, tmp_path, use_ranker):
    attach(library, tmp_path, [("2.png", "AB-12", "Boot", "")])
    use_ranker(library, {**BACKWARDS, "hsv": -1, "hsv of dislikes": 1})
    assert names(library.search(Request((Round(text="AB-12"),))))[0] == "2.png"
    outside = write_picture(tmp_path / "outside.png", 99)
    rounds = (Round(outside, crop=(0, 0, 30, 30)), Round(dislike=photos / "trip/4.png"))
    assert names(library.search(Request(rounds, (f"folder={photos / 'trip'}",)))) == ["5.png"]
    assert names(library.search(Request(rounds, ("width>9999",)))) == []


def test_a_longer_list_extends_a_shorter_one_past_the_pool(library, tmp_path, use_ranker):
    for seed in range(10, 90):
        write_picture(tmp_path / f"many/{seed}.png", seed, size=(40, 40))
    library.index([tmp_path / "many"])
    use_ranker(library, {"hsv": 1, "near best": -1}, depth=5)
    request = Request((Round(tmp_path / "many/10.png"),), top=100)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ranking, "SCORE_ALL_UP_TO", 0)
        patch.setattr(ranking, "SHORTLIST", 30)
        whole = library.search(request)
        for top in (3, 12, 40):
            assert names(library.search(replace(request, top=top))) == names(whole)[:top]
    assert len(set(names(whole))) == 85
    scores = [result.score for result in whole.results]
    assert scores == sorted(scores, reverse=True)


def test_no_ranker_brings_back_what_is_unwanted(sample_library, sample_pictures, use_ranker):
    use_ranker(sample_library, {"hsv": 1})
    red = sample_pictures / "dress/red-dress.jpg"
    assert "red" in names(sample_library.search(Request((Round(red),))))[0]
    reply = sample_library.search(Request((Round(red, text="not red"),), top=20))
    assert not [name for name in names(reply) if name.startswith("red-")]


def test_shares_name_what_the_search_gave(sample_library, sample_pictures):
    def reasons(*rounds):
        reply = sample_library.search(Request(rounds))
        for result in reply.results[:10]:
            shares = [share for _, share in result.shares]
            assert shares == sorted(shares, reverse=True)
            assert sum(shares) == pytest.approx(1)
        return set(wire.write_reply(reply)["results"][0]["shares"])

    dress = sample_pictures / "dress/red-dress.jpg"
    assert reasons(Round(dress)) == {"Looks like the reference"}
    assert reasons(Round(dress, text="in blue")) == {"Looks like the reference", "Fits the words"}
    assert reasons(Round(text="dress"), Round(like=dress)) == {
        "Fits the words",
        "Follows your marks",
    }
    sample_library.tags.add("zorblat", [dress])
    assert "Text match" in reasons(Round(text="zorblat"))


def test_a_ranker_travels_with_its_version_unless_it_is_damaged(
    library, photos, tmp_path, use_ranker
):
    request = Request((Round(photos / "0.png"),))
    use_ranker(library, BACKWARDS)
    backwards = library.search(request)
    library.versions.export(1, tmp_path / "good.zip")
    library.versions.use(0)
    with ZipFile(tmp_path / "good.zip") as good, ZipFile(tmp_path / "bad.zip", "w") as bad:
        for name in good.namelist():
            bad.writestr(name, b"not a ranker" if name == RANKER else good.read(name))
    with pytest.raises(CirError, match="damaged"):
        library.versions.import_file(tmp_path / "bad.zip")
    assert library.versions.active() == 0
    library.versions.import_file(tmp_path / "good.zip")
    assert library.search(request) == backwards


@pytest.mark.parametrize(
    ("weights", "about"),
    [
        ({"words": [np.nan]}, {}),
        ({"words": [1, 2]}, {}),
        ({"sounds": [1]}, {}),
        ({"words": [1]}, {"signals": '["smell"]'}),
        ({"words": [1]}, {"signals": "3"}),
        ({"words": [1]}, {"depth": "1000000000"}),
        (None, {}),
    ],
)
def test_a_damaged_ranker_is_refused(tmp_path, weights, about):
    tensors = {kind: np.array(each, np.float32) for kind, each in (weights or {}).items()}
    save_file(tensors, tmp_path / RANKER, {"depth": "9", "signals": '["hsv"]', **about})
    if not weights:
        (tmp_path / RANKER).write_bytes(b"not a ranker")
    with pytest.raises(CirError, match="damaged"):
        load_ranker(tmp_path)
