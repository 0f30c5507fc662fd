"""The small JPEG that stands for a picture in the grid."""

from io import BytesIO

from PIL import Image

THUMBNAIL_SIDE = 384


def thumbnail(image: Image.Image) -> bytes:
    """Encode an RGB image as a JPEG without metadata, no larger than THUMBNAIL_SIDE either way."""
    scale = THUMBNAIL_SIDE / max(image.size)
    if scale < 1:
        size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
        image = image.resize(size, Image.Resampling.HAMMING, reducing_gap=2)
    encoded = BytesIO()
    # Pillow copies the source's comment unless it is given another.
    image.save(encoded, "JPEG", quality=85, comment=b"")
    return encoded.getvalue()
