"""Importing a table: everything is read and checked first, and then written in one transaction."""

from collections import defaultdict
from pathlib import Path

from desktop_cir.catalog.cells import CellReader
from desktop_cir.catalog.facets import facets_of
from desktop_cir.catalog.layouts import LAYOUTS, PLAIN
from desktop_cir.catalog.linking import link_new_files
from desktop_cir.catalog.mapping import choose_roles
from desktop_cir.catalog.matching import Matcher
from desktop_cir.catalog.naming import name_for, refuse_repeats
from desktop_cir.catalog.numbers import Numbers
from desktop_cir.catalog.picture_names import take_apart
from desktop_cir.catalog.reports import Ambiguous, Choices, Preview, Report, Unmatched
from desktop_cir.catalog.tables import read_table
from desktop_cir.errors import CirError
from desktop_cir.library import catalogue_writing
from desktop_cir.library.links import names_in_use
from desktop_cir.library.records import PictureName, ProductRecord
from desktop_cir.library.store import Store
from desktop_cir.progress import Listener, Progress, throttled

PREVIEW_ROWS = 10


class Import:
    """Creating one reads the table and finds its pictures, and changes nothing."""

    def __init__(
        self, store: Store, file: Path, name: str | None, choices: Choices, listener: Listener
    ) -> None:
        self._store, self._choices, self._listener = store, choices, listener
        listener(Progress("scan", "Reading the table"))
        self._linked_to = store.files.newest_location()
        self._table = read_table(file, choices.encoding)
        self._layout = next(layout for layout in LAYOUTS if layout.recognises(self._table))
        self._chosen_roles: dict[str, str] | None = None
        self._name = name_for(store, file, name, self._read_as)
        self._read_as(self._name)
        variants = [variant for product in self._products for variant in product.variants]
        self._facets = facets_of(variants, self._reader)
        self._unmatched: list[Unmatched] = []
        self._ambiguous: list[Ambiguous] = []
        self._match()
        if name is None and not store.catalogues.handles(self._name):
            refuse_repeats(store, file, self._products)

    def preview(self) -> Preview:
        columns, rows = self._table.columns, self._table.rows[:PREVIEW_ROWS]
        first_rows = [{column: row.get(column) for column in columns} for row in rows]
        return Preview(**vars(self._report()), columns=columns, first_rows=first_rows)

    def commit(self) -> Report:
        store, table = self._store, self._table
        if self._layout is PLAIN and "picture" not in self._reader.roles:
            raise CirError(
                f"No column of {table.file.name} names the library's pictures. Index their folder "
                f"first, or give --match-column one of {', '.join(table.columns)}."
            )
        if not self._products:
            raise CirError(f"No row of {table.file.name} has a handle, SKU or picture. Add one.")
        self._listener(Progress("organise", "Saving the catalogue"))
        with store.writing():
            report = self._report()
            catalogue_id = store.catalogues.save(
                self._name,
                source=table.file,
                layout=self._layout.name,
                columns=table.columns,
                choices={
                    "roles": {role: report.roles.get(role, "") for role in self._chosen_roles or ()}
                },
                linked_to=self._linked_to,
            )
            catalogue_writing.write(store.db, catalogue_id, self._products, self._facets)
            link_new_files(store)  # An indexer may have added some meanwhile.
        return report

    def _read_as(self, catalogue: str) -> list[ProductRecord]:
        """With the roles that the user chose for that catalogue, now or before."""
        table = self._table
        earlier = self._store.catalogues.choices(catalogue).get("roles", {})
        usable = {role: name for role, name in earlier.items() if name in ("", *table.columns)}
        if (chosen := usable | dict(self._choices.roles)) != self._chosen_roles:
            roles = choose_roles(table, self._layout, chosen, Matcher(self._store, table.file))
            prices = [column for role, column in roles.items() if role in ("price", "sale_price")]
            reader = CellReader(table, roles, Numbers(table, self._choices.decimal, prices))
            is_readable = self._layout is not PLAIN or "picture" in roles
            self._products = list(self._layout.products(reader)) if is_readable else []
            self._reader, self._chosen_roles = reader, chosen
        return self._products

    def _match(self) -> None:
        stems = _describe([name for product in self._products for name in product.names])
        matcher = Matcher(self._store, self._table.file, stems)
        earlier = self._store.catalogues.found_pictures(self._name)
        report = throttled(self._listener)
        for done, product in enumerate(self._products):
            report(Progress("scan", "Finding pictures", done, len(self._products)))
            rivals = {}
            # A fallback is tried only if the names before it find nothing.
            for name in product.names:
                if name.fallback and any(not each.fallback for each in names_in_use(product.names)):
                    break
                found, rivals[name.text] = matcher.find(name)
                # A file that has been renamed since the last import is still the same picture.
                name.pictures = found or earlier.get((product.handle, name.text), [])
            self._note_missing(product, rivals)
        if not self._products:
            return
        used = {id(cells) for product in self._products for cells in product.rows}
        nameless = (row for row in self._table.rows if id(row.cells) not in used)
        self._unmatched += [Unmatched(row.line, "", "") for row in nameless]

    def _note_missing(self, product: ProductRecord, rivals: dict[str, list[Path]]) -> None:
        in_use = names_in_use(product.names)
        if in_use and in_use[0].fallback:
            return
        missing = {
            name.text: name.line
            for name in reversed(product.names)
            if not name.pictures and (not name.fallback or rivals.get(name.text))
        }
        if not in_use and not missing:
            self._unmatched.append(Unmatched(product.variants[0].line, product.handle, ""))
        for text, line in reversed(missing.items()):
            if rivals[text]:
                self._ambiguous.append(Ambiguous(line, product.handle, text, rivals[text]))
            else:
                self._unmatched.append(Unmatched(line, product.handle, text))

    def _report(self) -> Report:
        known = self._store.catalogues.handles(self._name)
        return Report(
            catalogue=self._name,
            is_update=bool(known),
            layout=self._layout.name,
            roles={str(role): column for role, column in self._reader.roles.items()},
            products=len(self._products),
            variants=sum(len(product.variants) for product in self._products),
            matched=sum(any(name.pictures for name in each.names) for each in self._products),
            discontinued=len(known.difference(product.handle for product in self._products)),
            unmatched=sorted(self._unmatched, key=lambda row: row.line),
            ambiguous=sorted(self._ambiguous, key=lambda row: row.line),
            notes=list(self._reader.notes),
        )


def _describe(names: list[PictureName]) -> set[str]:
    """Fill in what follows from all of a table's names together, and return their stems."""
    parts = [take_apart(name.text) for name in names]
    folders: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for wanted in parts:
        if wanted.folders:
            folders[wanted.name].add(tuple(wanted.folders[-1:]))
    for name, wanted in zip(names, parts, strict=True):
        name.stem = wanted.bare_stem
        name.needs_folder = bool(wanted.folders) and len(folders[wanted.name]) > 1
    return {name.stem for name in names}
