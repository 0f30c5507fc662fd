import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_cir import CirError, sample
from desktop_cir.catalog.linking import link_new_files
from desktop_cir.library.links import Links
from tests.catalog.shops import fresh_shop
from tests.helpers import run, run_json, write_picture

WEEK_1 = "sku,title,kind,price,stock\nA1,Oak lamp,Lamps,10,1\nB2,Wool rug,Rugs,20,1\n"
WEEK_2 = "sku,title,kind,price,stock\nA1,Ash lamp,Lamps,12,0\nC3,Jute rug,Rugs,30,1\n"


@pytest.fixture
def stocked(shop):
    shop.add("A1.jpg", "B2.jpg", "C3.jpg")
    shop.load(WEEK_1)
    return shop


def test_importing_again_updates_and_discontinues(stocked):
    assert stocked.load(WEEK_1.replace("20", "25"), "export (1).csv").catalogue == "products"
    report = stocked.load(WEEK_2, "export (1).csv")
    assert (report.catalogue, report.is_update, report.discontinued) == ("products", True, 1)
    lamp, gone = stocked.product("A1.jpg"), stocked.store.products.find("products", "B2")
    assert (lamp.title, lamp.price, lamp.in_stock) == ("Ash lamp", 12, False)
    assert (gone.title, gone.discontinued, gone.in_stock) == ("Wool rug", True, False)
    assert stocked.store.products.count() == 2
    assert stocked.where("kind=Rugs") == ["B2.jpg", "C3.jpg"]
    assert stocked.where("kind=Rugs", "discontinued=no") == ["C3.jpg"]
    assert stocked.store.texts.matches("oak", 10) == {}
    stocked.load(WEEK_1, name="Products")
    assert stocked.where("discontinued=yes") == ["C3.jpg"]


def test_a_renamed_export_is_recognised_under_the_roles_that_were_chosen(shop):
    shop.add("A1.jpg", "B2.jpg")
    table = "sku,title,style,price\nA1,Lamp,S,10\nB2,Lamp,S,20\n"
    shop.load(table, roles={"handle": "style"})
    report = shop.load(table.replace("10", "15"), "export (1).csv")
    assert (report.catalogue, report.products, report.discontinued) == ("products", 1, 0)
    assert shop.product("A1.jpg").price == 15


def test_a_column_that_was_set_aside_does_not_stop_the_next_import(shop):
    shop.add("A1.jpg")
    table = "id,image\n1.23E+12,A1.jpg\n"
    shop.load(table, roles={"sku": ""})
    assert shop.load(table).is_update
    assert shop.load(table, "export (1).csv").is_update


def test_one_catalogues_roles_do_not_stop_anothers_table(shop):
    shop.add("A1.jpg", "B2.jpg")
    shop.load("sku,style\nA1,S\n", roles={"handle": "style"})
    assert shop.load("sku,style\nB2,1.23E+12\n", "other.csv").catalogue == "other"


@pytest.mark.parametrize(
    "table",
    ["sku,price\nA1,5\nB2,6\n", "sku,title,price\nA1,Oak lamp,5\n"],
    ids=["only prices", "a small part"],
)
def test_the_same_products_become_a_second_catalogue_only_by_name(stocked, table):
    stocked.load(WEEK_1 + "C3,Jute rug,Rugs,30,1\n")
    with pytest.raises(CirError, match=r"catalogue 'products'.*--name"):
        stocked.load(table, "changes.csv")
    assert stocked.where("price<8") == []
    assert stocked.load(table, "changes.csv", name="Trade").catalogue == "Trade"
    assert stocked.load(table, "changes.csv").is_update


def test_a_picture_that_has_gone_is_unmatched_next_time(stocked):
    stocked.forget("B2.jpg")
    assert [row.handle for row in stocked.load(WEEK_1).unmatched] == ["B2"]


def test_catalogues_coexist_and_are_removed_singly(stocked):
    report = stocked.load("sku,title,kind\nC3,Jute rug,Rugs\n", "other/products.csv")
    assert (report.catalogue, report.is_update) == ("products 2", False)
    assert stocked.where("kind=rugs") == ["B2.jpg", "C3.jpg"]
    stocked.catalog.remove("PRODUCTS")
    assert [(each.name, each.products) for each in stocked.catalog.all()] == [("products 2", 1)]
    assert stocked.paths(stocked.store.texts.matches("rug", 10)) == ["C3.jpg"]
    with pytest.raises(CirError, match="no catalogue"):
        stocked.catalog.remove("products")


