"""The real server as a subprocess on loopback, and clients for it."""

import json
import os
import secrets
import socket
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from websockets.sync.client import connect

from tests import processes
from tests.pages import Page, Visitor

ROOT = Path(__file__).parent.parent
OPENPHASE = [sys.executable, "-m", "config"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(check, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def clean_environment(**extra):
    ours = ("OPENPHASE_", "DJANGO_", "DATABASE_URL", "REDIS_URL")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return {**inherited, "OPENPHASE_ENV_FILE": os.devnull, "LC_ALL": "C.UTF-8", **extra}


def openphase(*words, module="config", **env):
    """Runs the command to its end."""
    command, env = [sys.executable, "-m", module, *map(str, words)], clean_environment(**env)
    process = processes.start(command, ROOT, env, fork=True, stderr=subprocess.PIPE)
    with process.stdout, process.stderr, ThreadPoolExecutor(2) as readers:
        said = [readers.submit(stream.read) for stream in (process.stdout, process.stderr)]
        try:
            code = process.wait(120)
        finally:
            process.kill()
        return subprocess.CompletedProcess(command, code, *(text.result() for text in said))


def new_postgres(template="template0"):
    """The address of a new database: an empty one, or a copy of `template`."""
    admin_url = os.environ.get("TEST_POSTGRES_URL") or os.environ.get("TEST_DATABASE_URL")
    if not admin_url:
        pytest.skip("set TEST_POSTGRES_URL to a PostgreSQL server that may create databases")
    import psycopg

    name = f"openphase_{secrets.token_hex(6)}"
    with psycopg.connect(admin_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} ENCODING 'UTF8' TEMPLATE {template}")
    return f"{admin_url.rpartition('/')[0]}/{name}"


class Server:
    """`fork` starts it sooner, but skips the interpreter's own start: see processes.py."""

    def __init__(self, folder, *words, program=None, fork=False, cwd=ROOT, **env):
        self.folder, self.words, self.cwd = Path(folder), words or ("demo",), cwd
        self.port, self.lines, self.process = free_port(), [], None
        self.url = f"http://127.0.0.1:{self.port}"
        self.program = program or [sys.executable, "-m", "tests.run_server"]
        self.fork = fork
        self.folder.mkdir(exist_ok=True)
        self.dice_file = self.folder / "dice"
        self.dice_file.write_text("")
        self.env = {
            "OPENPHASE_WRITES_PER_MINUTE": "100000",
            "TEST_DICE_FILE": str(self.dice_file),
            **env,
        }

    def start(self, seconds=120):
        where = ["--port", str(self.port), "--data-dir", str(self.folder)]
        command, env = [*self.program, *self.words, *where], clean_environment(**self.env)
        self.process = processes.start(command, self.cwd, env, fork=self.fork)
        earlier = len(self.lines)
        reader = threading.Thread(target=self._read, args=(self.process.stdout,), daemon=True)
        reader.start()

        def is_up():
            # Listening is not enough, as the command tries its port before the slow work.
            return "is running at" in "".join(self.lines[earlier:]) and listening(self.port)

        eventually(lambda: self.process.poll() is not None or is_up(), seconds)
        if self.process.poll() is not None:
            reader.join(5)  # Its last words say why.
            raise AssertionError(self.log)
        return self

    def _read(self, output):
        with output:
            for line in output:
                self.lines.append(line)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    @property
    def log(self):
        return "".join(self.lines)

    @property
    def demo(self):
        return json.loads((self.folder / "demo.json").read_text())

    def script(self, *rolls):
        self.dice_file.write_text("".join(" ".join(map(str, faces)) + "\n" for faces in rolls))

    def sql(self, query):
        if url := self.env.get("DATABASE_URL"):
            import psycopg

            with psycopg.connect(url) as connection:
                cursor = connection.execute(query)
                return cursor.fetchall() if cursor.description else []
        with closing(sqlite3.connect(self.folder / "openphase.sqlite3", timeout=30)) as connection:
            connection.isolation_level = None
            return connection.execute(query).fetchall()

    def count(self, table):
        return self.sql(f"SELECT count(*) FROM games_{table}")[0][0]

    def play_as(self, name):
        client = Remote(self.url)
        client.submit("/", username=name)
        return client


class Remote(Visitor):
    def __init__(self, url, **options):
        self.url = url
        self.http = httpx.Client(
            base_url=url,
            timeout=60,
            trust_env=False,
            headers={"Origin": url},
            **{"verify": False, **options},
        )

    def get(self, path, **options):
        return self.http.get(path, **options)

    def post(self, path, fields, **options):
        return self.http.post(path, data=fields, **options)

    def sign_in(self, name, password):
        self.submit("/accounts/login/", "login", login=name, password=password)
        return self

    def remove_member(self, pk, **values):
        """As a GM does in the admin, through its confirmation page."""
        url = "/admin/games/membership/"
        token = self.http.cookies[next(name for name in self.http.cookies if "csrf" in name)]
        asked = self.post(
            url, {"csrfmiddlewaretoken": token, "action": "remove", "_selected_action": pk}
        )
        assert self.send(Page(asked.text).form("command"), url, **values).status_code == 302

    @property
    def cookie(self):
        return "; ".join(f"{cookie.name}={cookie.value}" for cookie in self.http.cookies.jar)

    def socket(self, path, origin=None, **options):
        address = f"{self.url.replace('http', 'ws')}/ws{path}"
        return connect(
            address,
            origin=origin or self.url,
            additional_headers={"Cookie": self.cookie},
            proxy=None,
            **options,
        )


def at_once(jobs):
    """Run the jobs on threads that start together, and return their results."""
    barrier = threading.Barrier(len(jobs))
    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(lambda job: (barrier.wait(), job())[1], jobs))


def frames(connection, quiet=0.5):
    """Every frame until the socket has been quiet for a while."""
    heard = []
    try:
        while True:
            heard.append(connection.recv(quiet))
    except TimeoutError:
        return heard
