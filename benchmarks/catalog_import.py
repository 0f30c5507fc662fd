"""Time a catalogue's import, and filters, in a library that is filled without any picture files.

python benchmarks/catalog_import.py [--rows 100000] [--layout table|shopify]
"""

import argparse
import csv
import hashlib
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from desktop_cir.catalogues import Catalog
from desktop_cir.library.content import Facts, PictureKey
from desktop_cir.library.files import Stamp
from desktop_cir.library.store import Store
from desktop_cir.media import Metadata
from desktop_cir.media.palette import lab_of

KINDS = ("Boots", "Sandals", "Bags", "Dresses", "Coats", "Hats", "Belts", "Scarves")
COLOURS = ("Black", "White", "Red", "Navy", "Green", "Tan")
WORDS = [f"word{number}" for number in range(5000)]
SIZES = ("37", "38", "39", "40")
FURTHER_COLUMNS = 10


def fill(store: Store, folder: Path, pictures: int) -> None:
    chance = random.Random(0)
    store.files.add_roots([folder])
    (root,) = store.files.roots()
    with store.writing():
        for number in range(pictures):
            digest = hashlib.sha256(str(number).encode()).hexdigest()
            facts = Facts(chance.randint(500, 4000), 2000, "jpeg", False, False, 1)
            picture_id = store.pictures.add(PictureKey(digest), facts, b"")
            path = f"{KINDS[number % len(KINDS)]}/{number:07}.jpg".encode()
            store.files.record(root, path, Stamp(chance.randint(1, 10**7), 0), digest=digest)
            taken = datetime(2018, 1, 1) + timedelta(days=chance.uniform(0, 3000))
            metadata = Metadata(taken, chance.randint(0, 5), tuple(chance.sample(WORDS[:30], 2)))
            colours = [lab_of(f"#{chance.getrandbits(24):06x}") for _ in range(3)]
            store.details.add(picture_id, metadata, colours)


def rows_of(layout: str, count: int) -> Iterator[dict[str, object]]:
    chance = random.Random(0)
    for number in range(count):
        kind, colour = KINDS[number % len(KINDS)], chance.choice(COLOURS)
        product: dict[str, object] = {
            "Title": f"{colour} {kind} {chance.choice(WORDS)}",
            "Description": f"<p>{' '.join(chance.choices(WORDS, k=30))}</p>",
            "Type": kind,
            "Tags": ", ".join(chance.sample(WORDS[:100], 3)),
            **{f"Column {n}": chance.choice(WORDS[:20]) for n in range(FURTHER_COLUMNS)},
        }
        row = {"SKU": f"{number:07}", "Price": f"{chance.uniform(5, 300):.2f}"}
        stock, size = chance.randint(0, 5), number % len(SIZES)
        if layout == "table":
            yield {**product, **row, "Stock": stock, "Size": SIZES[size]}
        else:
            yield {
                "URL handle": f"product-{number // len(SIZES)}",
                **({} if size else {**product, "Option1 name": "Size"}),
                **row,
                "Option1 value": SIZES[size],
                "Inventory quantity": stock,
                "Product image URL": f"https://shop.example/files/{number:07}_925x.jpg?v=1",
            }


def write_table(file: Path, layout: str, count: int) -> None:
    with file.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.DictWriter(stream, list(next(rows_of(layout, 1))))
        writer.writeheader()
        writer.writerows(rows_of(layout, count))


def report(label: str, work: Callable[[], object], repeats: int = 7) -> None:
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    print(f"{statistics.median(seconds) * 1000:9,.1f} ms  {label}", flush=True)


def measure(store: Store, folder: Path, table: Path) -> None:
    for label in ("import", "import again"):
        report(label, partial(Catalog(store).import_file, table), repeats=1)
    retail = ["in stock=yes", "price<120", "product.size=38"]
    for where in (
        ["width>=2000"],
        [f"folder={folder}"],
        [f"folder={folder / 'Boots'}", "size>1000000"],
        ["offline=no"],
        ["taken>=2023"],
        ["rating>=3"],
        ["taken>=2023", "taken<=2024", "rating>=3", "orientation=portrait"],
        ["keyword=word7"],
        ["colour=#7A1F2B"],
        ["price<120"],
        ["Type=Boots"],
        ["Type!=Boots"],
        ["sku=0000042"],
        retail,
    ):
        label = f"{' and '.join(where)}: {len(store.pictures.matching(where)):,} pictures"
        report(label.replace(str(folder), "ROOT"), partial(store.pictures.matching, where))
    everything = store.pictures.matching().tolist()
    report("the products of 50 pictures", partial(store.products.of, everything[:50], retail))
    report("a SKU", partial(store.texts.exact, "0000042"))
    for words in ("word1234", "red boots", "word7"):
        report(f"the words {words!r}", partial(store.texts.matches, words, 500))
    for sort in ("date", "name", "price"):
        report(f"all by {sort}", partial(store.pictures.sorted_by, everything, sort), repeats=3)
    report("the list of fields", store.fields, repeats=3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000, help="and as many pictures")
    parser.add_argument("--layout", choices=("table", "shopify"), default="table")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        store = Store(folder / "library")
        fill(store, folder, options.rows)
        write_table(folder / "products.csv", options.layout, options.rows)
        measure(store, folder, folder / "products.csv")
        store.close()


if __name__ == "__main__":
    main()
