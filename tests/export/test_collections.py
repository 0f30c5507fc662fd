from contextlib import closing, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_cir import CirError, Library
from desktop_cir.curation import Edits, collecting
from desktop_cir.library.content import PictureKey
from desktop_cir.library.groupings import Grouping
from desktop_cir.library.members import ProductKey
from desktop_cir.library.ratings import Ratings
from desktop_cir.library.restoring import Restored
from desktop_cir.library.store import Store
from tests.export.conftest import ROWS, import_rows
from tests.helpers import write_picture

PICTURES = [PictureKey(digest, page) for digest in "ab" for page in (0, 1)]
MEMBERS = st.sampled_from([*PICTURES, ProductKey("shop", "boot"), ProductKey("shop", "bag")])
SEVERAL = st.lists(MEMBERS, max_size=4, unique=True)
NAMES = st.sampled_from(["One", "ONE", "Two"])
STEPS = st.one_of(
    st.tuples(st.just("add"), NAMES, st.dictionaries(MEMBERS, st.just(""))),
    st.tuples(st.just("add"), NAMES, st.just({ProductKey("shop", "boot"): "00102"})),
    st.tuples(st.just("remove"), NAMES, SEVERAL),
    st.tuples(st.just("move"), NAMES, SEVERAL, st.none() | MEMBERS),
    st.tuples(st.just("set_note"), NAMES, SEVERAL, st.sampled_from(["", "a", "b\nc"])),
    st.tuples(st.just("rename"), NAMES, NAMES),
    st.tuples(st.just("delete"), NAMES),
    st.tuples(st.just("set"), st.lists(st.sampled_from(PICTURES)), st.none() | st.integers(0, 6)),
)


def summary(entries):
    return [
        (each.picture and each.picture.path.name, each.product and each.product.sku, each.note)
        for each in entries
    ]


def test_undoing_and_redoing_any_edits_passes_through_the_same_states(tmp_path):
    with closing(Store(tmp_path)) as store:
        collections, ratings, edits = store.collections, Ratings(store.db), Edits(store)

        def state():
            names = (each.name for each in collections.all())
            return {name: list(collections.members(name).items()) for name in names}, ratings.all()

        @given(st.lists(STEPS, min_size=5, max_size=25))
        def check(steps):
            with store.writing():
                store.db.execute("DELETE FROM groupings")
                store.db.execute("DELETE FROM ratings")
            states, done = [state()], []
            for verb, *arguments in steps:
                with suppress(CirError):
                    done.append(
                        getattr(ratings if verb == "set" else collections, verb)(*arguments)
                    )
                    states.append(state())
                    assert bool(done[-1]) == (states[-1] != states[-2])
                assert state() == states[-1]
            for edit, before in zip(done[::-1], states[-2::-1], strict=True):
                edits.undo(edit)
                assert state() == before
            for edit, after in zip(done, states[1:], strict=True):
                edits.redo(edit)
                assert state() == after

        check()


def test_undoing_leaves_what_others_did_meanwhile(shop, photos):
    made = shop.collections.add("New", photos / "0.png")
    renamed = shop.collections.rename("Autumn", "Winter")
    with Library(shop.folder) as other:
        other.collections.add("New", photos / "1.png")
        other.collections.add("autumn", [])
    shop.edits.undo(made)
    assert [each.path.name for each in shop.collections.pictures("New")] == ["1.png"]
    with pytest.raises(CirError, match="already"):
        shop.edits.undo(renamed)


def test_pictures_and_products_share_one_order(shop, photos, autumn):
    boot, picture, bag, hat = (entry.member for entry in autumn())
    shop.collections.move("Autumn", [hat, photos / "3.png"], before=boot)
    shop.collections.move("Autumn", boot)
    shop.collections.set_note("Autumn", [picture, bag], "Window")
    assert not shop.collections.move("Autumn", [picture, bag], before=bag)
    assert summary(autumn()) == [
        (None, "301", ""),
        ("3.png", None, "Window"),
        ("2.png", "201", "Window"),
        ("1.png", "00102", ""),
    ]
    assert shop.collections.all() == [Grouping("Autumn", pictures=1, products=3)]


def test_products_stay_when_discontinued_or_without_picture_or_catalogue(
    shop, photos, tmp_path, autumn
):
    import_rows(shop, tmp_path / "shop.csv", [ROWS[0], [*ROWS[1][:5], "79", *ROWS[1][6:]]])
    (photos / "2.png").unlink()
    shop.index()
    shop.purge()
    boot, _, bag, _ = autumn()
    assert (boot.product.price, boot.product.discontinued) == (79, False)
    assert (bag.product.title, bag.product.discontinued, bag.picture) == ("Bag", True, None)
    shop.catalog.remove("shop")
    assert [sku for _, sku, _ in summary(autumn())] == ["00102", None, "201", "301"]


def test_a_code_in_two_catalogues_needs_a_choice(shop, tmp_path):
    import_rows(shop, tmp_path / "outlet.csv", ROWS[2:3])
    with pytest.raises(CirError, match="outlet and shop"):
        shop.collections.product("201")
    assert shop.collections.product("201", "Outlet").catalogue == "outlet"


def test_a_product_passes_tags_and_stars_to_its_views(shop):
    boot = shop.collections.product("boot")
    assert shop.tags.add("best", boot).count == shop.ratings.set(boot, 4).count == 2
    found = shop.browse(["tag=best", "rating>=4"]).tolist()
    assert shop.ratings.of(shop.browse()) == dict.fromkeys(found, 4) != {}


def test_notes_and_stars_follow_an_edit_and_a_backup(shop, photos, tmp_path, autumn):
    shop.collections.set_note("Autumn", [entry.member for entry in autumn()[:2]], "Cover")
    shop.ratings.set(photos / "3.png", 5)
    before = summary(autumn())
    write_picture(photos / "3.png", 9)
    shop.index()
    assert summary(autumn()) == before

    shop.backup(tmp_path / "backup.zip")
    shop.collections.delete("Autumn")
    shop.ratings.set(photos / "3.png", None)
    assert shop.restore(tmp_path / "backup.zip") == Restored(0, 5, 0, rated=1)
    assert summary(autumn()) == before
    assert list(shop.ratings.of(shop.browse()).values()) == [5]

    shop.collections.set_note("Autumn", photos / "3.png", "Mine")
    shop.ratings.set(photos / "3.png", 1)
    assert shop.restore(tmp_path / "backup.zip") == Restored(0, 0, 0, rated=0)
    assert autumn()[1].note == "Mine"


def test_more_for_a_collection_leaves_out_members_that_it_does_not_like(shop, monkeypatch):
    monkeypatch.setattr(collecting, "MAX_LIKED", 2)
    shop.collections.rename("Autumn", "'a' != \"b\"")
    request = shop.collections.more_for("'a' != \"b\"")
    assert len(request.rounds[0].like) == 2
    assert {each.path.name for each in shop.search(request).results} == {"4.png", "5.png"}


@pytest.mark.parametrize("kind", ["tag", "collection"])
def test_the_error_for_a_missing_name_suits_the_window_too(shop, kind):
    with pytest.raises(CirError) as caught:
        getattr(shop, f"{kind}s").entries("Spring")
    assert str(caught.value) == f"There is no {kind} 'Spring'. Check the list of {kind}s."
