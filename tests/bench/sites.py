"""Starting the servers under measurement."""

import json
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import asdict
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
def peer(folder, with_forum):
    """The floor, and django-machina beside it."""
    folder.mkdir()
    port = free_port()
    command = [sys.executable, "-m", "tests.bench.peer", str(folder), str(port)]
    if with_forum:
        command.append("--with-forum")
    with subprocess.Popen(command, cwd=ROOT, env=clean_environment()) as process:
        try:
            eventually(lambda: process.poll() is not None or listening(port), 300)
            seeded = json.loads((folder / "peer.json").read_text())
            yield SimpleNamespace(process=process, port=port, **seeded)
        finally:
            process.kill()


@contextmanager
def openphase(folder, sizes, processes=1, **env):
    """Filled by `demo`, then served by `serve`, so that filling counts in no figure."""
    # The limit on socket messages grows with this, and the benchmark sends heartbeats very fast.
    env["OPENPHASE_SOCKETS_PER_USER"] = "1000"
    lengths = ("--long-scene", "1000", "--long-scene", str(sizes.posts))
    filler = Server(folder, "demo", *lengths, program=OPENPHASE, **env)
    servers = [Server(folder, "serve", program=OPENPHASE, **env) for _ in range(processes)]
    try:
        filler.start(1800).kill()
        subprocess.run(
            [sys.executable, "-m", "tests.bench.seed", json.dumps(asdict(sizes))],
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

        def restart():
            """So that one section's memory does not count in the next."""
            for server in servers:
                server.kill()
                server.start()

        yield SimpleNamespace(
            servers=servers,
            ports=[server.start().port for server in servers],
            length=sizes.posts,
            restart=restart,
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
