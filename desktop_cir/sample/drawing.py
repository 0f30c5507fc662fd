"""Renders one product."""

import io
from functools import lru_cache
from string import Template

import resvg_py
from PIL import Image, ImageChops

from desktop_cir.sample.artwork import read_artwork, slug
from desktop_cir.sample.product_range import PLAIN, Product

SIDE = 640


def draw(product: Product, side: int = SIDE) -> Image.Image:
    """The product's picture: square, in RGB."""
    # Blurred shading is slow to render and is the same in every colour. Each pixel is linear in
    # the paint under it, so a black and a white rendering give all the others by blending.
    in_black, paint_share = _shading(product.kind, product.details, side)
    fabric = _fabric(product.pattern, product.ground, product.motif, side)
    return ImageChops.add(in_black, ImageChops.multiply(paint_share, fabric))


# Products come kind by kind, so only one kind's variants are worth keeping.
@lru_cache(maxsize=4)
def _shading(kind: str, details: tuple[str, ...], side: int) -> tuple[Image.Image, Image.Image]:
    """The product painted black, and how much of the paint shows at each pixel."""
    drawing = read_artwork(f"kinds/{slug(kind)}.svg")
    scene = Template(read_artwork("studio.svg")).substitute(drawing=drawing)
    shown = "".join(f".detail.{slug(detail)} {{ display: inline }}" for detail in details)
    in_black, in_white = (
        _render(scene, f"{shown} .paint {{ fill: {paint} }} .cord {{ stroke: {paint} }}", side)
        for paint in ("black", "white")
    )
    return in_black, ImageChops.subtract(in_white, in_black)


def _fabric(pattern: str, ground: str, motif: str, side: int) -> Image.Image:
    if pattern == PLAIN:
        return Image.new("RGB", (side, side), ground)
    style = f".ground {{ fill: {ground} }} .motif {{ fill: {motif} }}"
    return _render(read_artwork(f"patterns/{slug(pattern)}.svg"), style, side)


def _render(svg: str, style: str, side: int) -> Image.Image:
    return Image.open(io.BytesIO(_png(svg, style, side))).convert("RGB")


# The same fabric returns in kind after kind, and as a PNG it is small enough to keep.
@lru_cache(maxsize=128)
def _png(svg: str, style: str, side: int) -> bytes:
    return resvg_py.svg_to_bytes(
        svg_string=svg, style_sheet=style, width=side, height=side, skip_system_fonts=True
    )
