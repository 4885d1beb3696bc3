"""The files of one import, loose or in zips. Nothing is unpacked onto the disk."""

import io
import posixpath
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import IO
from urllib.parse import unquote

from games.markup.encoding import encoding_of
from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.transfer.sources.limits import (
    LARGEST_PIECE,
    MB,
    MOST_FILES,
    MOST_SWELLING,
    MOST_UNPACKED,
)
from games.transfer.sources.messages import one_line

_PICTURES = (".jpg", ".jpeg", ".png", ".webp", ".heic")
_DAMAGED_ZIP = _("The zip “%(file)s” is damaged, or was cut short.")


def names_a_picture(name: str) -> bool:
    return name.lower().endswith(_PICTURES)


@dataclass(frozen=True)
class File:
    path: str
    size: int
    opener: Callable[[], IO[bytes]]
    in_zip: str = ""

    @property
    def name(self) -> str:
        return one_line(posixpath.basename(self.path), 120)

    @property
    def is_picture(self) -> bool:
        return names_a_picture(self.path)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self.opener() as stream:
                yield stream
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError):
            raise Refusal("damaged", _DAMAGED_ZIP, file=self.in_zip) from None

    @cached_property
    def encoding(self) -> str:
        with self.open() as stream:
            return encoding_of(stream)

    @contextmanager
    def open_text(self) -> Iterator[IO[str]]:
        try:
            with self.open() as stream:
                yield io.TextIOWrapper(stream, self.encoding)
        except UnicodeError:
            raise Refusal("damaged", _("The file is not in UTF-8. Save it as that.")) from None


class _SizeLimitedFile(io.FileIO):
    """Refuses huge reads, as zipfile reads a zip's whole directory at whatever size it claims."""

    def read(self, size: int | None = -1) -> bytes:
        if size and size > LARGEST_PIECE:
            raise too_many_files()
        return super().read(size)


def _opened(path: Path) -> IO[bytes]:
    return path.open("rb")


def too_many_files() -> Refusal:
    return Refusal("too_large", _("An import takes %(most)s files at most."), most=MOST_FILES)


class Bundle(ExitStack):
    def __init__(self, named: Iterable[tuple[str, Path]]) -> None:
        super().__init__()
        self._named = named
        self.files: list[File] = []
        self._by_name: dict[str, list[File]] = defaultdict(list)

    def load(self) -> "Bundle":
        for name, path in self._named:
            with path.open("rb") as file:
                is_zip = file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")
            loose = File(name, path.stat().st_size, partial(_opened, path))
            self.files += self._members(loose.name, path) if is_zip else [loose]
            if len(self.files) > MOST_FILES:
                raise too_many_files()
        if sum(file.size for file in self.files) > MOST_UNPACKED:
            message = _("Unpacked, the files may take %(most)s MB at most.")
            raise Refusal("too_large", message, most=MOST_UNPACKED // MB)
        for each in self.files:
            self._by_name[posixpath.basename(each.path)].append(each)
        return self

    def _members(self, name: str, path: Path) -> list[File]:
        try:
            archive = zipfile.ZipFile(self.enter_context(_SizeLimitedFile(path)))
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
            raise Refusal("damaged", _DAMAGED_ZIP, file=name) from None
        members = [m for m in archive.infolist() if not (m.is_dir() or "__MACOSX/" in m.filename)]
        if "[Content_Types].xml" in archive.NameToInfo or "mimetype" in archive.NameToInfo:
            message = _("“%(file)s” is a document. Save a spreadsheet as CSV, and bring that.")
            raise Refusal("unknown", message, file=name)
        if any(member.header_offset < 0 for member in members):
            raise Refusal("damaged", _DAMAGED_ZIP, file=name)
        # Refuse unusual compression methods, for which zipfile may unpack any amount in one read.
        usual = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if any(m.flag_bits & 1 or m.compress_type not in usual for m in members):
            message = _("The zip “%(file)s” has a password or a rare compression. Zip it anew.")
            raise Refusal("unknown", message, file=name)
        unpacked = sum(member.file_size for member in members)
        if unpacked > max(2 * MB, MOST_SWELLING * path.stat().st_size):
            message = _(
                "The zip “%(file)s” unpacks to over %(most)s times its size, as no game does."
            )
            raise Refusal("too_large", message, file=name, most=MOST_SWELLING)
        return [
            File(m.filename.replace("\\", "/"), m.file_size, partial(archive.open, m), name)
            for m in members
        ]

    def at(self, path: str) -> File:
        return next(file for file in self._by_name[posixpath.basename(path)] if file.path == path)

    def picture(self, address: str, beside: File) -> str | None:
        if "://" in address or address.startswith(("//", "data:")):
            return None
        for spelling in (address, unquote(address)):
            relative = spelling.replace("\\", "/")
            wanted = posixpath.normpath(posixpath.join(posixpath.dirname(beside.path), relative))
            alike = [f for f in self._by_name.get(posixpath.basename(wanted), ()) if f.is_picture]
            # A picture may match by file name alone, as uploads can lose or garble their folders.
            found = [file for file in alike if file.path == wanted] or alike
            if len(found) == 1:
                return found[0].path
        return None
