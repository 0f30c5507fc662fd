"""Makers of test files, and assertions on pixels."""

import struct
import zlib
from io import BytesIO

import numpy as np
import pytest
import tifffile
from PIL import ExifTags, Image

RED, GREEN, BLUE, YELLOW = (220, 30, 30), (30, 200, 30), (30, 30, 220), (230, 220, 30)
WHITE, BLACK = (255, 255, 255), (0, 0, 0)
QUARTERS = {(0, 0): RED, (1, 0): GREEN, (0, 1): BLUE, (1, 1): YELLOW}


def card(size=(96, 64)):
    """Four coloured quarters, so that any turn, mirroring or swap of channels shows."""
    image = Image.new("RGB", (2, 2))
    for position, colour in QUARTERS.items():
        image.putpixel(position, colour)
    return image.resize(size, Image.Resampling.NEAREST)


def colour_at(image, across, down):
    return image.getpixel((int(image.width * across), int(image.height * down)))


def near(colour, tolerance=3):
    return pytest.approx(colour, abs=tolerance)


def assert_is_card(image, tolerance=12):
    for (column, row), colour in QUARTERS.items():
        assert colour_at(image, 0.25 + column / 2, 0.25 + row / 2) == near(colour, tolerance)


def encoded(image, pillow_format, **options):
    buffer = BytesIO()
    image.save(buffer, pillow_format, **options)
    return buffer.getvalue()


def exif(orientation):
    data = Image.Exif()
    data[ExifTags.Base.Orientation] = orientation
    return data.tobytes()


def heic(image, **options):
    import pillow_heif

    buffer = BytesIO()
    pillow_heif.from_pillow(image).save(buffer, quality=90, **options)
    return buffer.getvalue()


def jxl(image, **options):
    pytest.importorskip("pillow_jxl")
    return encoded(image, "JXL", lossless=True, effort=1, **options)


def tiff(samples, **options):
    buffer = BytesIO()
    tifffile.imwrite(buffer, samples, **options)
    return buffer.getvalue()


def png_chunk(kind, content):
    body = kind + content
    return struct.pack(">I", len(content)) + body + struct.pack(">I", zlib.crc32(body))


def psd(samples, colour_mode=3, *, version=1, profile=None):
    """A flat Photoshop document from an array of rows, columns and channels."""
    height, width, channels = samples.shape
    header = struct.pack(
        ">4sH6xHIIHH", b"8BPS", version, channels, height, width, samples.itemsize * 8, colour_mode
    )
    resources = b""
    if profile:
        resources = struct.pack(">4sH2xI", b"8BIM", 1039, len(profile)) + profile
    planes = np.moveaxis(samples, -1, 0).astype(samples.dtype.newbyteorder(">")).tobytes()
    no_layers = bytes(4 * version)
    return header + struct.pack(">II", 0, len(resources)) + resources + no_layers + b"\0\0" + planes


def svg(body, attributes='width="96" height="64"'):
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {namespaces} {attributes}>{body}</svg>".encode()


SVG_CARD = "".join(
    f'<rect x="{48 * column}" y="{32 * row}" width="48" height="32" fill="rgb{colour}"/>'
    for (column, row), colour in QUARTERS.items()
)


def pdf(*pages, page_entries="/MediaBox [0 0 96 64]", trailer=""):
    """A PDF with one page for each string of drawing operators."""
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    helvetica = "/Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding"
    font = f"/Resources <</Font <</F <<{helvetica}>>>>>>"
    objects = [
        "<</Type /Catalog /Pages 2 0 R>>",
        f"<</Type /Pages /Count {len(pages)} /Kids [{kids}]>>",
    ]
    for content in pages:
        contents = f"/Contents {len(objects) + 2} 0 R"
        objects.append(f"<</Type /Page /Parent 2 0 R {page_entries} {font} {contents}>>")
        objects.append(f"<</Length {len(content)}>>\nstream\n{content}\nendstream")
    text, offsets = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, 1):
        offsets += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{content}\nendobj\n"
    count = len(objects) + 1
    return (
        f"{text}xref\n0 {count}\n0000000000 65535 f \n{offsets}"
        f"trailer <</Size {count} /Root 1 0 R {trailer}>>\nstartxref\n{len(text)}\n%%EOF"
    ).encode()


def pdf_box(colour, box="0 0 96 64"):
    return " ".join(f"{level / 255:.4f}" for level in colour) + f" rg {box} re f "


PDF_CARD = "".join(
    pdf_box(colour, f"{48 * column} {32 - 32 * row} 48 32")
    for (column, row), colour in QUARTERS.items()
)


def dng(image, preview=None, orientation=1):
    """A Bayer mosaic of the image, behind a preview, from a camera that sees linear sRGB."""
    linear = (np.asarray(image) / 255) ** 2.2 * 65535
    rows, columns = np.indices(linear.shape[:2])
    mosaic = linear[rows, columns, rows % 2 + columns % 2].astype(np.uint16)
    xyz_to_srgb = (3241, -1537, -499, -969, 1876, 42, 56, -204, 1057)
    camera = [
        (ExifTags.Base.Make, "s", 0, "Test"),
        (ExifTags.Base.Model, "s", 0, "Card"),
        (ExifTags.Base.Orientation, "H", 1, orientation),
        (ExifTags.Base.DNGVersion, "B", 4, (1, 4, 0, 0)),
        (ExifTags.Base.ColorMatrix1, "2i", 9, [n for m in xyz_to_srgb for n in (m, 1000)]),
        (ExifTags.Base.AsShotNeutral, "2I", 3, (1,) * 6),
    ]
    sensor = [
        (ExifTags.Base.CFARepeatPatternDim, "H", 2, (2, 2)),
        (33422, "B", 4, (0, 1, 1, 2)),  # CFAPattern: red, green, green, blue
    ]
    preview = preview or Image.new("RGB", (24, 16))
    buffer = BytesIO()
    with tifffile.TiffWriter(buffer) as writer:
        writer.write(
            np.asarray(preview),
            compression="jpeg",
            compressionargs={"level": 95},
            rowsperstrip=preview.height,
            subfiletype=1,
            subifds=1,
            extratags=camera,
        )
        writer.write(mosaic, photometric="cfa", subfiletype=0, extratags=sensor)
    return buffer.getvalue()
