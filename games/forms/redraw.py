"""A program that turns a picture into a WebP: upright, resized, in sRGB and with no metadata.

    python redraw.py LONGEST_SIDE FORMAT... < picture > picture.webp

The last line of its error stream is the result's width and height. Decoding takes hundreds of
megabytes, which only a process that ends is sure to give back. The server imports this file for
`Exit`, so Pillow is imported where it is used.
"""

from __future__ import annotations

import io
import math
import mmap
import os
import struct
import sys
from contextlib import suppress
from enum import IntEnum
from pathlib import Path
from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

FORMATS = ("JPEG", "PNG", "WEBP", "HEIF")
MOST_PIXELS = 60_000_000
_ORIENTATION = 0x0112
_NCLX_DISPLAY_P3 = 12
# The red, green and blue primaries of Display P3, as XYZ under D50.
_DISPLAY_P3 = {
    b"rXYZ": (0.5151, 0.2412, -0.0011),
    b"gXYZ": (0.2920, 0.6922, 0.0419),
    b"bXYZ": (0.1571, 0.0666, 0.7841),
}


class Exit(IntEnum):
    DONE = 0
    TOO_MANY_PIXELS = 10
    DAMAGED = 11
    NO_MEMORY = 12


def redraw(file: IO[bytes], longest_side: int, output: IO[bytes], formats: list[str]) -> Exit:
    import pillow_heif
    from PIL import Image

    pillow_heif.register_heif_opener()
    # Turn off Pillow's pixel limit, as our own lower limit is checked before decoding.
    Image.MAX_IMAGE_PIXELS = None
    try:
        picture: Image.Image = Image.open(file, formats=formats)
        if picture.width * picture.height > MOST_PIXELS:
            return Exit.TOO_MANY_PIXELS
        # A JPEG can be decoded at a reduced size. Twice the target size keeps the result sharp.
        scale = 2 * longest_side / max(picture.size)
        picture.draft(None, (math.ceil(picture.width * scale), math.ceil(picture.height * scale)))
        picture.load()
    except MemoryError:
        return Exit.NO_MEMORY
    except Exception:
        # Image decoders report lack of memory as a broken file, so test the memory to tell which.
        return Exit.DAMAGED if _memory_is_ample() else Exit.NO_MEMORY
    orientation, profile = _orientation(picture), _profile(picture)
    picture = _blendable(picture)
    picture.thumbnail((longest_side, longest_side))
    picture = _upright(_in_srgb(picture, profile), orientation)
    picture.save(output, "WEBP", quality=82)
    print(*picture.size, file=sys.stderr)
    return Exit.DONE


def _memory_is_ample() -> bool:
    """Tests for enough memory to decode the largest picture, by mapping it without writing."""
    try:
        mmap.mmap(-1, 8 * MOST_PIXELS).close()
    except OSError:
        return False
    return True


def _orientation(picture: Image) -> int:
    try:
        return int(picture.getexif().get(_ORIENTATION, 1))
    except Exception:  # Treat a picture with broken EXIF data as upright, and do not refuse it.
        return 1


def _upright(picture: Image, orientation: int) -> Image:
    """Applies the EXIF orientation. Other tags are dropped first, as Pillow fails on bad ones."""
    from PIL import ImageOps

    picture.info.clear()
    picture.getexif()[_ORIENTATION] = orientation
    ImageOps.exif_transpose(picture, in_place=True)
    return picture


def _blendable(picture: Image) -> Image:
    """Converts to a mode that resizes well: 8 bits a channel, no palette and no key colour."""
    key = picture.info.get("transparency")
    if picture.mode.startswith("I"):
        wide, shades = picture.convert("I"), range(2**16)
        picture = wide.point([round(shade / 257) for shade in shades], "L")
        if key is not None:
            picture.putalpha(wide.point([0 if shade == key else 255 for shade in shades], "L"))
        return picture
    if picture.mode == "CMYK":
        return picture
    mode = "L" if picture.mode in ("1", "L", "LA") else "RGB"
    mode += "A" if picture.has_transparency_data else ""
    return picture if picture.mode == mode else picture.convert(mode)


def _profile(picture: Image) -> bytes | None:
    named = picture.info.get("nclx_profile", {}).get("color_primaries")
    return picture.info.get("icc_profile") or (_display_p3() if named == _NCLX_DISPLAY_P3 else None)


def _display_p3() -> bytes:
    """Builds a Display P3 profile, as a HEIC may name that profile without embedding it."""
    from PIL import ImageCms

    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    for tag, point in _DISPLAY_P3.items():
        (start,) = struct.unpack_from(">I", profile, profile.index(tag, 128) + 4)
        struct.pack_into(">3i", profile, start + 8, *(round(axis * 2**16) for axis in point))
    return bytes(profile)


def _in_srgb(picture: Image, profile: bytes | None) -> Image:
    from PIL import ImageCms

    colours = picture.convert(picture.mode.removesuffix("A"))
    if profile:
        # As browsers do, ignore a colour profile that is damaged or does not fit the picture.
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(
                colours, io.BytesIO(profile), srgb, outputMode="RGB"
            )
            colours = converted or colours
    result = colours.convert("RGB")
    if picture.mode.endswith("A"):
        result.putalpha(picture.getchannel("A"))
    return result


def _give_way_to_the_server() -> None:
    """Lowers this process's priority, and has Linux kill it first if memory runs out."""
    if sys.platform != "win32":
        os.nice(5)
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")


if __name__ == "__main__":
    _give_way_to_the_server()
    sys.exit(redraw(sys.stdin.buffer, int(sys.argv[1]), sys.stdout.buffer, sys.argv[2:]))
