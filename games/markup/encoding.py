from collections.abc import Collection
from functools import partial
from itertools import filterfalse, islice
from typing import IO

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# The encodings chardet may pick. Unrestricted, it often misreads short English or Russian.
USUAL = (*UNICODE, "cp1251", "cp1252", "cp866", "koi8-r")
# Sample 256 KB of a file to guess its encoding, to cover the 200 KB that chardet reads.
_BLOCK_BYTES, _MOST_BLOCKS = 32, 8000


def encoding_of(file: IO[bytes], among: Collection[str] | None = USUAL, head: int = 32) -> str:
    """Guesses a file's encoding from its first `head` bytes and its non-ASCII parts.

    chardet weighs only 16 KB, which plain ASCII would fill without giving it any evidence.
    """
    import chardet  # chardet is imported late: its first call takes 0.1 s and holds 30 MB for good.

    blocks = filterfalse(bytes.isascii, iter(partial(file.read, _BLOCK_BYTES), b""))
    sample = file.read(head) + b"".join(islice(blocks, _MOST_BLOCKS))
    found = chardet.detect(
        sample, include_encodings=among, no_match_encoding=None, prefer_superset=True
    )
    return found["encoding"] or "utf-8"
