"""The parts that columns play, and the headers by which they are known."""

import re
from collections.abc import Iterable, Mapping
from typing import Literal

Role = Literal[
    "picture", "handle", "sku", "title", "description", "tags", "price", "sale_price", "stock",
    "barcode",
]  # fmt: skip
Roles = dict[Role, str]  # the column that plays each

# Compared without case, spaces or punctuation. Earlier ones win. No cost price is ever a price.
HEADERS: dict[Role, str] = {
    "picture": "imagesrc productimageurl images image imageurl imagelink imagepath imagefile "
    "picture pictures photo photos file filename path bild",
    "handle": "handle urlhandle parentsku itemgroupid",
    "sku": "variantsku sku articleid articlenumber articleno itemnumber itemno itemcode itemid "
    "artikelnummer productid productcode code reference ref id",
    "title": "title name productname prodname producttitle itemname product bezeichnung titel nom",
    "description": "bodyhtml description detaildesc productdescription longdescription desc "
    "shortdescription beschreibung",
    "tags": "tags keywords",
    "price": "variantprice price regularprice sellingprice retailprice unitprice listprice rrp "
    "preis prix precio prezzo",
    "sale_price": "saleprice",
    "stock": "variantinventoryqty inventoryquantity instock stock stockquantity stockstatus "
    "stocklevel quantity qty inventory onhand availability available bestand lagerbestand",
    "barcode": "variantbarcode barcode ean gtin upc gtinupceanorisbn",
}
KNOWN = frozenset(" ".join(HEADERS.values()).split())

_UNIT = re.compile(r"\s*[(\[].*|[\s_](eur|usd|gbp|chf)$", re.IGNORECASE)


def squeezed(header: str) -> str:
    return re.sub(r"[\W_]+", "", header.casefold())


def guess(columns: Iterable[str]) -> Roles:
    by_key: dict[str, str] = {}
    for form in (str, lambda header: _UNIT.sub("", header)):  # "Price (EUR)" is a price too.
        for column in columns:
            by_key.setdefault(squeezed(form(column)), column)
    return {role: found for role in HEADERS if (found := first_of(by_key, HEADERS[role]))}


def first_of(by_key: Mapping[str, str], keys: str) -> str:
    """The first of these columns that a table has, or ""."""
    return next((by_key[key] for key in keys.split() if key in by_key), "")
