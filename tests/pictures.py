"""Pictures as cameras and editors write them, with colour profiles built from their primaries."""

import io
import struct

import pillow_heif
from PIL import Image

# The red, green and blue of Display P3 and the white of every profile, as XYZ under D50.
P3 = ((0.5151, 0.2412, -0.0011), (0.2920, 0.6922, 0.0419), (0.1571, 0.0666, 0.7841))
D50 = (0.9642, 1.0, 0.8249)


def encoded(image, kind, **options):
    pillow_heif.register_heif_opener()
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def _fixed(*numbers):
    return b"".join(struct.pack(">i", round(number * 65536)) for number in numbers)


def _xyz(point):
    return b"XYZ " + bytes(4) + _fixed(*point)


def _profile(kind, space, connection, **tags):
    tags["wtpt"] = _xyz(D50)
    start, table, data = 132 + 12 * len(tags), b"", b""
    for name, content in tags.items():
        table += struct.pack(">4sII", name.encode(), start + len(data), len(content))
        data += content + bytes(-len(content) % 4)
    header = struct.pack(
        ">I4xI4s4s4s12x4s28x", start + len(data), 0x4000000, kind, space, connection, b"acsp"
    )
    return (header + _fixed(*D50)).ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + data


def display_p3():
    curve = b"para" + struct.pack(">4xH2x", 3)
    curve += _fixed(2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)
    primaries = {f"{name}XYZ": _xyz(point) for name, point in zip("rgb", P3, strict=True)}
    return _profile(b"mntr", b"RGB ", b"XYZ ", **primaries, rTRC=curve, gTRC=curve, bTRC=curve)


def linear_grey():
    return _profile(b"mntr", b"GRAY", b"XYZ ", kTRC=b"curv" + bytes(8))


def grey_inks():
    """A press on which cyan prints as a middle grey, black as black, and the others not at all."""
    lightness = [0 if inks & 1 else 128 if inks & 8 else 255 for inks in range(16)]
    table = b"mft1" + struct.pack(">4x3Bx", 4, 3, 2) + _fixed(1, 0, 0, 0, 1, 0, 0, 0, 1)
    table += bytes(range(256)) * 4
    table += b"".join(bytes([light, 128, 128]) for light in lightness)
    return _profile(b"prtr", b"CMYK", b"Lab ", A2B0=table + bytes(range(256)) * 3)


def exif(*entries):
    """Each entry is a tag, a type, a count and four bytes, right or wrong."""
    packed = b"".join(struct.pack("<HHI4s", *entry) for entry in entries)
    return b"Exif\0\0II*\0" + struct.pack("<IH", 8, len(entries)) + packed + bytes(4)


def photo(size, kind="JPEG", **options):
    """Blurred noise. As a JPEG it takes about as many bytes as a real photo."""
    small = (size[0] // 8, size[1] // 8)
    noise = Image.merge("RGB", [Image.effect_noise(small, 40) for _ in range(3)])
    return encoded(noise.resize(size, Image.Resampling.BILINEAR), kind, **options)
