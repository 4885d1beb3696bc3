"""SQLite's one write lock, among threads."""

import gc
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import ConnectionHandler, OperationalError, connections, transaction

from config.settings import sqlite_database
from games.actions.personal import impatiently


@pytest.fixture
def collector_off():
    gc.disable()
    yield
    gc.enable()


def test_collecting_garbage_under_the_lock_does_not_wait_for_a_waiting_writer(
    tmp_path, django_db_blocker, collector_off
):
    path, gave_up = tmp_path / "site.sqlite3", threading.Event()

    def give_up_and_then_wait():
        connections["default"] = ConnectionHandler({"default": sqlite_database(path)})["default"]
        with closing(connections["default"]):
            with pytest.raises(OperationalError), impatiently(), transaction.atomic():
                pass
            gave_up.set()
            with transaction.atomic():
                return "written"

    with django_db_blocker.unblock(), ThreadPoolExecutor(1) as thread:
        with closing(sqlite3.connect(path)) as holder:
            holder.execute("PRAGMA journal_mode=WAL")
            holder.execute("BEGIN IMMEDIATE")
            writer = thread.submit(give_up_and_then_wait)
            assert gave_up.wait(30)
            time.sleep(0.2)  # Until the writer is waiting inside SQLite.
            gc.collect()
        assert writer.result() == "written"
