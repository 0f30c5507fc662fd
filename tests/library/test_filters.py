import operator
import os
import sys
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_cir import CirError
from tests.catalog.conftest import shop as shop
from tests.catalog.shops import fresh_shop

OPERATORS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
TABLE = """sku,title,price,stock,Colour,Size,Heel (mm),Launch
007,Boot 10,120,1,Red,38,9,2024-03-01
7,boot 9,80,0,Blue,M,100,2023-12-31
008,Apron,,1,red,38,,2024-11-05
"""


@pytest.fixture
def stocked(shop):
    shop.add("007.jpg", "7.jpg", "008.jpg", "loose.jpg")
    shop.load(TABLE)
    return shop


def rate(shop, key, stars):
    shop.store.db.execute("INSERT INTO ratings VALUES (?, ?, ?)", [*key, stars])


def test_one_file_has_to_meet_every_condition_on_files(shop):
    shop.add("a/one.jpg", "b/two.jpg", content="same")
    shop.add("ab/one.jpg", "a/deep/three.jpg")
    inside = f"folder={shop.folder / 'a'}"
    assert shop.where(inside) == ["a/one.jpg", "a/deep/three.jpg"]
    assert shop.where(inside, "name=TWO.jpg") == []
    assert shop.where(inside.replace("=", "!=", 1)) == ["b/two.jpg", "ab/one.jpg"]
    assert len(shop.where(f"folder={shop.folder.parent}")) == 3
    shop.store.files.set_offline(shop.store.files.roots()[0], {b"b/two.jpg": True})
    assert shop.where("offline=yes") == ["b/two.jpg"]
    shop.forget("a/deep/three.jpg")
    assert shop.where(inside, "width=100", "offline=no") == ["a/one.jpg"]


@pytest.mark.skipif(sys.platform == "win32", reason="File names are always text on Windows.")
def test_a_name_that_is_not_text(shop):
    name = os.fsdecode(b"caf\xe9.jpg")
    shop.add(name, "cafe.jpg")
    assert shop.where(f"name={name}") == shop.paths(shop.store.texts.exact(name)) == [name]


def test_a_document_is_browsed_by_its_first_matching_page(shop):
    key = shop.add("book.pdf", pages=3)
    shop.tag("good", key._replace(page=2), key._replace(page=1))
    assert shop.store.pictures.matching(first_pages=True).tolist() == [1]
    assert shop.store.pictures.matching(["tag=good"], first_pages=True).tolist() == [2]


def test_a_year_or_a_month_stands_for_all_of_its_days(shop):
    shop.add("eve.jpg", taken=datetime(2023, 12, 31, 23, 59))
    shop.add("spring.jpg", taken=datetime(2024, 4, 1))
    shop.add("scan.jpg")
    assert shop.where("taken=2023") == shop.where("taken<=2023") == ["eve.jpg"]
    assert shop.where("taken>2023") == shop.where("taken=2024-4") == ["spring.jpg"]
    assert shop.where("taken>=2023-12-31") == ["eve.jpg", "spring.jpg"]
    assert shop.where("taken!=2023") == ["spring.jpg"]


def test_the_users_rating_wins_over_the_files(shop):
    rate(shop, shop.add("demoted.jpg", rating=5), 0)
    rate(shop, shop.add("promoted.jpg"), 4)
    shop.add("camera.jpg", rating=3)
    shop.add("unrated.jpg")
    assert shop.where("rating>=3") == ["promoted.jpg", "camera.jpg"]
    assert shop.where("rating=0") == shop.where("rating<3") == ["demoted.jpg", "unrated.jpg"]


def test_keywords_and_colours(shop):
    shop.add("wine.jpg", keywords=("Plage", "Été"), colours=["#ffffff", "#6e1c2a"])
    shop.add("red.jpg", colours=["#e02020"])
    shop.add("brown.jpg", colours=["#5c4033", "#111111"])
    assert shop.where("keyword=été") == shop.where("colour=#7A1F2B") == ["wine.jpg"]
    assert shop.where("color=#000") == ["brown.jpg"]
    assert shop.where("colour!=#7a1f2b", "keyword!=plage") == ["red.jpg", "brown.jpg"]


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("SKU=007", ["007.jpg"]),
        ("sku=7", ["7.jpg"]),
        ("colour=RED", ["007.jpg", "008.jpg"]),
        ("color!=red", ["7.jpg"]),
        ("product.size=38", ["007.jpg", "008.jpg"]),
        ("size=38", []),
        ("heel (MM)>20", ["7.jpg"]),
        ("Heel (mm)=9.0", ["007.jpg"]),
        ("launch=2024", ["007.jpg", "008.jpg"]),
        ("price<=120", ["007.jpg", "7.jpg"]),
        ("In_Stock=no", ["7.jpg"]),
        ("title=' OR 1=1 --", []),
    ],
)
def test_catalogue_columns(stocked, condition, expected):
    assert stocked.where(condition) == expected


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("price", "Cannot read the filter"),
        ("weight<3", "no field 'weight'"),
        ("price<1.200", "plain number"),
        ("folder=\0", "write a folder"),
        ("title<b", "no order"),
        ("taken>=01/02/2024", "such as 2023"),
        ("taken=2023-02-30", "such as 2023"),
        ("colour=#12", "in hex"),
        ("size=M", "column is product.size"),
    ],
)
def test_mistakes(stocked, condition, message):
    with pytest.raises(CirError, match=message):
        stocked.where(condition)


