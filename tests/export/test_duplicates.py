import shutil

from PIL import Image, ImageDraw

from desktop_cir import Request, Round
from tests.media.files import BLUE, GREEN, RED, pdf, pdf_box


def garment(path, colour, box=(100, 60, 300, 340), side=400):
    image = Image.new("RGB", (400, 400), "#f4f4f4")
    ImageDraw.Draw(image).ellipse(box, colour)
    image.resize((side, side)).save(path)


def test_copies_are_grouped_and_lookalikes_are_not(shop, photos, monkeypatch):
    monkeypatch.setattr("desktop_cir.search.duplicate_groups.NARROW", 8)  # without the cache
    garment(photos / "red.png", "#a01020")
    garment(photos / "red-small.jpg", "#a01020", side=200)
    garment(photos / "red-large.jpg", "#a01020", side=800)
    garment(photos / "brown.png", "#803820")
    garment(photos / "white.png", "#ffffff")
    garment(photos / "white-wide.png", "#ffffff", box=(20, 120, 380, 280))
    (photos / "spring.pdf").write_bytes(pdf(pdf_box(RED), pdf_box(GREEN)))
    (photos / "summer.pdf").write_bytes(pdf(pdf_box(RED), pdf_box(BLUE)))
    shutil.copy(photos / "spring.pdf", photos / "trip" / "spring.pdf")
    shutil.copy(photos / "red.png", photos / "trip" / "red.png")
    shop.index()

    def found(listener=lambda _: None):
        return [
            (group.is_exact, [(each.path.name, len(each.copies)) for each in group.pictures])
            for group in shop.duplicates(listener)
        ]

    reports = []
    expected = [
        (False, [("red-large.jpg", 0), ("red.png", 1), ("red-small.jpg", 0)]),
        (True, [("spring.pdf", 1)]),
    ]
    assert found(reports.append) == expected
    assert reports[0].total
    shutil.rmtree(shop.folder / "desktop-cir-cache")
    assert found() == expected


def test_a_group_may_be_larger_than_a_neighbourhood(shop, photos, monkeypatch):
    monkeypatch.setattr("desktop_cir.search.duplicate_groups.NEIGHBOURS", 6)
    for side in range(400, 410):
        garment(photos / f"{side}.png", "#a01020", side=side)
    shop.index()
    (group,) = shop.duplicates()
    assert [each.facts.width for each in group.pictures] == list(range(409, 399, -1))
    results = shop.search(Request((Round(text="a"),), ("width>=400",), group=True)).results
    assert [len(result.stack) for result in results] == [9]
