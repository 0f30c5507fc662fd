"""Tags and collections. Both are a name and its members in order."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from sqlite_utils import Database

from desktop_cir.errors import CirError
from desktop_cir.library.content import PictureKey
from desktop_cir.library.database import writing

Kind = Literal["tag", "collection"]
MAX_NAME_LENGTH = 200
MAX_NOTE_LENGTH = 2000

PICTURES = """SELECT digest, page, position, coalesce(note, '')
    FROM members LEFT JOIN member_notes ON member_id = id WHERE grouping_id = ?"""
PRODUCTS = """SELECT catalogue, handle, position, note, coalesce(sku, '') FROM product_members
    LEFT JOIN chosen_variants USING (grouping_id, catalogue, handle) WHERE grouping_id = ?"""
IS_PICTURE, IS_PRODUCT = "digest = ? AND page = ?", "catalogue = ? AND handle = ?"


class ProductKey(NamedTuple):
    """Names a product however often its catalogue is imported."""

    catalogue: str
    handle: str


class Place(NamedTuple):
    position: int  # an edited file shares its position with what it held before
    note: str = ""
    sku: str = ""  # of the variant through which a product was added


Member = PictureKey | ProductKey
Places = Mapping[Member, Place | None]  # None for what is no member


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
        holders = f"SELECT grouping_id FROM {_rows_of(member)}"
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

    def _drop_if_empty(self, name: str) -> None:
        if not self.members(name):
            query = "DELETE FROM groupings WHERE kind = ? AND folded = ?"
            self._db.execute(query, [self._kind, folded(name)])

    def _members(self, name: str) -> "_Members":
        return _Members(self._db, self._row(name)[0])

    def _row(self, name: str) -> tuple[int, str]:
        if row := self._find(name):
            return row
        raise CirError(f"There is no {self._kind} {name!r}. Check the list of {self._kind}s.")

    def _find(self, name: str) -> tuple[int, str] | None:
        query = "SELECT id, name FROM groupings WHERE kind = ? AND folded = ?"
        row: tuple[int, str] | None = self._db.execute(query, [self._kind, folded(name)]).fetchone()
        return row


def _rows_of(member: Member) -> str:
    if isinstance(member, PictureKey):
        return f"members WHERE {IS_PICTURE}"
    return f"product_members WHERE {IS_PRODUCT}"


def inherited[T](
    old_pages: Mapping[PictureKey, T | None], new_pages: Iterable[PictureKey]
) -> dict[PictureKey, T]:
    """A page gets what the old page of its number had; an extra page, only if all had something."""
    by_number = {key.page: value for key, value in old_pages.items()}
    values = list(by_number.values())
    of_whole_file = values[-1] if values and None not in values else None
    found = ((key, by_number.get(key.page, of_whole_file)) for key in new_pages)
    return {key: value for key, value in found if value is not None}


class _Members:
    """The rows of one grouping. The caller holds the transaction."""

    def __init__(self, db: Database, grouping_id: int) -> None:
        self._db, self._id = db, grouping_id

    def all(self) -> dict[Member, Place]:
        pictures = self._db.execute(f"{PICTURES} ORDER BY position, page, id", [self._id])
        places: list[tuple[Member, Place]] = [
            *((PictureKey(*row[:2]), Place(*row[2:])) for row in pictures),
            *((ProductKey(*r[:2]), Place(*r[2:])) for r in self._db.execute(PRODUCTS, [self._id])),
        ]
        return dict(sorted(places, key=lambda each: each[1].position))

    def place_of(self, member: Member) -> Place | None:
        is_picture = isinstance(member, PictureKey)
        query = f"{PICTURES} AND {IS_PICTURE}" if is_picture else f"{PRODUCTS} AND {IS_PRODUCT}"
        row = self._db.execute(query, [self._id, *member]).fetchone()
        return Place(*row[2:]) if row else None

    def last_position(self) -> int:
        query = "SELECT coalesce(max(position), 0) FROM {} WHERE grouping_id = ?"
        return max(
            int(self._db.execute(query.format(table), [self._id]).fetchone()[0])
            for table in ("members", "product_members")
        )

    def put(self, places: Places) -> None:
        for member, place in places.items():
            if not place:
                query = f"DELETE FROM {_rows_of(member)} AND grouping_id = ?"
                self._db.execute(query, [*member, self._id])
            elif isinstance(member, PictureKey):
                self._put_picture(member, place)
            else:
                self._put_product(member, place)

    def _put_product(self, key: ProductKey, place: Place) -> None:
        row = [self._id, place.position, *key, place.note]
        self._db.execute("REPLACE INTO product_members VALUES (?, ?, ?, ?, ?)", row)
        row = [self._id, *key, place.sku]
        self._db.execute("REPLACE INTO chosen_variants VALUES (?, ?, ?, ?)", row)

    def _put_picture(self, key: PictureKey, place: Place) -> None:
        ((member_id,),) = self._db.execute(
            """INSERT INTO members (grouping_id, digest, page, position) VALUES (?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET position = excluded.position RETURNING id""",
            [self._id, *key, place.position],
        ).fetchall()
        if place.note:
            self._db.execute("REPLACE INTO member_notes VALUES (?, ?)", [member_id, place.note])
        else:
            self._db.execute("DELETE FROM member_notes WHERE member_id = ?", [member_id])