def test_a_preview_writes_nothing_and_tells_what_would_happen(stocked):
    before, file = stocked.store.version(), stocked.write(WEEK_2)
    preview = stocked.catalog.preview(file)
    assert stocked.store.version() == before
    assert preview.first_rows[1]["title"] == "Jute rug"
    assert vars(stocked.catalog.import_file(file)).items() <= vars(preview).items()


def test_a_preview_with_no_picture_column_still_lists_the_columns(shop):
    preview = shop.catalog.preview(shop.write("colour,shape\nred,round\n"))
    assert (preview.columns, preview.roles, preview.unmatched) == (["colour", "shape"], {}, [])


def test_a_failure_while_writing_changes_nothing(stocked, monkeypatch):
    def fail(*_):
        raise KeyboardInterrupt

    before = stocked.dump()
    monkeypatch.setattr(Links, "replace", fail)
    with pytest.raises(KeyboardInterrupt):
        stocked.load(WEEK_2)
    assert stocked.dump() == before


def test_links_follow_renames_edits_and_late_arrivals(library, photos, tmp_path):
    def views(handle):
        product = library._store.products.find("products", handle)
        return [picture.path.name for picture in library.catalog.views(product)]

    table = tmp_path / "products.csv"
    table.write_text("sku,image\nA,0.png\nB,1.png\nC,2.png\nD,late.png\n")
    assert [row.handle for row in library.catalog.import_file(table).unmatched] == ["D"]
    (photos / "0.png").rename(photos / "trip" / "renamed.png")
    shutil.move(photos / "1.png", photos / "spare")
    shutil.move(photos / "2.png", photos / "1.png")
    shutil.move(photos / "spare", photos / "2.png")
    write_picture(photos / "late.png", 20)
    library.index()
    assert list(map(views, "ABCD")) == [["renamed.png"], ["2.png"], ["1.png"], ["late.png"]]
    write_picture(photos / "trip" / "renamed.png", 21, (80, 80))
    library.index()
    library.purge()
    assert library.catalog.import_file(table).unmatched == []
    assert list(map(views, "ABC")) == [["renamed.png"], ["1.png"], ["2.png"]]
    assert library.index() == 0


FILES = ("A1.jpg", "A1_2.jpg", "B-2.jpg", "B.jpg", "007.jpg", "c_925x.jpg", "c.jpg")


@settings(max_examples=30)
@given(st.permutations(FILES), st.integers(0, len(FILES)))
def test_indexing_may_come_before_or_after_the_import(tmp_path_factory, files, split):
    shop = fresh_shop(tmp_path_factory)
    shop.add("other.jpg", *files[:split])
    shop.load("handle,image\na,A1\nb,B\nb2,B-2\nc,https://cdn.example/c.jpg\nd,7\n")
    for file in files[split:]:
        shop.add(file)
        link_new_files(shop.store)
    assert [shop.views(handle) for handle in ("a", "b", "b2", "c", "d")] == [
        ["A1.jpg", "A1_2.jpg"],
        ["B.jpg"],
        ["B-2.jpg"],
        ["c.jpg"],
        ["007.jpg"],
    ]
    shop.store.close()


def test_the_samples_catalogue(shop):
    chosen = sample.products()[:3]
    sample.write_sample(shop.folder, chosen)
    shop.add(*(product.image for product in chosen))
    assert shop.catalog.import_file(shop.folder / "catalogue.csv").unmatched == []
    product = shop.product(chosen[1].image)
    assert (product.sku, product.price) == (chosen[1].sku, pytest.approx(chosen[1].price))


def test_commands(shop):
    shop.add("A1.jpg")
    where = ("--library", shop.store.folder)
    reply = run_json("catalog", "import", shop.write(WEEK_1), "--role", "title", "kind", *where)
    assert (reply["products"], reply["roles"]["title"], reply["ambiguous"]) == (2, "kind", [])
    assert reply["unmatched"] == [{"line": 3, "handle": "B2", "name": "B2"}]
    assert "Line 3: C3" in run("catalog", "import", shop.write(WEEK_2), "--preview", *where).stdout
    assert run_json("status", *where)["products"] == 2
    assert "10 to 10" in run("fields", *where).stdout  # The one at 20 has no picture.
    assert run("catalog", "list", *where).stdout.startswith("products: 2 products, 0 disc")
    assert run_json("catalog", "remove", "products", *where) == {"catalogues": []}
