"""Tags and collections. Both are a name and its members in order."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sqlite_utils import Database

from desktop_cir.errors import CirError
from desktop_cir.library.content import PictureKey, inherited
from desktop_cir.library.database import writing
from desktop_cir.library.members import Member, MemberRows, Place, Places, rows_of

Kind = Literal["tag", "collection"]
MAX_NAME_LENGTH = 200
MAX_NOTE_LENGTH = 2000


@dataclass(frozen=True)
class Grouping:
    name: str
    pictures: int  # searchable; members whose files have all gone are not counted
    products: int = 0


@dataclass(frozen=True)
class GroupingEdit:
    """Only what changed, so that undoing it leaves later edits alone."""

    kind: Kind
    old_name: str | None  # None if the edit made the grouping
    new_name: str | None  # None if it deleted the grouping
    before: Places
    after: Places

    @property
    def count(self) -> int:
        return len(self.after)

    def __bool__(self) -> bool:
        return bool(self.count) or self.old_name != self.new_name

    def reversed(self) -> "GroupingEdit":
        return GroupingEdit(self.kind, self.new_name, self.old_name, self.after, self.before)


def folded(name: str) -> str:
    """Names that differ only in case or in Unicode form are one name."""
    if not 0 < len(name.strip()) <= MAX_NAME_LENGTH or any(map(_is_not_text, name)):
        raise CirError(f"A name is 1 to {MAX_NAME_LENGTH} characters on one line. Choose another.")
    return unicodedata.normalize("NFC", name.strip().casefold())


def _is_not_text(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Cs")


class Groupings:
    """Those of one kind."""

    def __init__(self, db: Database, kind: Kind) -> None:
        self._db, self._kind = db, kind

    def all(self) -> list[Grouping]:
        rows = self._db.execute(
            """SELECT name,
                (SELECT count(*) FROM members JOIN pictures USING (digest, page)
                    WHERE grouping_id = groupings.id AND NOT hidden),
                (SELECT count(*) FROM product_members WHERE grouping_id = groupings.id)
            FROM groupings WHERE kind = ? ORDER BY folded""",
            [self._kind],
        )
        return [Grouping(*row) for row in rows]

    def spelled(self, name: str) -> str:
        """The name as it is stored."""
        return self._row(name)[1]

    def members(self, name: str) -> dict[Member, Place]:
        """In order, with those that no file holds now."""
        return self._members(name).all()

    def names_of(self, member: Member) -> list[str]:
        holders = f"SELECT grouping_id FROM {rows_of(member)}"
        query = f"SELECT name FROM groupings WHERE id IN ({holders}) AND kind = ? ORDER BY folded"
        return [name for (name,) in self._db.execute(query, [*member, self._kind])]

    def add(self, name: str, skus: Mapping[Member, str]) -> GroupingEdit:
        """Create the name if need be. New members go last, and pictures have blank SKUs."""
        with writing(self._db):
            is_new = self._create(name)
            table = self._members(name)
            new = [member for member in skus if not table.place_of(member)]
            numbered = enumerate(new, table.last_position() + 1)
            edit = self._change(name, {each: Place(at, sku=skus[each]) for at, each in numbered})
            return replace(edit, old_name=None) if is_new else edit

    def remove(self, name: str, members: Iterable[Member]) -> GroupingEdit:
        with writing(self._db):
            return self._change(name, dict.fromkeys(members))

    def move(self, name: str, members: Iterable[Member], before: Member | None) -> GroupingEdit:
        with writing(self._db):
            places, moved = self.members(name), dict.fromkeys(members)
            self._require(name, [*moved, *filter(None, [before])])
            order = list(places)
            cut = order.index(before) if before else len(order)
            head, tail = (
                [each for each in part if each not in moved] for part in (order[:cut], order[cut:])
            )
            if (new_order := [*head, *moved, *tail]) == order:
                return self._change(name, {})
            numbered = enumerate(new_order, 1)
            return self._change(
                name, {key: places[key]._replace(position=n) for n, key in numbered}
            )

    def set_note(self, name: str, members: Iterable[Member], note: str) -> GroupingEdit:
        note = "\n".join(note.strip().splitlines())
        if len(note) > MAX_NOTE_LENGTH or any(_is_not_text(c) for c in note if c not in "\n\t"):
            raise CirError(f"A note is plain text of up to {MAX_NOTE_LENGTH:,} characters.")
        with writing(self._db):
            places = self._require(name, members).items()
            return self._change(name, {each: place._replace(note=note) for each, place in places})

    def rename(self, name: str, new_name: str) -> GroupingEdit:
        with writing(self._db):
            edit = GroupingEdit(self._kind, self.spelled(name), new_name.strip(), {}, {})
            self.apply(edit)
            return edit

    def delete(self, name: str) -> GroupingEdit:
        with writing(self._db):
            edit = replace(self._change(name, dict.fromkeys(self.members(name))), new_name=None)
            self._drop_if_empty(name)
            return edit

    def apply(self, edit: GroupingEdit) -> None:
        """Make an edit again. A grouping that has gained other members since is not deleted."""
        name = edit.old_name or edit.new_name
        assert name
        with writing(self._db):
            if not edit.old_name:
                self._create(name)
            self._members(name).put(edit.after)
            if not edit.new_name:
                self._drop_if_empty(name)
            elif edit.new_name != name:
                self._set_name(name, edit.new_name)

    def merge(self, name: str, places: Mapping[Member, Place]) -> int:
        """Add the members and notes that are missing, and return how many members were."""
        with writing(self._db):
            added = self.add(name, {member: place.sku for member, place in places.items()}).count
            table = self._members(name)
            for member, theirs in places.items():
                if theirs.note and (ours := table.place_of(member)) and not ours.note:
                    table.put({member: ours._replace(note=theirs.note)})
            return added

    def pass_on(self, old_pages: Sequence[PictureKey], new_pages: Sequence[PictureKey]) -> None:
        """Give the pages of an edited file the places and notes that they had."""
        for name in {name for key in old_pages for name in self.names_of(key)}:
            table = self._members(name)
            places = inherited({key: table.place_of(key) for key in old_pages}, new_pages)
            table.put({key: place for key, place in places.items() if not table.place_of(key)})

    def _change(self, name: str, wanted: Places) -> GroupingEdit:
        name, table = self.spelled(name), self._members(name)
        before = {each: was for each in wanted if (was := table.place_of(each)) != wanted[each]}
        after = {each: wanted[each] for each in before}
        table.put(after)
        return GroupingEdit(self._kind, name, name, before, after)

    def _require(self, name: str, members: Iterable[Member]) -> dict[Member, Place]:
        table, places = self._members(name), {}
        for member in members:
            if not (place := table.place_of(member)):
                raise CirError(f"That is not in the {self._kind} {name!r}. Add it first.")
            places[member] = place
        return places

    def _create(self, name: str) -> bool:
        query = "INSERT OR IGNORE INTO groupings (kind, name, folded) VALUES (?, ?, ?)"
        return self._db.execute(query, [self._kind, name.strip(), folded(name)]).rowcount > 0

    def _set_name(self, name: str, new_name: str) -> None:
        if folded(new_name) != folded(name) and self._find(new_name):
            raise CirError(f"There is a {self._kind} {new_name!r} already. Choose another name.")
        self._db.execute(
            "UPDATE groupings SET name = ?, folded = ? WHERE kind = ? AND folded = ?",
            [new_name, folded(new_name), self._kind, folded(name)],
        )
        if self._kind == "tag":  # What it was rejected for stays so.
            query = "UPDATE OR IGNORE rejected_tags SET folded = ? WHERE folded = ?"
            self._db.execute(query, [folded(new_name), folded(name)])

    def _drop_if_empty(self, name: str) -> None:
        if not self.members(name):
            query = "DELETE FROM groupings WHERE kind = ? AND folded = ?"
            self._db.execute(query, [self._kind, folded(name)])

    def _members(self, name: str) -> MemberRows:
        return MemberRows(self._db, self._row(name)[0])

    def _row(self, name: str) -> tuple[int, str]:
        if row := self._find(name):
            return row
        raise CirError(f"There is no {self._kind} {name!r}. Check the list of {self._kind}s.")

    def _find(self, name: str) -> tuple[int, str] | None:
        query = "SELECT id, name FROM groupings WHERE kind = ? AND folded = ?"
        row: tuple[int, str] | None = self._db.execute(query, [self._kind, folded(name)]).fetchone()
        return row
