import tempfile
import zipfile
from collections.abc import Iterable, Iterator

from django.conf import settings

Content = bytes | Iterable[str]
"""A file in a zip. Bytes are stored uncompressed, and text is compressed."""


def zipped(files: Iterable[tuple[str, Content]]) -> Iterator[bytes]:
    """Streams a zip through a temporary file, as some readers need sizes in file headers."""
    with tempfile.TemporaryFile(dir=settings.DATA_DIR) as scratch:
        sent = 0

        def unsent() -> Iterator[bytes]:
            nonlocal sent
            scratch.seek(sent)
            while chunk := scratch.read(2**18):
                sent += len(chunk)
                yield chunk

        with zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files:
                if isinstance(content, bytes):
                    archive.writestr(name, content, zipfile.ZIP_STORED)
                else:
                    with archive.open(name, "w") as file:
                        for text in [content] if isinstance(content, str) else content:
                            file.write(text.encode())
                            # Downloads take turns on one thread, a chunk at a time, so yield even
                            # with no bytes to send.
                            yield b""
                yield from unsent()
        yield from unsent()
