"""A library that is filled without decoding or encoding, and tables to import into it."""

import csv
import hashlib
import os

from desktop_cir.catalogues import Catalog
from desktop_cir.library.content import Facts, PictureKey
from desktop_cir.library.files import Stamp
from desktop_cir.library.store import Store
from desktop_cir.media import Metadata
from desktop_cir.media.palette import lab_of


class Shop:
    def __init__(self, folder):
        self.folder = folder.resolve()
        self.store = Store(folder / "library")
        self.store.files.add_roots([folder])
        self.catalog = Catalog(self.store)

    def add(self, *paths, content=None, width=100, size=1000, colours=(), pages=1, **metadata):
        """Record files, each with content of its own unless it is given. Returns the last's key."""
        (root,) = self.store.files.roots()
        for path in paths:
            digest = hashlib.sha256(os.fsencode(content or path)).hexdigest()
            for page in () if self.store.pictures.ids_of(digest) else range(pages):
                facts = Facts(width, 100, "jpeg", False, False, pages)
                picture_id = self.store.pictures.add(PictureKey(digest, page), facts, b"")
                with self.store.writing():
                    self.store.details.add(picture_id, Metadata(**metadata), map(lab_of, colours))
            self.store.files.record(root, os.fsencode(path), Stamp(size, 0), digest=digest)
        return PictureKey(digest)

    def tag(self, name, *members):
        self.store.tags.add(name, dict.fromkeys(members, ""))

    def forget(self, path):
        self.store.files.forget(self.store.files.roots()[0], [path.encode()])

    def write(self, table, file="products.csv"):
        """The table is text, or a list of rows."""
        path = self.folder / file
        path.parent.mkdir(exist_ok=True)
        with path.open("w", encoding="utf-8", newline="") as stream:
            if isinstance(table, str):
                stream.write(table)
            else:
                csv.writer(stream).writerows(table)
        return path

    def load(self, table, file="products.csv", **options):
        return self.catalog.import_file(self.write(table, file), **options)

    def paths(self, ids, where=()):
        pictures = self.store.pictures.get(ids, where)
        return [picture.path.relative_to(self.folder).as_posix() for picture in pictures]

    def where(self, *conditions):
        return self.paths(self.store.pictures.matching(conditions), conditions)

    def views(self, handle, catalogue="products"):
        return self.paths(self.store.products.picture_ids(catalogue, handle))

    def product(self, path, *where):
        (picture_id,) = self.store.pictures.ids_of(self.store.files.digest_at(self.folder / path))
        return self.catalog.of([picture_id], where).get(picture_id)

    def dump(self):
        return list(self.store.db.conn.iterdump())


def fresh_shop(tmp_path_factory):
    """For properties, whose examples must not share a library."""
    return Shop(tmp_path_factory.mktemp("shop"))
