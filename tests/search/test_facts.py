import pytest

from desktop_cir import ChipEdit, Library, Request, Round
from desktop_cir.search.facts import take_facts
from tests.helpers import write_picture

SHOP = """Handle,Title,Body (HTML),Variant SKU,Variant Price,Variant Inventory Qty,Image Src
fell,Fell boot,<p>Stitched in Zermatt</p>,00417,150,3,0.png
fell,,,,,,1.png
moor,Moor boot,,00902,90,0,2.png
dale,Dale boot,,00555,60,8,3.png
"""


@pytest.mark.parametrize(
    ("text", "conditions", "rest"),
    [
        ("under 120", ["price<120"], ""),
        ("red, under $1,200 and in stock", ["in stock=yes", "price<1200"], "red, and"),
        ("no more than 99,95 €", ["price<=99.95"], ""),
        ("not over 50", ["price<=50"], ""),
        ("between 50 and 100", ["price<=100", "price>=50"], ""),
        ("Cheaper", ["price<"], ""),
        ("not sold out", ["in stock!=no"], ""),
        ("a logo with a transparent background", ["transparent=yes"], "a logo"),
        ("no background", ["transparent=yes"], ""),
        ("at least 2000 px, near #7A1F2B", ["colour=#7A1F2B", "width>=2000"], ""),
        ("3+ stars, since 2023", ["rating>=3", "taken>=2023"], ""),
        ("over 100 people under 2 tents", [], "over 100 people under 2 tents"),
        ("a top for less than £50 if possible", ["price<50"], "a top, if possible"),
        ("50 or less", ["price<=50"], ""),
        ("50-100 euros", ["price<=100", "price>=50"], ""),
        ("children under 5", [], "children under 5"),
        ("a car from 1965", [], "a car from 1965"),
        ("logo with 3 stars", [], "logo with 3 stars"),
        ("5 stars in the sky", [], "5 stars in the sky"),
        ("Nike Air Max 90", [], "Nike Air Max 90"),
        ("Air Max 90, max 120", ["price<=120"], "Air Max 90"),
        ("boots max 90", ["price<=90"], "boots"),
        ("size over 40", [], "size over 40"),
        ("after 2020 before 2023", ["taken<2023", "taken>2020"], ""),
        ("a beach, from 2023 to 2024", ["taken<=2024", "taken>=2023"], "a beach"),
        ("between 2021 and 2023", ["taken<=2023", "taken>=2021"], ""),
        ("2023-24, 3+ stars", ["rating>=3", "taken<=2024", "taken>=2023"], ""),
        ("a dog, taken 2023", ["taken=2023"], "a dog"),
        ("home shirt 2023-24", [], "home shirt 2023-24"),
        ("taken 2023-07", [], "taken 2023-07"),
        ("between 1900 and 2000", ["price<=2000", "price>=1900"], ""),
        ("over 1.2.3, under 50", ["price<50"], "over 1.2.3"),
    ],
)
def test_facts_are_taken_out_of_the_text(text, conditions, rest):
    facts, left = take_facts(text)
    assert sorted(fact.field + fact.operator + fact.value for fact in facts) == conditions
    assert left == rest


def test_facts_come_in_the_order_that_they_were_said():
    facts, _ = take_facts("any price, under 50, since 2020")
    assert [fact.text for fact in facts] == ["any price", "under 50", "since 2020"]


@pytest.fixture(scope="module")
def shop(tmp_path_factory, tiny_model):
    """Pictures like those of `photos`, with a catalogue. Tests share it, so only read."""
    folder = tmp_path_factory.mktemp("shop")
    for seed in range(6):
        write_picture(folder / f"photos/{seed}.png", seed)
    (folder / "shop.csv").write_text(SHOP)
    with Library(folder / "library") as library:
        library.index([folder / "photos"], model=tiny_model)
        library.catalog.import_file(folder / "shop.csv")
        yield library


def ask(library, *steps, **options):
    rounds = tuple(Round(text=step) if isinstance(step, str) else step for step in steps)
    return library.search(Request(rounds, **options))


def names(reply):
    return [result.path.stem for result in reply.results]


def test_facts_filter_replace_each_other_and_can_be_edited(shop):
    assert sorted(names(ask(shop, "boots under 100"))) == ["2", "3"]
    assert names(ask(shop, "boots under 100", "in stock")) == ["3"]
    assert sorted(names(ask(shop, "boots under 70", "under 200"))) == ["0", "1", "2", "3"]
    flip = Round(edits=(ChipEdit("under 100", "flip"),))
    assert sorted(names(ask(shop, "boots under 100", flip))) == ["0", "1"]


def test_cheaper_starts_from_the_references_price(shop, photos):
    reply = ask(shop, Round(photos / "2.png", text="cheaper"))
    assert [chip.condition for chip in reply.filters] == ["price<90"]
    assert [result.product.price for result in reply.results] == [60]


@pytest.mark.parametrize(
    ("rounds", "conditions"),
    [
        (["over 20", "under 100"], ["price>20", "price<100"]),
        (["under 20", "over 100"], ["price>100"]),
        (["under 100, actually under 70"], ["price<70"]),
        (["under 20", "in stock", "any price"], ["in stock=yes"]),
        (["under 100", "cheaper"], ["price<100", "price<75"]),
        (["00417", "cheaper"], ["price<150"]),
        (["00417", "cheaper", "cheaper"], ["price<75"]),
    ],
)
def test_later_facts_correct_and_tighten_earlier_ones(shop, rounds, conditions):
    assert [chip.condition for chip in ask(shop, *rounds).filters] == conditions


def test_disliking_a_product_removes_its_other_views(shop, photos):
    found = names(ask(shop, "x", Round(dislike=(photos / "0.png",)), group=True))
    assert sorted(found) == ["2", "3", "4", "5"]


def test_missing_data_is_reported_and_filters_nothing(library):
    reply = ask(library, "boots under 100")
    assert len(reply.results) == 6
    assert "no prices" in reply.filters[0].problem


@pytest.mark.parametrize(("typed", "first"), [("00902", "2"), ("5.PNG", "5"), ("zermatt", "0")])
def test_a_sku_a_file_name_or_a_rare_word_comes_first(shop, typed, first):
    reply = ask(shop, typed, group=True)
    assert first in {each.path.stem for each in (reply.results[0].picture, *reply.results[0].stack)}
    assert not reply.weak


def test_a_products_views_are_one_result_when_grouped(shop):
    cards = [
        {r.path.stem, *(p.path.stem for p in r.stack)} for r in ask(shop, "x", group=True).results
    ]
    assert sorted(map(sorted, cards)) == [["0", "1"], ["2"], ["3"], ["4"], ["5"]]


def test_sorting_keeps_only_good_matches(sample_library):
    found = names(ask(sample_library, "armchair", sort="-name", top=500))
    assert len(found) > 15
    assert all("armchair" in name for name in found)
    assert found[0].startswith("yellow")
