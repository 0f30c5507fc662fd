"""Tags, collections and ratings: their names, and every change to them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from desktop_cir.api import Library
from desktop_cir.curation import Curation, Edit
from desktop_cir.curation.naming import Item
from desktop_cir.errors import CirError
from desktop_cir.library.groupings import Grouping, GroupingEdit, Kind
from desktop_cir.library.members import Member
from desktop_cir.ui.state.lane import Lane
from desktop_cir.ui.state.messages import Messages, Offer
from desktop_cir.ui.state.search import Search
from desktop_cir.ui.state.selection import Selection
from desktop_cir.ui.state.undo import Step, Undo
from desktop_cir.ui.state.view import Scope
from desktop_cir.ui.widgets.text import counted

KINDS: tuple[Kind, ...] = ("collection", "tag")
Chosen = Selection | Sequence[Item]


class Group(NamedTuple):
    """A tag or a collection."""

    kind: Kind
    name: str

    @property
    def scope(self) -> Scope:
        return Scope(self.kind, self.name)

    def within(self, library: Library) -> Curation:
        return library.tags if self.kind == "tag" else library.collections


class Curator(QObject):
    changed = Signal()  # the names or their sizes
    edited = Signal()

    def __init__(self, lane: Lane, search: Search, undo: Undo, messages: Messages) -> None:
        super().__init__()
        self._lane, self._search, self._undo, self._messages = lane, search, undo, messages
        self.all: dict[Kind, list[Grouping]] = {kind: [] for kind in KINDS}
        self.target: str | None = None  # the collection that one key adds to

    def refresh(self) -> None:
        self._lane.run(_read, then=self._take, topic="groupings")

    def follow_edit(self) -> None:
        self.refresh()
        self.edited.emit()

    def create(self, group: Group) -> None:
        self._edit(
            f"new {group.kind}",
            lambda library: group.within(library).add(group.name, []),
            lambda edit: "" if edit else f"There is a {group.kind} “{group.name}” already.",
        )

    def rename(self, group: Group, name: str) -> None:
        self._edit("renaming", lambda library: group.within(library).rename(group.name, name))

    def delete(self, group: Group) -> None:
        self._edit(
            f"deleting the {group.kind}",
            lambda library: group.within(library).delete(group.name),
            lambda _: f"Deleted “{group.name}”. Its pictures stay in the library.",
        )

    def add(self, group: Group, chosen: Chosen) -> None:
        def report(edit: Edit) -> str:
            if not edit:
                return f"Already in “{group.name}”."
            if group.kind == "tag":
                return f"Tagged {counted(edit.count, 'picture')} “{group.name}”."
            return f"Added {edit.count:,} to “{group.name}”."

        if group.kind == "collection":
            self.aim_at(group.name)
        self._edit(
            "tagging" if group.kind == "tag" else "adding to the collection",
            lambda library: group.within(library).add(group.name, _items(library, chosen)),
            report,
        )

    def remove(self, group: Group, selection: Selection) -> None:
        is_listed = selection.entries and self._search.view.scope == group.scope

        def remove(library: Library) -> Edit:
            # A card elsewhere may be a member as its product or as its picture.
            pictures = [] if is_listed else selection.keys(library)
            return group.within(library).remove(group.name, [*selection.items(library), *pictures])

        self._edit(
            f"removing from the {group.kind}",
            remove,
            lambda edit: f"Removed {edit.count:,} from “{group.name}”." if edit else "",
        )

    def rate(self, selection: Selection, stars: int) -> None:
        self._edit("rating", lambda library: library.ratings.set(selection.keys(library), stars))

    def set_note(self, name: str, members: Sequence[Member], note: str) -> None:
        self._edit("note", lambda library: library.collections.set_note(name, members, note))

    def move(self, name: str, members: Sequence[Member], before: Member | None) -> None:
        self._edit("move", lambda library: library.collections.move(name, members, before))

    def nudge(self, name: str, members: Sequence[Member], shown: set[Member], by: int) -> None:
        """Move past `by` of the others that are shown."""

        def nudge(library: Library) -> Edit:
            # From the stored order, since the screen may not show the last key press yet.
            order = [e.member for e in library.collections.entries(name) if e.member in shown]
            moved = set(members)
            others = [each for each in order if each not in moved]
            start = next((at for at, each in enumerate(order) if each in moved), 0)
            before = next(iter(others[max(0, start + by) :]), None)
            return library.collections.move(name, members, before)

        self._edit("move", nudge)

    def find_more(self, name: str) -> None:
        self.aim_at(name)
        self._lane.run(
            lambda library: library.collections.more_for(name), then=self._search.restart
        )

    def aim_at(self, name: str | None) -> None:
        self.target = name
        self.changed.emit()

    def _edit(
        self,
        name: str,
        job: Callable[[Library], Edit],
        report: Callable[[Edit], str] = lambda _: "",
    ) -> None:
        # The lane fills this in, so that an undo need not wait for the edit to be made.
        made: list[Edit] = []
        undo, redo = (partial(self._replay, made, name, back) for back in (True, False))
        step = Step(name, undo, redo)

        def make(library: Library) -> Edit:
            made.append(job(library))
            return made[0]

        def finish(edit: Edit) -> None:
            if not edit:
                self._undo.forget(lambda each: each is step)
            if text := report(edit):
                offers = [Offer("Undo", partial(self._undo.undo, step))] if edit else []
                self._messages.say(text, *offers)
            self._follow([edit])

        def fail(error: CirError) -> None:
            self._undo.forget(lambda each: each is step)
            self._messages.warn(error)
            self.refresh()

        self._undo.note(step)
        self._lane.run(make, then=finish, failed=fail)

    def _replay(self, made: list[Edit], name: str, backwards: bool) -> None:
        def replay(library: Library) -> list[Edit]:
            edits = [edit.reversed() if backwards else edit for edit in made]
            for edit in edits:
                library.edits.redo(edit)
            return edits

        # What changes may be out of sight.
        self._messages.say(f"{'Undone' if backwards else 'Redone'}: {name}.")
        self._lane.run(replay, then=self._follow)

    def _follow(self, edits: list[Edit]) -> None:
        for edit in edits:
            if isinstance(edit, GroupingEdit) and edit.old_name and edit.old_name != edit.new_name:
                self._follow_name(Group(edit.kind, edit.old_name), edit.new_name)
        self.follow_edit()

    def _follow_name(self, old: Group, name: str | None) -> None:
        self._search.set_view(self._search.view.renamed(old.scope, name))
        if old.kind == "collection" and self.target and _is_same(self.target, old.name):
            self.aim_at(name)

    def _take(self, groupings: dict[Kind, list[Grouping]]) -> None:
        if groupings != self.all:
            self.all = groupings
            self.changed.emit()


def _read(library: Library) -> dict[Kind, list[Grouping]]:
    return {"collection": library.collections.all(), "tag": library.tags.all()}


def _items(library: Library, chosen: Chosen) -> Sequence[Item]:
    return chosen.items(library) if isinstance(chosen, Selection) else chosen


def _is_same(name: str, other: str) -> bool:
    return name.strip().casefold() == other.casefold()
