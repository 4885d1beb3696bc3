"""Starting Python programs quickly, as forks of a process that has imported their libraries.

Most of a server's start is imports. A fork still reads its own settings and sets Django up itself.
"""

import gc
import multiprocessing
import os
import runpy
import subprocess
import sys

from django.conf import settings
from django.db import connections

# Nothing here may read the settings or install Twisted's reactor, or all forks would share them.
PRELOADED = [
    __name__,
    "channels.generic.websocket",
    "daphne.http_protocol",
    "daphne.ws_protocol",
    "django.contrib.admin",
    "django.contrib.staticfiles.storage",
    "django.core.handlers.asgi",
    "django.core.management",
    "django.db.backends.sqlite3.base",
    "django.db.migrations.executor",
    "django.template.defaulttags",
    "django_stubs_ext",
    "games.markup.prose",
    "games.rules.engine",
    "psycopg",
    "redis.asyncio",
    "segno",
    "servestatic",
    "twisted.internet.asyncioreactor",
    "twisted.internet.endpoints",
]


def start(command, cwd, env, *, fork, stderr=subprocess.STDOUT):
    """A process whose output is piped. Only `python -m MODULE ...` can be a fork."""
    if fork and sys.platform == "linux":
        return Fork(command, cwd, env, stderr)
    return subprocess.Popen(
        command, cwd=cwd, env=env, stdout=subprocess.PIPE, stderr=stderr, encoding="utf-8"
    )


class Fork:
    """As much of `subprocess.Popen` as the tests use."""

    def __init__(self, command, cwd, env, stderr):
        python, flag, module, *words = command
        assert (python, flag) == (sys.executable, "-m")
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(PRELOADED)
        self.stdout, output = _pipe()
        self.stderr, errors = _pipe() if stderr == subprocess.PIPE else (None, output)
        self._process = context.Process(
            target=_run, args=(module, words, cwd, env, output, errors), daemon=True
        )
        with output, errors:
            self._process.start()
        self.pid, self.kill = self._process.pid, self._process.kill

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self._process.name, timeout)
        return self.poll()


def _pipe():
    """A text file to read, and an end that can be handed to a fork."""
    reader, writer = multiprocessing.Pipe(duplex=False)
    with reader:
        return open(os.dup(reader.fileno()), encoding="utf-8"), writer


def _redirect(descriptor, pipe):
    os.dup2(pipe.fileno(), descriptor)
    return open(descriptor, "w", buffering=1, encoding="utf-8", closefd=False)


def _run(module, words, cwd, env, output, errors):
    gc.freeze()  # Or each collection would touch, and so copy, every page of the libraries.
    gc.set_threshold(50_000)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.stdout, sys.stderr = _redirect(1, output), _redirect(2, errors)
    sys.argv[1:] = words
    try:
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    finally:
        for connection in connections.all(initialized_only=True) if settings.configured else ():
            connection.close()  # A fork ends without the clean-up that would do this.
