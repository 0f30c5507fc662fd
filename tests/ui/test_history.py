import pytest
from hypothesis import given
from hypothesis import strategies as some

from desktop_cir import ChipEdit, CirError, Crop, Round
from desktop_cir.library.content import PictureKey
from desktop_cir.search.marks import marks_after
from desktop_cir.search.request import MAX_CHARACTERS, MAX_ROUNDS
from desktop_cir.ui.state.history import History

A, B, C = (PictureKey(letter * 64) for letter in "abc")
one_key = some.tuples(some.sampled_from([A, B, C]))
steps = some.one_of(
    some.builds(Round, text=some.sampled_from(["red", "no buckle"])),
    some.builds(Round, image=some.sampled_from([A, B]), example=some.booleans()),
    some.builds(Round, like=one_key),
    some.builds(Round, dislike=one_key),
    some.builds(Round, unmark=one_key),
    some.builds(Round, closeness=some.sampled_from([0.0, 0.5, 1.0])),
    some.just(Round(edits=(ChipEdit("red", "flip"),))),
)


def meaning(rounds):
    marks = marks_after(rounds)
    words = [each for step in rounds for each in (step.text, *step.edits) if each]
    return words, marks.references, set(marks.liked), set(marks.disliked), marks.closeness


@given(some.lists(steps, max_size=30))
def test_merging_adjustments_keeps_their_meaning(added):
    history = History()
    for step in added:
        history.add(step)
    assert meaning(history.rounds) == meaning(added)
    assert len(history.rounds) <= 2 * sum(bool(step.text or step.image) for step in added) + 1


@given(some.lists(steps | some.sampled_from(["undo", "redo"]) | some.integers(0, 5), max_size=40))
def test_undo_and_redo_agree_with_two_stacks(moves):
    history, past, future = History(), [], []
    for move in moves:
        before = history.trail, history.position
        if move in ("undo", "redo"):
            source, target = (past, future) if move == "undo" else (future, past)
            getattr(history, move)()
            if source:
                target.append(before)
                before = source.pop()
            assert (history.trail, history.position) == before
        else:
            history.add(move) if isinstance(move, Round) else history.step_to(move)
            if (history.trail, history.position) != before:
                past, future = [*past, before], []
        assert (history.can_undo, history.can_redo) == (bool(past), bool(future))


def test_later_rounds_wait_until_a_new_one_replaces_them():
    history = History(tuple(Round(text=word) for word in ("a", "b", "c")))
    history.step_to(1)
    assert (len(history.rounds), len(history.trail)) == (1, 3)
    history.add(Round(text="d"))
    assert [step.text for step in history.trail] == ["a", "d"]


def test_crops_in_a_row_share_a_round():
    history = History((Round(image=A),))
    for side in (10, 20):
        history.add(Round(crop=Crop(0, 0, side, side)))
    assert history.rounds == (Round(image=A), Round(crop=Crop(0, 0, 20, 20)))


def test_removing_pictures_keeps_the_words():
    kept = (Round(image=A), Round(crop=Crop(0, 0, 5, 5)), Round(text="red"), Round(image=B))
    history = History((*kept, Round(image=C, example=True)))
    history.remove_picture(C)
    assert history.rounds == kept
    history.remove_picture(B)
    assert history.rounds == (Round(text="red"),)


def test_long_chip_edits_spill_into_another_round():
    history, edit = History(), Round(edits=(ChipEdit("red", "rewrite", "x" * MAX_CHARACTERS),))
    history.add(edit, edit)
    assert history.rounds == (edit, edit)


def test_a_round_past_the_limit_is_refused_and_changes_nothing():
    history = History((Round(text="red"),) * MAX_ROUNDS)
    with pytest.raises(CirError, match="at most"):
        history.add(Round(text="blue"))
    assert len(history.rounds) == MAX_ROUNDS
    assert not history.can_undo
