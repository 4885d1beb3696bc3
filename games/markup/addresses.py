import re
import threading
from collections.abc import Iterator
from urllib.parse import quote

from linkify_it import LinkifyIt

# A picture's key ends in its pixel size, so HTML can reserve space for it without a query.
PICTURE_KEY = r"[0-9a-f]{16}-[1-9]\d{0,3}x[1-9]\d{0,3}"
OUR_PICTURE = re.compile(rf"/pictures/({PICTURE_KEY})/")
ANY_CAMPAIGN = 0  # Stands for the campaign id in a [[link]]'s cached URL, until it is shown.
_SAFE = re.compile(r"(?:https?://|mailto:|/(?![/\\]))\S*", re.IGNORECASE)
_NO_SCHEME = re.compile(r"[\w-]+(?:\.[\w-]+)*\.[^\W\d_]{2,}(?:[/?#]\S*)?")

_linkify = LinkifyIt(options={"fuzzy_email": False})
# LinkifyIt keeps state while it scans, so threads take turns with this lock.
_one_at_a_time = threading.Lock()


def safe_address(typed: str) -> str | None:
    if _NO_SCHEME.fullmatch(typed):
        typed = f"https://{typed}"
    return typed.replace("<", "%3C").replace(">", "%3E") if _SAFE.fullmatch(typed) else None


def addresses_in(word: str) -> Iterator[tuple[int, int, str]]:
    with _one_at_a_time:
        matches = _linkify.match(word) or ()
    for match in matches:
        if address := safe_address(match.url):
            yield match.index, match.last_index, address


def picture_address(key: str) -> str:
    return f"/pictures/{key}/"


def picture_size(key: str) -> tuple[int, int]:
    width, _x, height = key.partition("-")[2].partition("x")
    return int(width), int(height)


def wiki_address(campaign_id: int, name: str) -> str:
    """A [[link]]'s URL holds only the typed name, which is resolved for each reader who clicks."""
    return f"/c/{campaign_id}/named/?name={quote(name, safe='')}"
