"""The members of tags and collections: pictures and products, each in its place."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlite_utils import Database

from desktop_cir.library.content import PictureKey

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


def rows_of(member: Member) -> str:
    if isinstance(member, PictureKey):
        return f"members WHERE {IS_PICTURE}"
    return f"product_members WHERE {IS_PRODUCT}"


class MemberRows:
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
                query = f"DELETE FROM {rows_of(member)} AND grouping_id = ?"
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
