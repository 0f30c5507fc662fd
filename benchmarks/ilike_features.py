"""The 263 colour, texture and shape features of iLike (Chen, Yu, Luo and Chen, 2010).

The talk gives their number and kinds only, so the list is ours. They serve `keywords.py` alone,
where the encoder's vectors beat them.
"""

import numpy as np
from PIL import Image, ImageOps
from scipy import fft, ndimage
from skimage import color, feature, filters, measure

SIDE = 96
GREY_LEVELS = 16
BACKGROUND_DISTANCE = 8  # in Lab, from the border's median


def _gabor_bank():
    """Four scales and six orientations, as spectra."""
    kernels = [
        filters.gabor_kernel(frequency, theta=np.pi * turn / 6)
        for frequency in (0.05, 0.1, 0.2, 0.4)
        for turn in range(6)
    ]
    bank = np.zeros((len(kernels), SIDE, SIDE), np.complex64)
    for padded, kernel in zip(bank, kernels, strict=True):
        height, width = kernel.shape
        padded[:height, :width] = kernel - kernel.mean()
        padded[:] = np.roll(padded, (-(height // 2), -(width // 2)), (0, 1))
    return fft.fft2(bank)


GABOR = _gabor_bank()


def features(path):
    with Image.open(path) as image:
        image.draft("RGB", (SIDE, SIDE))
        small = image.convert("RGB")
        pixels = np.asarray(ImageOps.pad(small, (SIDE, SIDE), color=small.getpixel((0, 0))))
    lab, grey = color.rgb2lab(pixels), color.rgb2gray(pixels).astype(np.float32)
    mask = _foreground(lab)
    parts = [*_colour(pixels, lab, mask), *_texture(grey, mask), *_shape(grey, mask)]
    return np.concatenate([np.ravel(part) for part in parts]).astype(np.float32)


def _foreground(lab):
    border = np.concatenate([lab[0], lab[-1], lab[:, 0], lab[:, -1]])
    differs = np.linalg.norm(lab - np.median(border, axis=0), axis=-1) > BACKGROUND_DISTANCE
    mask = ndimage.binary_fill_holes(ndimage.binary_closing(differs, iterations=2))
    return mask if mask.mean() > 0.02 else np.ones_like(mask)


def _colour(pixels, lab, mask):
    """72 + 9 + 27."""
    hsv = np.asarray(Image.fromarray(pixels).convert("HSV"))[mask].astype(int)
    bins = np.ravel_multi_index((hsv * (8, 3, 3) // 256).T, (8, 3, 3))
    yield np.bincount(bins, minlength=72) / len(bins)
    inside = lab[mask]
    centred = inside - inside.mean(axis=0)
    yield inside.mean(axis=0), inside.std(axis=0), np.cbrt((centred * centred * centred).mean(0))
    yield lab.reshape(3, SIDE // 3, 3, SIDE // 3, 3).mean(axis=(1, 3))


def _texture(grey, mask):
    """48 + 20 + 32."""
    responses = np.abs(fft.ifft2(GABOR * fft.fft2(grey)))[:, mask]
    yield responses.mean(axis=1), responses.std(axis=1)
    for radius in (1, 2):
        codes = feature.local_binary_pattern((grey * 255).astype(np.uint8), 8, radius, "uniform")
        yield np.bincount(codes[mask].astype(int), minlength=10) / mask.sum()
    # Level nought is the background, whose pairs are dropped.
    levels = np.where(mask, 1 + grey * (GREY_LEVELS - 0.01), 0).astype(np.uint8)
    pairs = feature.graycomatrix(levels, (1, 3), np.arange(4) * np.pi / 4, GREY_LEVELS + 1, True)
    for statistic in ("contrast", "homogeneity", "energy", "correlation"):
        yield feature.graycoprops(pairs[1:, 1:], statistic)


def _shape(grey, mask):
    """32 + 7 + 16."""
    down, across = filters.sobel_h(grey), filters.sobel_v(grey)
    direction = (np.arctan2(down, across) % np.pi / np.pi * 8).astype(int) % 8
    rows, columns = np.indices(grey.shape) // (SIDE // 2)
    bins = (2 * rows + columns) * 8 + direction
    edges = np.bincount(bins.ravel(), np.hypot(down, across).ravel(), 32)
    yield edges / (edges.sum() + 1e-9)
    central = measure.moments_central(mask.astype(float))
    yield np.log(np.abs(measure.moments_hu(measure.moments_normalized(central))) + 1e-12)
    yield [mask.mean(axis=axis).reshape(8, -1).mean(axis=1) for axis in (0, 1)]
