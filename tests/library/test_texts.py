import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from desktop_cir.library.terms import Terms
from tests.catalog.conftest import shop as shop

TABLE = """sku,title,description
A1,Leather boots,Not for rain
B2,Canvas bag,Trimmed with leather from a café
C3,Leather leather,It has no picture
"""


@pytest.fixture
def stocked(shop):
    shop.add("A1.jpg", "B2.jpg", "holiday/IMG_7.final.jpg")
    shop.add("beach.jpg", keywords=("sunsets", "Portugal"))
    shop.load(TABLE)
    return shop


def found(shop, text, limit=10):
    return shop.paths(shop.store.texts.matches(text, limit))


def test_codes_and_file_names(stocked):
    for text in ("img_7.final", " IMG_7.final.JPG "):
        assert stocked.paths(stocked.store.texts.exact(text)) == ["holiday/IMG_7.final.jpg"]
    assert stocked.paths(stocked.store.texts.exact("b2")) == ["B2.jpg"]
    assert stocked.store.texts.exact("img_7") == stocked.store.texts.exact("B2.png") == []


def test_every_word_is_needed_and_titles_rank_first(stocked):
    assert found(stocked, "leather") == ["A1.jpg", "B2.jpg"]
    assert found(stocked, "leather", limit=1) == ["A1.jpg"]
    assert found(stocked, "Boot, leather!") == found(stocked, "leather NOT rain") == ["A1.jpg"]
    assert found(stocked, "cafe") == ["B2.jpg"]
    assert found(stocked, "leather OR canvas") == []


def test_words_may_be_spread_over_a_product_tags_and_keywords(stocked):
    stocked.tag("Summer picks", stocked.add("B2.jpg"), stocked.add("beach.jpg"))
    assert found(stocked, "summer leather") == ["B2.jpg"]
    assert found(stocked, "summer sunset") == ["beach.jpg"]
    stocked.store.tags.delete("Summer picks")
    assert found(stocked, "summer") == []


def test_pictures_that_have_gone_are_not_found(stocked):
    stocked.forget("A1.jpg")
    stocked.forget("beach.jpg")
    texts = stocked.store.texts
    assert not texts.exact("A1")
    assert texts.matches("boots", 10) == texts.matches("portugal", 10) == {}


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("\"'*^:(){}+-_.,\0\udce9 "), st.text("\"'*^:(){}+-_.,\0 "))
def test_punctuation_is_never_syntax(stocked, before, after):
    assert found(stocked, f"{before}boots{after}") == ["A1.jpg"]


def test_terms_are_outdated_when_a_tag_moves_to_another_picture(stocked):
    wrong, right = stocked.add("A1.jpg"), stocked.add("B2.jpg")
    stocked.tag("Summer", wrong)
    terms = Terms(stocked.store.db)
    stocked.store.searches.save("Recent", {"rounds": []}, False, None)
    assert terms.is_current()
    stocked.store.tags.remove("Summer", [wrong])
    stocked.tag("Summer", right)
    assert not terms.is_current()
