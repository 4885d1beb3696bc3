"""A restored site's identity, which the settings need before Django can open the database.

Each restore writes a new random identity into the database. It keeps the site apart from its
original in a shared Redis. It also tells whether a restore that was killed had replaced the
database, and so whether the archive's secret key is now the site's.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from config import data_dir
from config.launch import CannotStart

ROW = "identity"
_TABLE = "games_dutystate"
_QUERY = f"SELECT holder FROM {_TABLE} WHERE name = '{ROW}'"
# The name prefix of the file that holds a backup's secret key until its restore has finished.
_WAITING_KEY = f"{data_dir.KEY_FILE}-for-"


def read(database: dict[str, Any]) -> str:
    """The random id that the last restore wrote into a database, or "" if there was no restore."""
    if isinstance(database["NAME"], Path):
        return _from_file(database["NAME"])
    import psycopg

    known = {option.keyword.decode() for option in psycopg.pq.Conninfo.get_defaults()}
    given = {name: database[name.upper()] for name in ("user", "password", "host", "port")}
    given |= {"dbname": database["NAME"], **database["OPTIONS"]}
    address = {name: value for name, value in given.items() if name in known and value}
    try:
        with psycopg.connect(**address) as connection:
            row = connection.execute(_QUERY).fetchone()
    except psycopg.errors.UndefinedTable:
        return ""
    except psycopg.Error as error:
        raise CannotStart.without_database(error) from None
    return row[0] if row else ""


def _from_file(path: Path) -> str:
    # A missing or damaged database has no restore id. Raising here would stop the settings from
    # loading, and so block the restore that could repair it.
    if path.exists():
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path, 30)) as connection:
            return next((str(holder) for (holder,) in connection.execute(_QUERY)), "")
    return ""


def leave_key(folder: Path, identity: str, key: str) -> None:
    """Sets a backup's secret key aside until the restore has replaced the database."""
    data_dir.write_key(folder, key, _WAITING_KEY + identity)


def waiting_keys(folder: Path) -> list[Path]:
    return list(folder.glob(f"{_WAITING_KEY}*"))


def adopt_key(folder: Path, identity: str) -> None:
    with suppress(FileNotFoundError):
        data_dir.put_in_place(folder / (_WAITING_KEY + identity), folder / data_dir.KEY_FILE)