def test_a_product_in_a_collection_brings_its_pictures(stocked):
    stocked.store.collections.add("Autumn", {stocked.add("loose.jpg"): ""})
    stocked.store.db.execute(
        "INSERT INTO product_members SELECT id, 2, 'products', '008', '' FROM groupings"
    )
    assert stocked.where("collection=autumn") == ["008.jpg", "loose.jpg"]
    assert stocked.where("collection!=autumn") == ["007.jpg", "7.jpg"]
    assert stocked.where("tag=autumn") == []
    assert len(stocked.where("tag!=autumn")) == 4


def test_sorting_puts_unknown_values_last(stocked):
    stocked.add("new.jpg", taken=datetime(2024, 1, 1))
    stocked.add("old.jpg", taken=datetime(2020, 1, 1))

    def order(sort):
        ids = stocked.store.pictures.sorted_by(range(1, 7), sort)
        return " ".join(path.removesuffix(".jpg") for path in stocked.paths(ids))

    assert order("price") == "7 007 008 loose new old"
    assert order("-price") == "007 7 008 loose new old"
    assert order("date") == "old new 007 7 008 loose"
    assert order("name") == "008 7 007 loose new old"
    with pytest.raises(CirError, match="Cannot sort by 'cost'"):
        order("cost")


def test_every_listed_value_works_as_a_filter(stocked):
    assert not stocked.store.has_data("taken")
    key = stocked.add("a.jpg", taken=datetime(2020, 5, 6, 7), rating=2, keywords=("sea",))
    stocked.tag("Good", key)
    assert all(map(stocked.store.has_data, ("price", "in stock", "taken", "rating")))
    fields = {field.name: field for field in stocked.store.fields()}
    assert (fields["price"].minimum, fields["price"].maximum) == (80, 120)
    assert fields["product.Colour"].values == [("Red", 2), ("Blue", 1)]
    assert (fields["sku"].kind, fields["Launch"].kind) == ("text", "date")
    assert "collection" not in fields
    for field in fields.values():
        for value, count in field.values:
            assert len(stocked.where(f"{field.name}={value}")) == count
        if field.minimum is not None:
            assert stocked.where(f"{field.name}<={field.minimum}")
            assert not stocked.where(f"{field.name}>{field.maximum}")


def test_fields_count_only_what_a_filter_returns(shop, monkeypatch):
    monkeypatch.setattr("desktop_cir.library.catalogue_writing.MAX_VALUES", 1)
    shop.add("a.jpg", "b.jpg", "c.jpg")
    shop.load(
        [
            ["handle", "image", "price", "stock", "Kind", "Heel", "Fur", "Story"],
            ["a", "a.jpg", 20, 1, "Dress", 2, "", "long " * 50],
            ["a", "a.jpg", 30, 1, "Dress", 3, "", ""],
            ["b", "b.jpg", 40, 1, "Top Hat", 4, "", ""],
            ["c", "c.jpg", 50, 0, "Boot", 5, "", ""],
            ["d", "absent.jpg", 90, 0, "Dress", 9, "Fake", ""],
        ]
    )
    shop.forget("c.jpg")
    fields = {field.name: field for field in shop.store.fields()}
    assert fields["Kind"].values == [("Dress", 1), ("Top Hat", 1)]
    assert fields["in stock"].values == [("yes", 2)]
    assert (fields["price"].maximum, fields["Heel"].maximum) == (40, 4)
    assert fields["Story"].values == []
    assert "Fur" not in fields

    shop.add("c.jpg")
    assert ("Boot", 1) in next(each for each in shop.store.fields() if each.name == "Kind").values


SMALL = st.integers(1, 3)


@settings(max_examples=40)
@given(
    st.lists(st.tuples(SMALL, SMALL, SMALL), min_size=1, max_size=8),
    st.lists(
        st.tuples(
            st.sampled_from(["price", "heel", "width"]), st.sampled_from([*OPERATORS]), SMALL
        ),
        min_size=1,
        max_size=3,
    ),
)
def test_filters_agree_with_a_plain_reading(tmp_path_factory, variants, conditions):
    shop = fresh_shop(tmp_path_factory)
    for width in (1, 2, 3):
        shop.add(f"p{width}.jpg", width=width)
    rows = [[f"p{width}", f"p{width}.jpg", price, heel] for width, price, heel in variants]
    shop.load([["handle", "image", "price", "heel"], *rows])
    candidates = [dict(zip(("width", "price", "heel"), each, strict=True)) for each in variants]
    expected = {
        f"p{each['width']}.jpg"
        for each in candidates
        if all(OPERATORS[sign](each[field], value) for field, sign, value in conditions)
    }
    where = ["".join(map(str, condition)) for condition in conditions]
    assert shop.where(*where, "discontinued=no") == sorted(expected)
    shop.store.close()
