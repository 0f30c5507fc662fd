"""Which pictures stand for which variants, and the names by which they were found."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from sqlite_utils import Database

from desktop_cir.library.records import PictureName
from desktop_cir.library.sql import LISTED, listed, select_ids

Names = Mapping[int, list[PictureName]]  # by product id


def names_in_use(names: Sequence[PictureName]) -> list[PictureName]:
    found = [name for name in names if name.pictures]
    return [name for name in found if not name.fallback] or found


class Links:
    def __init__(self, db: Database) -> None:
        self._db = db

    def names(self, product_ids: Iterable[int]) -> Names:
        rows = self._db.execute(
            f"""SELECT product_id, text, variant, fallback, needs_folder, stem, picture_id
            FROM picture_names WHERE product_id IN {LISTED} ORDER BY product_id, id""",
            [listed(product_ids)],
        )
        found = defaultdict(list)
        for (product, text, variant, fallback, needs_folder, stem), group in groupby(
            rows, lambda row: row[:-1]
        ):
            pictures = [row[-1] for row in group if row[-1]]
            found[product].append(
                PictureName(text, variant, bool(fallback), bool(needs_folder), stem, pictures)
            )
        return dict(found)

    def replace(self, names: Names) -> None:
        products = [listed(names)]
        variants = f"FROM variants WHERE product_id IN {LISTED}"
        self._db.execute(f"DELETE FROM picture_names WHERE product_id IN {LISTED}", products)
        self._db.execute(f"DELETE FROM links WHERE variant_id IN (SELECT id {variants})", products)
        self._db.conn.executemany(
            """INSERT INTO picture_names
            (product_id, text, variant, fallback, needs_folder, stem, picture_id)
            VALUES (?, ?, ?, ?, ?, ?, ?)""",
            (
                (product, name.text, name.variant, name.fallback, name.needs_folder, name.stem, one)
                for product, its_names in names.items()
                for name in its_names
                for one in name.pictures or (None,)
            ),
        )
        rows = self._db.execute(f"SELECT product_id, id {variants} ORDER BY 1, 2", products)
        self._db.conn.executemany(
            "INSERT INTO links VALUES (?, ?, ?, ?)",
            (
                link
                for product, group in groupby(rows.fetchall(), lambda row: row[0])
                for link in _links([variant for _, variant in group], names[product])
            ),
        )

    def follow_edits(self) -> None:
        """Give products the new content of their edited files. Call before the edits settle."""
        successors = dict(
            self._db.execute(
                """SELECT old.id, new.id FROM edits CROSS JOIN files USING (root_id, path)
                CROSS JOIN pictures AS old ON old.digest = old_digest
                CROSS JOIN pictures AS new ON new.digest = files.digest AND new.page = old.page
                WHERE new.id != old.id
                AND (SELECT count(*) FROM files WHERE digest = old_digest) < old_files"""
            )
        )
        source = f"picture_names WHERE picture_id IN {LISTED}"
        names = self.names(select_ids(self._db, "product_id", source, [listed(successors)]))
        for name in (name for its_names in names.values() for name in its_names):
            # The old content stays, for a copy that was not edited or an edit that is undone.
            newer = [successors[each] for each in name.pictures if each in successors]
            name.pictures = list(dict.fromkeys(newer + name.pictures))
        if names:
            self.replace(names)


def _links(variant_ids: list[int], names: list[PictureName]) -> Iterator[tuple[int, ...]]:
    """A variant has its own photos and those that are no other's; failing both, it has all."""
    positions: dict[int, int] = {}
    own: dict[int, set[int]] = {}
    for name in names_in_use(names):
        for picture in name.pictures:
            positions.setdefault(picture, len(positions))
        if name.variant is not None:
            own.setdefault(name.variant, set()).update(name.pictures)
    shared = set(positions).difference(*own.values())
    for number, variant_id in enumerate(variant_ids):
        its_own = own.get(number, set())
        for picture in its_own | shared or positions:
            yield variant_id, picture, positions[picture], picture in its_own
