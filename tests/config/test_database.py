"""What a start learns of the database, through Django's `MigrationExecutor`."""

import re
import sqlite3
from contextlib import closing

import pytest
from django.db import connection

from config.commands import database
from config.launch import CannotStart
from tests.server import new_postgres, openphase


def run(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)


def test_a_migrated_database_exists_and_lacks_nothing(db):
    assert database.migration_state() == (True, False)


def test_a_database_that_lacks_a_migration_is_behind(db):
    run("DELETE FROM django_migrations WHERE app = 'sessions'")
    assert database.migration_state() == (True, True)


def test_a_database_from_a_newer_release_is_refused(db):
    run("INSERT INTO django_migrations (app, name, applied) VALUES ('games', '9999', '2030-01-01')")
    with pytest.raises(CannotStart, match="newer"):
        database.migration_state()


def groundwork(folder):
    """All that migrating leaves in a new database, whatever the order of each table's columns."""
    queries = (
        "SELECT sql FROM sqlite_master WHERE sql IS NOT NULL",
        "SELECT app, name FROM django_migrations",
        "SELECT app_label, model FROM django_content_type",
        "SELECT codename FROM auth_permission",
    )
    address = f"{(folder / 'openphase.sqlite3').as_uri()}?mode=ro"
    with closing(sqlite3.connect(address, uri=True)) as file:
        statements, *rows = (set(file.execute(query)) for query in queries)
    return {frozenset(re.split(r', |" \((?=")|\)$', sql)) for (sql,) in statements}, rows


@pytest.mark.once
def test_the_demo_creates_the_database_that_the_migrations_would(originals):
    assert groundwork(originals.folder("demo")) == groundwork(originals.folder("serve"))


@pytest.mark.slow
def test_postgresql_is_told_to_compile_no_query(tmp_path):
    script = "from django.db import connection as c; print(*c.cursor().execute('SHOW jit'))"
    words = ("shell", "-v0", "-c", script, "--data-dir", tmp_path)
    assert openphase(*words, DATABASE_URL=new_postgres()).stdout == "('off',)\n"
