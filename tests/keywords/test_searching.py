from desktop_cir import Request, Round
from desktop_cir.keywords.lexicon import LexiconFile
from tests.keywords.conftest import PRODUCTS, UNDESCRIBED, describe, names
from tests.ranking.conftest import attach

RED = names(each for each in PRODUCTS if each.colour == "red")


def found(library, *rounds, top=50):
    return [result.path.name for result in library.search(Request(rounds, top=top)).results]


def test_a_shops_own_word_finds_the_pictures_that_nobody_described(shop):
    wanted = RED & names(UNDESCRIBED)
    results = shop.search(Request((Round(text="zorblat"),), top=len(PRODUCTS))).results
    undescribed = [each for each in results if not each.product][: len(wanted)]
    assert len(wanted & {each.path.name for each in undescribed}) >= len(wanted) - 1 >= 5
    assert undescribed[0].shares[0].name == "Looks like the text matches"


def test_an_unwanted_word_also_keeps_out_the_undescribed(shop, sample_pictures):
    dress = sample_pictures / "dress/red-dress.jpg"
    unwanted, asked = RED & names(UNDESCRIBED), Round(dress, text="no zorblat")

    def first_unwanted():
        ranked = found(shop, asked, top=len(PRODUCTS))
        return next(rank for rank, name in enumerate(ranked) if name in unwanted)

    with_learned_words = first_unwanted()
    LexiconFile(shop.versions.store).remove()
    assert with_learned_words > max(7, first_unwanted())


def test_beside_a_reference_texts_count_less_for_a_detail_that_the_encoder_knows(
    sample_library, sample_pictures, tmp_path
):
    def gain(word):
        request = Request((Round(sample_pictures / "dress/red-dress.jpg", text=f"with a {word}"),))
        attach(sample_library, tmp_path, [("dress/blue-dress.jpg", "A1", "Dress", word)])
        described = {each.path.name: each.score for each in sample_library.search(request).results}
        sample_library.catalog.remove("shop")
        bare = {each.path.name: each.score for each in sample_library.search(request).results}
        return described["blue-dress.jpg"] - bare["blue-dress.jpg"]

    assert 0 < gain("buckle") < gain("zorblat") / 2


def test_a_learned_word_does_not_drown_the_rest_of_a_search(shop):
    wanted = names(each for each in PRODUCTS if (each.colour, each.kind) == ("green", "dress"))
    assert set(found(shop, Round(text="green dress"), top=len(wanted))) == wanted


def test_look_alike_words_are_suggested_for_what_is_wanted(shop):
    def suggested(text):
        return shop.search(Request((Round(text=text),))).suggestions

    assert suggested("zorblat")[0] == "quimsy"
    assert suggested("no zorblat") == suggested("lighthouse") == ()


def test_without_text_search_is_unchanged(sample_library, tmp_path):
    request = Request((Round(text="zorblat"),))
    before = sample_library.search(request)
    assert sample_library.words.all() == sample_library.words.queue() == []
    describe(sample_library, tmp_path)
    assert sample_library.search(request) != before
    sample_library.catalog.remove("shop")
    assert sample_library.search(request) == before
    assert not list(sample_library.folder.rglob("words.npz"))
