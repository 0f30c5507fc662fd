import random

import pytest

from desktop_cir import sample
from tests.conftest import SAMPLE_KINDS
from tests.ranking.conftest import attach

PRODUCTS = [product for product in sample.products() if product.kind in SAMPLE_KINDS]
UNDESCRIBED = random.Random(0).sample(PRODUCTS, len(PRODUCTS) // 3)


def names(products):
    return {product.image.rpartition("/")[2] for product in products}


def describe(library, folder):
    """Two products in three. The shop has two words of its own for red, and says no colour."""
    rows = [
        (each.image, each.sku, each.kind, "zorblat quimsy" * (each.colour == "red"))
        for each in PRODUCTS
        if each not in UNDESCRIBED
    ]
    attach(library, folder, rows)


@pytest.fixture
def shop(sample_library, tmp_path):
    describe(sample_library, tmp_path)
    return sample_library
