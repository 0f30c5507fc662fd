import json

import pytest

import trainer
from desktop_cir import CirError, Request, Round, sample
from desktop_cir.labelling.triplet import Triplet
from tests.conftest import SAMPLE_KINDS
from trainer.ranking import choosing
from trainer.ranking.holding_out import groups_of
from trainer.ranking.learners import only
from trainer.ranking.searches import from_marks, from_targets

PRODUCTS = [product for product in sample.products() if product.kind in SAMPLE_KINDS]


def to_go_with(product):
    """The taste to be learned: things of the same colour, where the default finds the same kind."""
    return [
        each for each in PRODUCTS if each.colour == product.colour and each.kind != product.kind
    ]


@pytest.fixture
def judged(tmp_path, sample_pictures):
    searches = (
        {
            "rounds": [{"image": str(sample_pictures / product.image)}],
            "relevant": [str(sample_pictures / each.image) for each in to_go_with(product)],
        }
        for product in PRODUCTS[::2] + PRODUCTS[1::4]
    )
    (tmp_path / "judged.jsonl").write_text("\n".join([*map(json.dumps, searches), "{oops"]))
    return tmp_path / "judged.jsonl"


def test_it_learns_from_judged_searches_on_top_of_the_active_version(
    sample_library, judged, use_ranker
):
    use_ranker(sample_library, {"default": 1}, kinds=[], more_parts=["other-part.json"])
    words = Request((Round(text="a red dress"),))
    untouched, before = sample_library.search(words), sample_library.evaluate(judged_only(judged))
    report = trainer.train(sample_library, "rank", judged=judged)
    assert report.activated
    assert report.after["map"] > report.before["map"] + 20
    assert len(report.skipped) == 1
    assert sample_library.evaluate(judged_only(judged))["all"]["map"] > before["all"]["map"] + 20
    assert sample_library.search(words) == untouched
    assert (sample_library.versions.all()[0].folder / "other-part.json").exists()


def judged_only(file):
    good = file.with_name("good.jsonl")
    good.write_text("\n".join(file.read_text().splitlines()[:20]))
    return good


def test_it_learns_from_likes_and_found_targets(sample_library, sample_pictures):
    plain = [each for each in PRODUCTS if each.pattern == "plain"]
    targets = list(plain)
    for number, product in enumerate(plain):
        if target := next((each for each in to_go_with(product) if each in targets), None):
            targets.remove(target)
            asked, answer = Round(sample_pictures / product.image), sample_pictures / target.image
            if number % 2:
                sample_library.labels.add([asked], answer)
            else:
                sample_library.save_search(Request((asked, Round(like=answer))), product.title)
    assert trainer.estimate(sample_library, "rank").seconds > 0
    assert trainer.train(sample_library, "rank").activated


def test_a_harmful_run_is_not_activated(sample_library, judged, monkeypatch):
    harmful = choosing.Choice(-only("hsv"), "owpc", "")
    monkeypatch.setattr(choosing, "choose", lambda *_: harmful)
    report = trainer.train(sample_library, "rank", judged=judged)
    assert report.after["map"] < report.before["map"]
    assert not report.activated
    assert sample_library.versions.all() == []


def test_without_marks_nothing_is_trained(library, tmp_path):
    report = trainer.train(library, "rank")
    assert report.more_needed > 0
    assert not report.activated
    (tmp_path / "bad.jsonl").write_text('{"rounds": [{"text": "a"}], "relevant": ["gone.jpg"]}')
    with pytest.raises(CirError, match=r"Line 1: .* not in the library"):
        trainer.train(library, "rank", judged=tmp_path / "bad.jsonl")


def test_marks_answer_the_rounds_before_them(library, photos):
    a, b, c, d = (library.find(photos / f"{number}.png") for number in range(4))
    rounds = (
        Round(text="boots"),
        Round(like=(a.key, d.key)),
        Round(dislike=b.key, unmark=d.key),
        Round(text="in red"),
        Round(like=c.key),
    )
    library.save_search(Request(rounds), "boots")
    first, second = from_marks(library.versions.store, [])
    assert (first.request.rounds, [*first.relevant]) == (rounds[:1], [a.key])
    assert first.disliked == {b.id}
    assert (second.request.rounds, [*second.relevant]) == (rounds[:4], [c.key])


def test_a_target_is_taken_out_of_its_own_search(library, photos):
    target = photos / "0.png"
    rounds = (Round(text="boots", like=target), Round(target), Round(text="just so"))
    (search,) = from_targets(library.versions.store, [Triplet(rounds, target)], [])
    assert search.request.rounds == (Round(text="boots"),)


def test_searches_that_share_a_query_or_a_target_stay_together(library, photos):
    labels = [("boot", 0), ("boot", 1), ("shoe", 1), ("hat", 2)]
    triplets = [Triplet((Round(text=text),), photos / f"{number}.png") for text, number in labels]
    store = library.versions.store
    searches = list(from_targets(store, triplets, []))
    assert groups_of(store, store.spaces.serving(), searches) == [0, 0, 0, 1]
