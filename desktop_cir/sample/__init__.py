"""The sample library: product pictures and their catalogue, drawn from `resources/sample/`."""

from desktop_cir.sample.drawing import draw
from desktop_cir.sample.product_range import Product, products
from desktop_cir.sample.writing import write_sample

__all__ = ["Product", "draw", "products", "write_sample"]
