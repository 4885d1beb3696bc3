"""What becomes of the pictures that cameras, scanners and editors make."""

import io
import sys

import pytest
from django.core.exceptions import ValidationError
from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image, ImageOps

from games.forms.pictures import PictureField
from tests.cast import fresh
from tests.pictures import display_p3, encoded, exif, grey_inks, linear_grey, photo

SIZE, SIDE = (200, 100), 50
TURNED = (0x0112, 3, 1, b"\6\0\0\0")
# One colour, as Display P3 writes it and as sRGB does.
IN_P3, IN_SRGB = (200, 100, 50), (215, 93, 31)


def shown(content):
    upload = SimpleUploadedFile("picture", content)
    return Image.open(io.BytesIO(PictureField(longest_side=SIDE).clean(upload).content))


def colour(content):
    return shown(content).convert("RGBA").getpixel((25, 12))


def about(*channels):
    return pytest.approx((*channels, 255)[:4], abs=4)


@pytest.mark.parametrize(
    "mistyped",
    [(0x011A, 2, 3, b"72\0\0"), (0x0128, 2, 2, b"2\0\0\0"), (0x010F, 11, 1, b"\0\0\x80\x3f")],
    ids=["resolution as text", "unit as text", "maker as a number"],
)
def test_a_mistyped_exif_tag_does_not_stop_a_photo_being_turned(mistyped):
    content = encoded(Image.new("RGB", SIZE), "JPEG", exif=exif(TURNED, mistyped))
    assert shown(content).size == (25, 50)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_unreadable_exif_is_ignored(kind):
    content = encoded(Image.new("RGB", SIZE), kind, exif=b"Exif\0\0not a TIFF header")
    assert shown(content).size == (50, 25)


@pytest.mark.parametrize("orientation", range(2, 9))
def test_a_photo_stands_as_its_camera_says(orientation):
    image = Image.new("L", (48, 48))
    image.paste(255, (0, 0, 32, 16))
    content = encoded(image, "PNG", exif=exif((0x0112, 3, 1, bytes([orientation]))))
    ours, right = (
        shown(content).convert("L"),
        ImageOps.exif_transpose(Image.open(io.BytesIO(content))),
    )
    spots = [(x, y) for x in (8, 24, 40) for y in (8, 24, 40)]
    assert [ours.getpixel(spot) > 127 for spot in spots] == [
        right.getpixel(spot) > 127 for spot in spots
    ]


@pytest.mark.parametrize("size", [SIZE, (40, 20), (400, 200)])
def test_sixteen_bit_grey_keeps_its_shade(size):
    assert colour(encoded(Image.new("I;16", size, 100 * 257), "PNG")) == about(100, 100, 100)


@pytest.mark.parametrize(
    ("kind", "mode"),
    [("JPEG", "RGB"), ("PNG", "RGBA"), ("PNG", "P"), ("WEBP", "RGB"), ("HEIF", "RGB")],
)
def test_a_phones_wide_colours_are_converted(kind, mode):
    image = Image.new("RGB", SIZE, IN_P3).convert(mode, palette=Image.Palette.ADAPTIVE)
    assert colour(encoded(image, kind, icc_profile=display_p3())) == about(*IN_SRGB)


def test_a_heic_that_only_names_its_wide_colours_is_converted():
    named = {"color_primaries": 12, "transfer_characteristics": 13, "matrix_coefficients": 6}
    assert colour(encoded(Image.new("RGB", SIZE, IN_P3), "HEIF", **named)) == about(*IN_SRGB)


def test_a_grey_profile_is_converted():
    content = encoded(Image.new("L", SIZE, 128), "JPEG", icc_profile=linear_grey())
    assert colour(content) == about(188, 188, 188)


@pytest.mark.parametrize(
    ("profile", "expected"),
    [(grey_inks(), (119, 119, 119)), (None, (0, 255, 255))],
    ids=["its", "no"],
)
def test_cmyk_is_converted_by_its_profile_if_it_has_one(profile, expected):
    content = encoded(Image.new("CMYK", SIZE, (255, 0, 0, 0)), "JPEG", icc_profile=profile)
    assert colour(content) == about(*expected)


