"""RGB, grey, CMYK and Lab pixels, with or without an ICC profile -> sRGB."""

from functools import lru_cache
from io import BytesIO
from itertools import product

from PIL import Image, ImageChops, ImageCms


def to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """Convert an 8-bit image without alpha. A profile that is damaged or unsuited is ignored."""
    transform = _transform(image.mode, profile)
    if transform is not None:
        return transform.apply(image)
    return image if image.mode == "RGB" else image.convert("RGB")


# Building a transform takes longer than decoding a small JPEG, and a library holds few profiles.
@lru_cache(maxsize=16)
def _transform(mode: str, profile: bytes | None) -> ImageCms.ImageCmsTransform | None:
    try:
        if mode == "LAB":
            source = ImageCms.createProfile("LAB")
        elif profile:
            source = ImageCms.ImageCmsProfile(BytesIO(profile)).profile
        else:
            return None
        # Photoshop's defaults: paper shows as white, and the darkest ink as black.
        transform = ImageCms.buildTransform(
            source,
            ImageCms.createProfile("sRGB"),
            mode,
            "RGB",
            ImageCms.Intent.RELATIVE_COLORIMETRIC,
            ImageCms.Flags.BLACKPOINTCOMPENSATION,
        )
    except (OSError, TypeError, ImageCms.PyCMSError):
        return None
    return None if mode == "RGB" and _changes_nothing(transform) else transform


def _changes_nothing(transform: ImageCms.ImageCmsTransform) -> bool:
    """Tell sRGB by its effect. Names mislead: Photoshop's linear profile is called sRGB too."""
    levels = range(0, 256, 51)
    samples = bytes(value for colour in product(levels, repeat=3) for value in colour)
    probe = Image.frombytes("RGB", (len(levels) ** 3, 1), samples)
    return max(ImageChops.difference(probe, transform.apply(probe)).tobytes()) <= 2
