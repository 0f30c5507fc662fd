import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageColor

from desktop_cir.errors import CirError
from desktop_cir.sample import draw, products, write_sample

PRODUCTS = products()
BY_TITLE = {product.title: product for product in PRODUCTS}
MUGS = [BY_TITLE[title] for title in ("Red mug", "Blue mug", "Red striped mug")]


def pixels(product):
    return np.asarray(draw(product, side=96), dtype=int)


def share_that_differs(first, second):
    return (np.abs(first - second).max(axis=-1) > 16).mean()


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("field", ["sku", "title", "image"])
def test_products_can_be_told_apart(field):
    assert len({getattr(product, field) for product in PRODUCTS}) == len(PRODUCTS) > 300


def test_a_product_is_the_same_on_every_run():
    boot = BY_TITLE["Red ankle boot with buckle"]
    assert (boot.sku, boot.price, boot.stock) == ("001011", 124.95, 29)
    assert boot.image == "ankle-boot/red-ankle-boot-with-buckle.jpg"


@pytest.mark.parametrize("kind", ["ankle boot", "handbag"])
@pytest.mark.parametrize("colour", ["Red", "Burgundy"])
def test_feedback_on_colour_buckle_and_pattern_has_something_to_find(kind, colour):
    wanted = {f"{colour} {kind}", f"{colour} {kind} with buckle", f"{colour} striped {kind}"}
    assert wanted <= BY_TITLE.keys()


@pytest.mark.parametrize("kind", sorted({product.kind for product in PRODUCTS}))
def test_every_kind_takes_its_colour_and_leaves_the_backdrop(kind):
    green, red = BY_TITLE[f"Green {kind}"], BY_TITLE[f"Red {kind}"]
    in_green, in_red = pixels(green), pixels(red)
    painted = np.abs(in_green - in_red).max(axis=-1) > 16
    assert 0.08 < painted.mean() < 0.5
    assert np.median(in_red[painted], axis=0) == pytest.approx(
        ImageColor.getrgb(red.ground), abs=40
    )


@pytest.mark.parametrize(
    ("kind", "detail"),
    sorted({(product.kind, detail) for product in PRODUCTS for detail in product.details}),
)
def test_every_detail_shows(kind, detail):
    bare = BY_TITLE[f"Red {kind}"]
    assert share_that_differs(pixels(bare), pixels(replace(bare, details=(detail,)))) > 0.004


@pytest.mark.parametrize("pattern", sorted({product.pattern for product in PRODUCTS} - {"plain"}))
def test_every_pattern_shows(pattern):
    plain, patterned = BY_TITLE["Red dress"], BY_TITLE[f"Red {pattern} dress"]
    assert share_that_differs(pixels(plain), pixels(patterned)) > 0.02


def test_the_catalogue_names_the_pictures_written(tmp_path):
    boot = BY_TITLE["Red ankle boot with buckle and laces"]
    steps = []
    write_sample(tmp_path, iter([boot, MUGS[0]]), lambda *step: steps.append(step))

    with (tmp_path / "catalogue.csv").open(newline="", encoding="utf-8") as table:
        rows = list(csv.DictReader(table))
    assert steps == [(1, 2), (2, 2)]
    assert files_in(tmp_path) == {"catalogue.csv", *(row["image"] for row in rows)}
    assert rows[0] == {
        "sku": boot.sku,
        "title": "Red ankle boot with buckle and laces",
        "kind": "ankle boot",
        "colour": "red",
        "pattern": "plain",
        "details": "buckle; laces",
        "price": str(boot.price),
        "stock": str(boot.stock),
        "image": boot.image,
    }
    with Image.open(tmp_path / boot.image) as picture:
        assert (picture.format, picture.mode, picture.size) == ("JPEG", "RGB", (640, 640))


def test_existing_pictures_are_left_alone(tmp_path):
    existing = tmp_path / MUGS[0].image
    existing.parent.mkdir()
    existing.write_bytes(b"retouched")
    write_sample(tmp_path, MUGS)
    assert existing.read_bytes() == b"retouched"


def test_an_interrupted_write_leaves_no_half_picture_and_can_be_finished(tmp_path, monkeypatch):
    def write_half(path, content):
        with path.open("wb") as file:
            file.write(content[: len(content) // 2])
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", write_half)
        with pytest.raises(KeyboardInterrupt):
            write_sample(tmp_path, MUGS)
    assert not list(tmp_path.rglob("*.jpg"))

    write_sample(tmp_path, MUGS)
    assert files_in(tmp_path) == {"catalogue.csv", *(mug.image for mug in MUGS)}


def test_a_folder_that_cannot_be_written_is_explained(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(CirError, match="Cannot write the sample"):
        write_sample(tmp_path / "taken", MUGS)
