"""A page saved with its pictures as one file: MHTML, or Safari's web archive."""

import email
import plistlib
import re
from typing import NamedTuple

from games.transfer.sources.messages import damaged_at

ENDINGS = (".mhtml", ".mht", ".webarchive")
_MHTML = re.compile(rb"(?:[\w-]+:.*\n|[ \t].*\n)*?content-type: *multipart/related", re.IGNORECASE)
_PLIST = b"bplist00"


class Resource(NamedTuple):
    address: str
    media_type: str
    content: bytes
    frame_id: str = ""  # What the page has in place of a frame's address.


def is_one(start: bytes) -> bool:
    return start.startswith(_PLIST) or bool(_MHTML.match(start))


def resources(content: bytes, name: str) -> list[Resource]:
    """The page, and then all that was saved with it."""
    with damaged_at(name, also=(RecursionError,)):
        found = _of_archive(content) if content.startswith(_PLIST) else _of_mhtml(content)
        page = next((each for each in found if "html" in each.media_type), None) or found[0]
        return [page, *(each for each in found if each is not page)]


def _of_archive(content: bytes) -> list[Resource]:
    archive = plistlib.loads(content)
    return [
        Resource(
            str(each.get("WebResourceURL", "")),
            str(each.get("WebResourceMIMEType", "")),
            memoryview(each["WebResourceData"]).tobytes(),
        )
        for each in (archive["WebMainResource"], *archive.get("WebSubresources", ()))
    ]


def _of_mhtml(content: bytes) -> list[Resource]:
    message = email.message_from_bytes(content)
    if message.defects:
        raise ValueError("It is cut short.")
    return [
        Resource(
            "".join(str(part.get("Content-Location", "")).split()),
            part.get_content_type(),
            payload,
            f"cid:{str(part.get('Content-ID', '')).strip('<>')}",
        )
        for part in message.walk()
        if isinstance(payload := part.get_payload(decode=True), bytes)
    ]
