"""The files of one import, loose or in zips. Nothing is unpacked onto the disk."""

import base64
import io
import posixpath
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import IO
from urllib.parse import unquote

from games.markup.encoding import encoding_of
from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.transfer.sources import saved_pages
from games.transfer.sources.limits import (
    LARGEST_ARCHIVED_PAGE,
    LARGEST_PIECE,
    MB,
    MOST_FILES,
    MOST_SWELLING,
    MOST_UNPACKED,
)
from games.transfer.sources.messages import one_line

_PICTURES = (".jpg", ".jpeg", ".png", ".webp", ".heic", ".gif")
_INLINE_PICTURE = re.compile(
    r"data:image/(png|jpeg|webp|gif);base64,((?:[\w+/]{4})*[\w+/=]{4})", re.ASCII
)
_SAVED_FROM = re.compile(rb"<!-- saved from url=\(\d+\)(\S+) -->")
_DAMAGED_ZIP = _("The zip “%(file)s” is damaged, or was cut short.")


def names_a_picture(name: str) -> bool:
    return name.lower().endswith(_PICTURES)


@dataclass(frozen=True, eq=False)
class File:
    path: str
    size: int
    opener: Callable[[], IO[bytes]]
    in_zip: str = ""
    # For a page saved as one file: by address, its pictures' paths and its frames' addresses.
    saved: Mapping[str, str] = field(default_factory=dict)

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


@lru_cache(1)
def _resources(page: File) -> list[saved_pages.Resource]:
    """Only the page in use is kept in memory, and another is unpacked again when it is needed."""
    if page.size > LARGEST_ARCHIVED_PAGE:
        message = _("“%(file)s”: a page with its pictures takes %(most)s MB at most.")
        raise Refusal("too_large", message, file=page.name, most=LARGEST_ARCHIVED_PAGE // MB)
    with page.open() as stream:
        return saved_pages.resources(stream.read(), page.name)


def _resource(page: File, place: int) -> IO[bytes]:
    return io.BytesIO(_resources(page)[place].content)


def _contents(number: int, page: File) -> list[File]:
    """Unpacks a page that was saved as one file into its HTML and pictures. Others stay whole."""
    if page.is_picture or (page.in_zip and not page.path.lower().endswith(saved_pages.ENDINGS)):
        return [page]
    with page.open() as stream:
        if not saved_pages.is_one(stream.read(4096)):
            return [page]
    files, saved = [], {}
    for place, each in enumerate(_resources(page)):
        path = f"{page.path}-{number}-{place}.{each.media_type.partition('image/')[2]}"
        if names_a_picture(path):
            files.append(File(path, len(each.content), partial(_resource, page, place)))
            saved[each.address] = path
        saved.setdefault(each.frame_id, each.address)
    size = len(_resources(page)[0].content)
    return [File(page.path, size, partial(_resource, page, 0), saved=saved), *files]


def too_many_files() -> Refusal:
    return Refusal("too_large", _("An import takes %(most)s files at most."), most=MOST_FILES)


class Bundle(ExitStack):
    def __init__(self, named: Iterable[tuple[str, Path]]) -> None:
        super().__init__()
        self._named = named
        self.files: list[File] = []
        self.attached: set[File] = set()  # The files that messages have turned out to attach.
        self.gave_pictures = False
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
        self.files = [file for pair in enumerate(self.files) for file in _contents(*pair)]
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
        if inline := _INLINE_PICTURE.fullmatch(path):
            content = base64.b64decode(f"{inline[2]}==")
            return File(f"picture.{inline[1]}", len(content), partial(io.BytesIO, content))
        return next(file for file in self._by_name[posixpath.basename(path)] if file.path == path)

    def _find(self, address: str, beside: File, any_name: bool) -> File | None:
        """With `any_name`, finds a file that is not named as a picture too."""
        if "://" in address or address.startswith("//"):
            return None
        folder = posixpath.dirname(beside.path)
        for spelling in (address, unquote(address)):
            wanted = posixpath.normpath(posixpath.join(folder, spelling.replace("\\", "/")))
            named = [
                f for f in self._by_name.get(posixpath.basename(wanted), ()) if f is not beside
            ]
            # A file may match by its name alone, as uploads can lose or garble their folders.
            strays = [
                f
                for f in named
                if f.is_picture or (any_name and posixpath.dirname(f.path) == folder)
            ]
            found = [f for f in named if f.path == wanted and (f.is_picture or any_name)] or strays
            if len(found) == 1:
                return found[0]
        return None

    def picture(self, address: str, beside: File, any_name: bool = False) -> str | None:
        """The path of the picture that `beside` refers to by `address`, if it is here."""
        if address.startswith("data:"):
            return address if _INLINE_PICTURE.fullmatch(address) else None
        # Safari keeps a relative address in the page, and the whole one beside the picture.
        ending = f"/{address.lstrip('./')}"
        saved = (path for at, path in beside.saved.items() if at == address or at.endswith(ending))
        path = next(filter(names_a_picture, saved), None)
        if not path and (file := self._find(address, beside, any_name)):
            self.attached.add(file)
            path = file.path
        self.gave_pictures |= bool(path)
        return path

    def attached_picture(self, address: str, beside: File) -> str | None:
        """Like `picture`, but notes a file of any other kind as an attachment, not to be read."""
        self.note_attached(address, beside)
        return self.picture(address, beside)

    def note_attached(self, address: str, beside: File) -> None:
        if file := self._find(address, beside, any_name=True):
            self.attached.add(file)

    def original_address(self, frame: str, beside: File) -> str:
        """A browser saves a frame as a file, and notes in it where it came from."""
        if not (file := self._find(frame, beside, any_name=True)):
            return beside.saved.get(frame, frame)
        self.attached.add(file)
        with file.open() as stream:
            found = _SAVED_FROM.search(stream.read(4096))
        return found[1].decode(errors="replace") if found else frame