@pytest.mark.parametrize("profile", [b"rubbish", grey_inks()], ids=["damaged", "for CMYK"])
def test_an_unusable_profile_is_ignored(profile):
    assert colour(encoded(Image.new("RGB", SIZE, IN_P3), "PNG", icc_profile=profile)) == about(
        *IN_P3
    )


@pytest.mark.parametrize("mode", ["P", "1"])
def test_fine_lines_blend_when_they_shrink(mode):
    lines = Image.frombytes("L", SIZE, b"\0\xff" * 10_000).convert(mode)
    assert colour(encoded(lines, "PNG")) == about(128, 128, 128)


def test_half_transparency_outlives_a_colour_conversion():
    content = encoded(Image.new("RGBA", SIZE, (*IN_P3, 128)), "PNG", icc_profile=display_p3())
    assert colour(content) == about(*IN_SRGB, 128)


@pytest.mark.parametrize(
    ("mode", "clear", "ink"),
    [("P", 0, 1), ("L", 0, 200), ("I;16", 300, 50_000), ("RGB", (255, 0, 255), (0, 0, 0))],
)
def test_a_colour_marked_transparent_stays_so_and_leaves_no_fringe(mode, clear, ink):
    image = Image.new(mode, SIZE, clear)
    if mode == "P":
        image.putpalette([255, 0, 255, 0, 0, 0])
    for x in range(0, SIZE[0], 2):
        image.paste(Image.new(mode, (1, SIZE[1]), ink), (x, 0))
    assert colour(encoded(image, "PNG", transparency=clear))[3] == pytest.approx(128, abs=4)


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "MPO"])
def test_of_several_frames_the_first_is_kept(kind):
    first, second = Image.new("RGB", SIZE, IN_P3), Image.new("RGB", SIZE, "blue")
    assert colour(encoded(first, kind, save_all=True, append_images=[second])) == about(*IN_P3)


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "HEIF"])
def test_half_a_file_is_called_damaged(kind):
    content = photo(SIZE, kind)
    with pytest.raises(ValidationError, match="damaged"):
        shown(content[: len(content) // 2])


@pytest.mark.skipif(sys.platform != "linux", reason="the limits are Linux's")
@pytest.mark.parametrize(
    ("hardship", "kind"),
    [("ulimit -v 200000", "PNG"), ("ulimit -v 200000", "WEBP"), ("kill -KILL $$", "PNG")],
)
def test_a_picture_that_memory_cannot_hold_is_refused_as_such(
    hardship, kind, tmp_path, monkeypatch
):
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\n{hardship}\nexec "{sys.executable}" "$@"\n')
    python.chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(python))
    large = Image.new("RGB", (4000, 4000)) if kind == "WEBP" else Image.new("P", (7000, 7000))
    with pytest.raises(ValidationError, match="Try a smaller one"):
        shown(encoded(large, kind, lossless=True, method=0, quality=0, compress_level=1))


class ClientError(Exception):
    """As botocore's, it is no OSError."""


@pytest.fixture
def portrait_out_of_reach(wind, monkeypatch):
    def refuse(*args):
        raise ClientError("An error occurred (403) when calling the HeadObject operation")

    upload = SimpleUploadedFile("a.png", photo(SIZE, "PNG"))
    wind.ann.submit(f"{wind.anna.get_absolute_url()}edit/", "sheet", upload=upload)
    monkeypatch.setattr(FileSystemStorage, "open", refuse)
    return fresh(wind.anna).portrait_url


def test_a_picture_is_unavailable_while_storage_fails(wind, portrait_out_of_reach, caplog):
    response = wind.bo.get(portrait_out_of_reach)
    assert response.status_code == 503
    assert "max-age" not in response["Cache-Control"]
    assert "HeadObject" in caplog.text


def test_a_book_goes_without_pictures_while_storage_fails(wind, portrait_out_of_reach):
    book = b"".join(wind.bo.get(f"{wind.home}export.html")).decode()
    assert "Anna" in book
    assert book.endswith("</html>")
