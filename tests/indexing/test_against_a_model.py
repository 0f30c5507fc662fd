"""Random histories of a folder, checked against a dictionary of its files."""

import itertools
import os
import shutil

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from desktop_cir import Library
from desktop_cir.indexing import decoders
from desktop_cir.library.content import digest_of
from tests.helpers import write_picture

NAMES = st.sampled_from(["a.png", "b.png", "c.png", "x/a.png", "x/b.png", "x/y/a.png"])
BROKEN = 0
CONTENTS = st.integers(BROKEN, 6)


class InThisProcess:
    """Starting real workers would leave time for only a few histories."""

    def call(self, function, *args, timeout):
        return function(*args)

    def close(self):
        pass


class Folder(RuleBasedStateMachine):
    def __init__(self, place, contents, model):
        super().__init__()
        self.contents, self.root, self.away = contents, place / "root", place / "away"
        self.clock = itertools.count(10**9)
        self.files, self.is_plugged_in = {}, True
        self.indexed, self.encoded, self.tagged = {}, set(), set()
        self.origins = {}  # name -> (what it held when last indexed, how many files held that)
        self.root.mkdir()
        (self.root / "notes.txt").touch()  # An empty folder would count as unplugged.
        self.library = Library(place / "library")
        self.library.index([self.root], model=model)
        self.library.tags.add("best", [])

    def teardown(self):
        self.library.close()

    def path(self, name):
        path = (self.root if self.is_plugged_in else self.away) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def some_file(self, data):
        return data.draw(st.sampled_from(sorted(self.files)))

    @initialize(files=st.lists(CONTENTS, min_size=4, max_size=4, unique=True))
    def fill_and_tag_some(self, files):
        for name, content in zip(["a.png", "b.png", "x/a.png", "x/b.png"], files, strict=True):
            self.add_or_edit(name, content, then_rescan=False)
        self.rescan()
        self.tagged = {content for content in self.indexed.values() if content % 2}
        self.library.tags.add("best", [self.contents[content] for content in self.tagged])

    # Hypothesis leaves rules out at random, so a change may bring its own rescan.
    @rule(name=NAMES, content=CONTENTS, then_rescan=st.booleans())
    def add_or_edit(self, name, content, then_rescan):
        shutil.copyfile(self.contents[content], self.path(name))
        os.utime(self.path(name), (0, next(self.clock)))
        self.files[name] = content
        self.rescan_if(then_rescan)

    @precondition(lambda self: self.files)
    @rule(data=st.data(), new_name=NAMES, then_rescan=st.booleans())
    def move(self, data, new_name, then_rescan):
        name = self.some_file(data)
        self.path(name).replace(self.path(new_name))
        self.files[new_name] = self.files.pop(name)
        self.rescan_if(then_rescan)

    @precondition(lambda self: len(self.files) > 1)
    @rule(data=st.data(), then_rescan=st.booleans())
    def swap_names(self, data, then_rescan):
        one, other, *_ = data.draw(st.permutations(sorted(self.files)))
        for name, new_name in ((one, "spare"), (other, one), ("spare", other)):
            self.path(name).rename(self.path(new_name))
        self.files[one], self.files[other] = self.files[other], self.files[one]
        self.rescan_if(then_rescan)

    @precondition(lambda self: self.files)
    @rule(data=st.data(), then_rescan=st.booleans())
    def delete(self, data, then_rescan):
        name = self.some_file(data)
        self.path(name).unlink()
        del self.files[name]
        self.rescan_if(then_rescan)

    def rescan_if(self, is_wanted):
        if is_wanted:
            self.rescan()

    @rule(leaves_mount_point=st.booleans())
    def unplug_or_plug_in(self, leaves_mount_point):
        if self.is_plugged_in:
            self.root.rename(self.away)
            if leaves_mount_point:
                self.root.mkdir()
        else:
            shutil.rmtree(self.root, ignore_errors=True)
            self.away.rename(self.root)
        self.is_plugged_in = not self.is_plugged_in
        self.rescan()

    @precondition(lambda self: self.indexed)
    @rule(data=st.data())
    def tag(self, data):
        content = data.draw(st.sampled_from(sorted(self.indexed.values())))
        self.library.tags.add("best", [self.contents[content]])
        self.tagged.add(content)

    @rule()
    def rescan(self):
        encoded_before = len(self.encoded)
        if self.is_plugged_in:
            self.expect_a_scan()
        assert self.library.index() == len(self.encoded) - encoded_before

        digests = [digest_of(path) for path in self.contents]
        assert self.indexed == {
            path.relative_to(self.root).as_posix(): digests.index(picture.key.digest)
            for picture in self.library.pictures(self.library.browse())
            for path in (picture.path, *picture.copies)
        }
        status = self.library.status()
        assert status.pictures == len(set(self.indexed.values()))
        assert status.offline == (0 if self.is_plugged_in else len(self.indexed))
        if self.is_plugged_in:
            broken = {self.root / name for name in self.files.keys() - self.indexed.keys()}
            assert {each.path for each in status.skipped} == broken
        tagged = {digests.index(each.key.digest) for each in self.library.tags.pictures("best")}
        assert tagged == self.tagged & set(self.indexed.values())

    def expect_a_scan(self):
        before = list(self.indexed.values())
        self.origins |= {name: (old, before.count(old)) for name, old in self.indexed.items()}
        self.origins = {name: old for name, old in self.origins.items() if name in self.files}
        self.indexed = {name: new for name, new in self.files.items() if new != BROKEN}
        self.encoded |= set(self.indexed.values())
        for name in sorted(self.origins.keys() & self.indexed.keys()):
            old, holders = self.origins.pop(name)
            if old in self.tagged and list(self.indexed.values()).count(old) < holders:
                self.tagged.add(self.indexed[name])


def test_the_library_agrees_with_the_folder(tmp_path_factory, tmp_path, tiny_model, monkeypatch):
    monkeypatch.setattr(decoders, "Worker", InThisProcess)
    contents = [write_picture(tmp_path / f"{seed}.png", seed) for seed in range(7)]
    contents[BROKEN].write_bytes(b"no picture")
    run_state_machine_as_test(
        lambda: Folder(tmp_path_factory.mktemp("history"), contents, tiny_model),
        settings=settings(max_examples=40, stateful_step_count=25),
    )
