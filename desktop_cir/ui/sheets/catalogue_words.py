"""What the catalogue dialog says."""

from pathlib import Path

from desktop_cir.catalog.reports import Preview, Report
from desktop_cir.library.catalogues import Catalogue
from desktop_cir.ui.sheets.rows import Row
from desktop_cir.ui.widgets.text import counted, short_path

LAYOUTS = {"shopify": "Shopify export", "woocommerce": "WooCommerce export", "table": "Plain table"}
INVITATION = (
    "Import a Shopify or WooCommerce export, or any table that names your pictures. "
    "Then you can search by SKU, and filter by price, stock or any other column."
)
FORMATS = "CSV, TSV, XLSX or JSON Lines. Nothing is downloaded."


def catalogue_row(catalogue: Catalogue) -> Row:
    note = counted(catalogue.products, "product")
    if catalogue.discontinued:
        note += f" · {catalogue.discontinued:,} discontinued"
    hint = f"{LAYOUTS[catalogue.layout]} · {short_path(catalogue.source)}"
    return Row(catalogue.name, catalogue.name, hint, note, icon="storefront")


def summary(report: Report, file: Path) -> str:
    is_done = not isinstance(report, Preview)
    parts = [f"From {file.name}" if is_done else LAYOUTS[report.layout]]
    if report.variants != report.products:
        parts.append(counted(report.variants, "variant"))
    if isinstance(report, Preview):
        parts.append(counted(len(report.columns), "column"))
    if is_done and report.discontinued:
        parts.append(f"{counted(report.discontinued, 'product')} marked discontinued")
    return " · ".join(parts)


def doubt(preview: Preview) -> str:
    """Why importing would not do what the user hopes, if so."""
    if not preview.products and "picture" not in preview.roles:
        return "No column names the library's pictures. Choose one, or add their folder first."
    if not preview.products:
        return "No row has a handle, a SKU or a picture."
    if not preview.matched:
        return (
            "None of its pictures is in the library. Check the Picture column, or add their folder."
        )
    return ""
