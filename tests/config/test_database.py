"""What a start learns of the database, through Django's `MigrationExecutor`."""

import pytest
from django.db import connection

from config.commands import database
from config.launch import CannotStart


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
