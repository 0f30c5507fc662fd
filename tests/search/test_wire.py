import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_cir import ChipEdit, CirError, Crop, Request, Round
from desktop_cir.library.content import PictureKey
from desktop_cir.search import evaluation, wire
from desktop_cir.search.evaluation import measure

KEYS = st.builds(PictureKey, st.binary(min_size=32, max_size=32).map(bytes.hex), st.integers(0, 9))
MARKS = st.lists(KEYS, max_size=2).map(tuple)
EDITS = st.builds(ChipEdit, st.text(), st.sampled_from(["remove", "flip", "rewrite"]), st.text())
ROUNDS = st.builds(
    Round,
    image=st.none() | KEYS,
    crop=st.none() | st.builds(Crop, *[st.integers(1, 999)] * 4),
    example=st.booleans(),
    text=st.text(),
    like=MARKS,
    dislike=MARKS,
    edits=st.lists(EDITS, max_size=2).map(tuple),
    closeness=st.none() | st.floats(0, 1),
)
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(wire.ROUND_KEYS), inner)
    ),
    max_leaves=8,
)


def read(fields):
    return wire.read_request(wire.parse_line(json.dumps(fields)), Path("/base"), Request(()))


@given(st.builds(Request, st.lists(ROUNDS, max_size=3).map(tuple), group=st.booleans()))
def test_a_request_survives_being_written(request_):
    assert read(wire.write_request(request_)) == request_


@given(st.fixed_dictionaries({"rounds": ANY_JSON}, optional={"top": ANY_JSON, "where": ANY_JSON}))
def test_any_json_is_a_request_or_a_message(fields):
    try:
        outcome = read(fields)
    except CirError as error:
        outcome = str(error)
    assert isinstance(outcome, Request) or "\n" not in outcome


def test_a_script_may_give_its_edits_as_a_list():
    request = Request([Round(text="red"), Round(edits=[ChipEdit("red", "flip")])])
    assert read(wire.write_request(request)) == request


def test_relative_paths_start_at_the_files_folder():
    (step,) = read({"rounds": [{"image": "a.jpg", "like": ["/b.jpg"], "text": None}]}).rounds
    assert step == Round(Path("/base/a.jpg"), like=(Path("/b.jpg"),))


def test_a_misspelt_key_is_not_ignored():
    with pytest.raises(CirError, match="no key 'txt'"):
        read({"rounds": [{"txt": "red"}]})


def test_measures_against_a_worked_example():
    assert measure("xaxb" + "x" * 10 + "c", set("abcd")) == pytest.approx(
        {
            "recall@1": 0,
            "recall@10": 1,
            "recall@50": 1,
            "p@10": 2 / 4,
            "map": (1 / 2 + 2 / 4 + 3 / 15) / 4,
        }
    )


def test_relevant_paths_follow_the_working_folder(tmp_path, monkeypatch):
    found = set()
    for name in "ab":
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        found.add(evaluation._identity(Path("0.png")))
    assert len(found) == 2
