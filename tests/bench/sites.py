"""Starting the servers under measurement."""

import json
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

from tests.server import (
    OPENPHASE,
    ROOT,
    Server,
    clean_environment,
    eventually,
    free_port,
    listening,
)


@contextmanager
def machina(folder):
    folder.mkdir()
    port = free_port()
    command = [sys.executable, "-m", "tests.bench.peer", str(folder), str(port)]
    with subprocess.Popen(command, cwd=ROOT, env=clean_environment()) as process:
        try:
            eventually(lambda: process.poll() is not None or listening(port), 300)
            yield SimpleNamespace(port=port, **json.loads((folder / "peer.json").read_text()))
        finally:
            process.kill()


@contextmanager
def openphase(folder, length, tables, open_scenes, sign_ins, processes=1, **env):
    """Filled by `demo`, then served by `serve`, so that filling counts in no figure."""
    lengths = ("--long-scene", "1000", "--long-scene", str(length))
    filler = Server(folder, "demo", *lengths, program=OPENPHASE, **env)
    servers = [Server(folder, "serve", program=OPENPHASE, **env) for _ in range(processes)]
    try:
        filler.start(1800).kill()
        subprocess.run(
            [sys.executable, "-m", "tests.bench.seed", *map(str, (tables, open_scenes, sign_ins))],
            cwd=ROOT,
            check=True,
            env=clean_environment(
                DJANGO_SETTINGS_MODULE="config.settings", OPENPHASE_DATA_DIR=str(folder), **env
            ),
        )
        if "DATABASE_URL" in env:
            filler.sql("ANALYZE")

        def seqs_of(scene):
            query = f"SELECT seq FROM games_entry WHERE scene_id = {scene.split('/')[2]} ORDER BY 1"
            return [seq for (seq,) in filler.sql(query)]

        yield SimpleNamespace(
            servers=servers,
            ports=[server.start().port for server in servers],
            length=length,
            seqs_of=seqs_of,
            long_scenes=filler.demo["long_scenes"],
            scene=filler.demo["wind"]["scene"],
            campaign=filler.demo["wind"]["campaign"],
            **json.loads((folder / "bench.json").read_text()),
        )
    finally:
        for server in (filler, *servers):
            server.kill()
    for server in servers:
        # Django logs a traceback for each body of too many parts, which one case sends.
        expected = server.log.count("ERROR django.security.TooManyFieldsSent")
        assert server.log.count("Traceback") <= expected, server.log
