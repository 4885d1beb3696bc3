"""Long jobs run in child processes, so that they do not hold the web server's GIL."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import IO

import django
from django.conf import settings

from config import locks
from config.launch import launch


def command_for(module: str) -> tuple[list[str], dict[str, str]]:
    """The words and environment that run one of our modules, and no namesake in this folder."""
    ours = {"PYTHONPATH": str(Path(__file__).parents[2])}
    return [sys.executable, "-P", "-m", module], os.environ | ours


def spawn(module: str, lock: IO[str], *words: str) -> "subprocess.Popen[bytes]":
    command, env = command_for(module)
    launched = json.dumps({"data_dir": str(settings.DATA_DIR), "demo": launch.demo})
    return subprocess.Popen(
        [*command, launched, *words],
        stdin=subprocess.PIPE,
        env=env,
        # The child inherits its job's lock, so the lock outlasts a killed server.
        pass_fds=[lock.fileno()] if locks.AVAILABLE else [],
    )


def run_to_the_end(module: str, lock: IO[str], *words: str) -> int:
    with spawn(module, lock, *words) as child:
        return child.wait()


def _end_with_the_server() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def begin() -> list[str]:
    """A child's first call: sets Django up on the server's site, and returns the job's words."""
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    if sys.platform != "win32":
        os.nice(10)
    chosen = json.loads(sys.argv[1])
    launch.data_dir, launch.demo = Path(chosen["data_dir"]), chosen["demo"]
    launch.importing = True
    django.setup()
    return sys.argv[2:]
