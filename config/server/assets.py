"""Static files: collected, hashed and compressed at start, and served beside the app."""

import hashlib
import re
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.files.base import ContentFile, File
from django.core.files.storage import storages
from django.core.management import call_command
from servestatic import ServeStaticASGI
from servestatic.storage import CompressedManifestStaticFilesStorage

from config.launch import CannotStart

_HASHED = re.compile(r"\.[0-9a-f]{12}\.\w+$")

# Comments and indentation are a seventh of our scripts and styles, even once they are compressed.
# ServeStatic's own minifying would break nested CSS.
_UNREAD = {
    "js": re.compile(rb"^ *//.*\n|^ +", re.MULTILINE),
    "css": re.compile(rb"^ */\*(?s:.*?)\*/\n|^ +", re.MULTILINE),
}


class Storage(CompressedManifestStaticFilesStorage):
    # Rewrite JS imports to hashed file names with our own narrow pattern, as Django's patterns
    # would also match comments in third-party scripts.
    patterns = (
        *CompressedManifestStaticFilesStorage.patterns,
        ("js/*.js", ((r'(?P<matched>"(?P<url>\.\.?/[\w-]+\.js)";)', '"%(url)s";'),)),
    )

    def _save(self, name: str, content: File[bytes]) -> str:
        if unread := _UNREAD.get(Path(name).parts[0]):
            content = ContentFile(unread.sub(b"", b"".join(content.chunks())))
        return str(super()._save(name, content))


def _sources() -> list[Path]:
    of_apps = (Path(app.path) / "static" for app in apps.get_app_configs())
    return [*settings.STATICFILES_DIRS, *filter(Path.is_dir, of_apps)]


def collect() -> None:
    files = sorted(path for root in _sources() for path in root.rglob("*") if path.is_file())
    listing = [(str(path), path.stat().st_mtime_ns, path.stat().st_size) for path in files]
    fingerprint = hashlib.sha256(repr(listing).encode()).hexdigest()
    marker = Path(settings.STATIC_ROOT) / ".collected"
    if not marker.exists() or marker.read_text() != fingerprint:
        print("Preparing the styles and scripts.", flush=True)
        call_command("collectstatic", interactive=False, clear=marker.exists(), verbosity=0)
        marker.write_text(fingerprint)


def with_static_files(application: Any) -> Any:
    collected = settings.STATIC_IS_COLLECTED
    server = ServeStaticASGI(
        application,
        autorefresh=not collected,
        max_age=60 if collected else 0,
        immutable_file_test=lambda path, url: bool(_HASHED.search(url)),
    )
    for root in [settings.STATIC_ROOT] if collected else _sources():
        server.add_files(str(root), prefix=settings.STATIC_URL)
    return server


def check_upload_storage() -> None:
    try:
        storages["default"]
    except (ImproperlyConfigured, KeyError, TypeError) as error:
        raise CannotStart(
            f"OPENPHASE_STORAGE cannot be used ({error}): check its BACKEND and OPTIONS."
        ) from None
