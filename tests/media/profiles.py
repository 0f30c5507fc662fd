"""Minimal ICC profiles whose effect is known exactly."""

import struct
from itertools import product

D50 = (0.9642, 1.0, 0.8249)
SRGB_PRIMARIES = ((0.4361, 0.2225, 0.0139), (0.3851, 0.7169, 0.0971), (0.1431, 0.0606, 0.7141))
ADOBE_PRIMARIES = ((0.6097, 0.3111, 0.0195), (0.2053, 0.6257, 0.0609), (0.1492, 0.0632, 0.7446))


def rgb_profile(primaries, gamma):
    tags = {}
    for letter, primary in zip("rgb", primaries, strict=True):
        tags |= {f"{letter}XYZ": b"XYZ \0\0\0\0" + _fixed(primary), f"{letter}TRC": _curve(gamma)}
    return _profile(b"mntrRGB XYZ ", tags)


def grey_profile(gamma):
    return _profile(b"mntrGRAYXYZ ", {"kTRC": _curve(gamma)})


def press_profile():
    """A CMYK press on which every coloured ink prints the same grey, of lightness 50."""
    ramp = bytes(range(256))
    corners = b"".join(
        bytes((0 if black else 128 if any(colours) else 255, 128, 128))
        for *colours, black in product((0, 1), repeat=4)
    )
    header = b"mft1\0\0\0\0" + bytes((4, 3, 2, 0)) + _fixed((1, 0, 0, 0, 1, 0, 0, 0, 1))
    return _profile(b"prtrCMYKLab ", {"A2B0": header + ramp * 4 + corners + ramp * 3})


def _fixed(numbers):
    return b"".join(struct.pack(">i", round(number * 65536)) for number in numbers)


def _curve(gamma):
    return struct.pack(">4s4xIH2x", b"curv", 1, round(gamma * 256))


def _profile(class_and_spaces, tags):
    table, data = struct.pack(">I", len(tags)), b""
    start = 132 + 12 * len(tags)
    for name, content in tags.items():
        table += struct.pack(">4sII", name.encode(), start + len(data), len(content))
        data += content
    header = struct.pack(">I4xI12s12x4s28x", start + len(data), 2 << 24, class_and_spaces, b"acsp")
    return (header + _fixed(D50)).ljust(128, b"\0") + table + data
