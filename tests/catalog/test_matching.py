import unicodedata

import pytest

from desktop_cir import CirError


@pytest.mark.parametrize(
    ("name", "files", "views"),
    [
        ("a.jpg", ["a.jpg", "a.png", "a_2.jpg"], ["a.jpg"]),
        ("A.JPEG", ["x/a.webp"], ["x/a.webp"]),
        ("C:\\Old\\y\\a.jpg", ["x/a.jpg", "y/a.jpg"], ["y/a.jpg"]),
        ("https://cdn.example/a_1024x1024@2x.jpg?v=3", ["a.jpg"], ["a.jpg"]),
        ("https://cdn.example/a_925x@2x.jpg", ["a@2x.jpg"], ["a@2x.jpg"]),
        ("https://cdn.example/a.jpg", ["a_925x.jpg", "ab.jpg"], ["a_925x.jpg"]),
        ("https://cdn.example/a_925x.jpg", ["a.jpg", "a_925x.jpg"], ["a_925x.jpg"]),
        ("é.jpg", [unicodedata.normalize("NFD", "é.jpg")], [unicodedata.normalize("NFD", "é.jpg")]),
        ("K1", ["k1_10.jpg", "k1_2.jpg", "K1.jpg", "k12.jpg"], ["K1.jpg", "k1_2.jpg", "k1_10.jpg"]),
        ("K1", ["k1-back.jpg", "k1-front.jpg", "k1-red.jpg"], ["k1-front.jpg", "k1-back.jpg"]),
        ("1.5", ["1.5.jpg", "1.jpg"], ["1.5.jpg"]),
        ("42", ["00042.jpg", "420.jpg"], ["00042.jpg"]),
        ("042", ["42.jpg"], []),
        ("AB/12", ["12.jpg"], []),
    ],
)
def test_names(shop, name, files, views):
    shop.add(*files)
    shop.load([["handle", "picture"], ["it", name]])
    assert shop.views("it") == views


@pytest.mark.parametrize("where", [[], ["price>5"], ["price<5"]])
def test_owners_group_pictures_as_their_products_do(shop, where):
    shop.add("a.jpg", "b.jpg", "shared.jpg", "loose.jpg")
    rows = [["A", "a.jpg, shared.jpg", "1"], ["B", "b.jpg, shared.jpg", "9"]]
    shop.load([["handle", "picture", "price"], *rows])
    ids, products = shop.store.pictures.matching(), shop.store.products
    shown = products.of(ids, where)
    handles = [shown[each].handle if each in shown else None for each in ids]
    pairs = set(zip(handles, products.owners(ids, where), strict=True))
    assert len(pairs) == len({owner for _, owner in pairs}) == 3
    assert (None, 0) in pairs


def test_another_products_code_is_no_view(shop):
    shop.add("AB.jpg", "AB-2.jpg", "AB-3.jpg")
    shop.load("sku\nAB\nAB-2\n")
    assert shop.views("AB") == ["AB.jpg", "AB-3.jpg"]


def test_unmatched_and_ambiguous_rows_are_listed(shop):
    shop.add("x/a.jpg", "y/a.jpg")
    shop.add("x/b.jpg", "y/b.jpg", content="same")
    report = shop.load("sku,image\n1,a.jpg\n2,b.jpg\n3,c.jpg\n4,\n")
    assert report.matched == 1
    assert [(row.line, row.name) for row in report.unmatched] == [(4, "c.jpg"), (5, "")]
    (row,) = report.ambiguous
    assert (row.line, row.files) == (2, [shop.folder / "x/a.jpg", shop.folder / "y/a.jpg"])


def test_a_name_that_the_table_has_in_two_folders_needs_its_folder(shop):
    shop.add("boot/front.jpg")
    report = shop.load("sku,image\nA,boot/front.jpg\nB,belt/front.jpg\n")
    assert [row.handle for row in report.unmatched] == ["B"]


def test_suppliers_with_the_same_file_names_get_the_pictures_beside_their_tables(shop):
    shop.add("north/1.jpg", "south/1.jpg")
    shop.load("sku,title\n1,Lamp\n", "north/list.csv")
    shop.load("sku,title\n1,Rug\n", "south/list.csv")
    assert [shop.product(f"{side}/1.jpg").title for side in ("north", "south")] == ["Lamp", "Rug"]


def test_the_column_is_chosen_by_its_values_and_a_choice_is_remembered(shop):
    shop.add("1.jpg", "p.jpg", "q.jpg", "r.jpg")
    table = "floor,shot,spare\n1,p,r\n1,q,s\n"
    assert shop.load(table).roles["picture"] == "shot"
    assert shop.load(table, match_column="SPARE").matched == 1
    assert shop.load(table).roles["picture"] == "spare"
    with pytest.raises(CirError, match="no column 'photo'"):
        shop.load(table, match_column="photo")
