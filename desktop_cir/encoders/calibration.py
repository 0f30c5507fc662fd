"""Made-up inputs for calibrating and checking int8. No user's picture shapes the model."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

SIDE = 448
CALIBRATION_SEEDS = range(16)
CHECK_SEEDS = range(100, 108)

CALIBRATION_TEXTS = (
    "green",
    "logo",
    "shiny",
    "花",
    "ein rotes Kleid",
    "a photo of a cat",
    "is darker and has a lower heel",
    "a wooden chair with a woven seat",
    "a watercolour painting of mountains",
    "a black leather bag without a strap, with a gold chain",
    "people walking through a market in the rain, seen from above",
    "An old man reads a newspaper on a bench while a child feeds the pigeons.",
)
CHECK_TEXTS = (
    "striped",
    "a blue lamp",
    "chaise en métal",
    "a pencil drawing of a lighthouse",
    "has 2 pockets & isn't as long",
    "Three friends jump into a lake at sunset.",
)


def picture(seed: int) -> Image.Image:
    """Overlapping shapes of all sizes, which have the statistics of photographs.

    Odd seeds heap them on a plain backdrop like a product shot, where the largest activations are.
    """
    random = np.random.default_rng(seed)
    palette = random.integers(0, 256, (6, 3))
    is_product = seed % 2
    backdrop = (255, 255, 255) if seed % 4 == 1 else (236, 234, 232)
    image = Image.new("RGB", (SIDE, SIDE), backdrop if is_product else tuple(palette[0]))
    draw = ImageDraw.Draw(image)
    for index in range((6, 40, 400, 3000)[seed // 4 % 4]):
        size = 2 + (100 if is_product else 200) * random.random() ** 2 / (1 + index / 20) ** 0.5
        x, y = random.normal(SIDE / 2, 45, 2) if is_product else random.random(2) * SIDE
        colour = np.clip(random.choice(palette) + random.normal(0, 30), 0, 255).astype(int)
        shape = draw.ellipse if random.random() < 0.5 else draw.rectangle
        box = (x - size, y - size * random.random(), x + size * random.random(), y + size)
        shape(box, fill=tuple(colour))
    if seed % 5 == 0:
        draw.text((90, 190), "Sale 42", font=ImageFont.load_default(70), fill="black")
    return image.filter(ImageFilter.GaussianBlur(seed % 3))
