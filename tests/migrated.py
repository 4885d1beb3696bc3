"""The tests' SQLite database, migrated once and kept between runs until a migration changes."""

import sqlite3
from contextlib import closing
from hashlib import sha256

from django.core.management import call_command
from django.db import connection

from config import locks
from tests.server import ROOT


def open_in_memory(keep_in):
    sources = [ROOT / "uv.lock", *sorted((ROOT / "games" / "migrations").glob("*.py"))]
    digest = sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
    kept = keep_in / f"{digest}.sqlite3"
    connection.close()
    connection.settings_dict["NAME"] = "file:memorydb_default?mode=memory&cache=shared"
    connection.ensure_connection()
    with locks.take(keep_in / "lock", alone=True, wait=True):
        if kept.exists():
            with closing(sqlite3.connect(kept)) as file:
                file.backup(connection.connection)
        else:
            call_command("migrate", verbosity=0)
            unfinished = kept.with_suffix(".unfinished")
            with closing(sqlite3.connect(unfinished)) as file:
                connection.connection.backup(file)
            unfinished.rename(kept)
