"""The `openphase` command, cut short at a step of its work on the database or the data folder.

A step is a migration being recorded, a statement on PostgreSQL, or a file being opened by SQLite,
renamed or removed. These variables say what happens:

TEST_KILL_AT     A pattern. The process kills itself at the first step that it matches.
TEST_LEFTOVERS   A folder. At each step it gets a copy of the data folder, as a kill leaves it.
TEST_FILE_BYTES  No file can grow past this, as on a disk that fills.
TEST_FREE_BYTES  The disk says that it has this much room.
"""

import os
import re
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from django.db.backends.signals import connection_created

from config.commands import cli

SITE = sys.argv[sys.argv.index("--data-dir") + 1]


def step(name):
    if re.search(os.environ.get("TEST_KILL_AT", "(?!)"), name):
        os.kill(os.getpid(), signal.SIGKILL)
    if leftovers := os.environ.get("TEST_LEFTOVERS"):
        # In another process, as closing a file here would free SQLite's locks on it.
        copy = Path(leftovers) / f"{len(os.listdir(leftovers)):03}"
        subprocess.run(["cp", "-R", SITE, copy], check=True)


def watch_files(event, arguments):
    if event in ("sqlite3.connect", "os.rename", "shutil.rmtree") and SITE in str(arguments):
        step(f"{event} {arguments}")


def watch_statements(execute, sql, parameters, many, context):
    result = execute(sql, parameters, many, context)
    if 'INTO "django_migrations"' in sql or context["connection"].vendor == "postgresql":
        step(f"{context['connection'].vendor} {sql} {parameters}")
    return result


def watch_connection(connection, **details):
    if watch_statements not in connection.execute_wrappers:
        connection.execute_wrappers.append(watch_statements)


if most := int(os.environ.get("TEST_FILE_BYTES", 0)):
    resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))
if free := int(os.environ.get("TEST_FREE_BYTES", 0)):
    usage = shutil.disk_usage(SITE)._replace(free=free)
    shutil.disk_usage = lambda path: usage
connection_created.connect(watch_connection)
sys.addaudithook(watch_files)
cli.main()
