"""Runs the README's first command as written: python -m tests.readme_check PATH_TO_A_FRESH_CLONE

Only the system's programs are on PATH. On Debian, pip may then install nothing outside a venv.
"""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

from tests.server import Remote, clean_environment

clone = Path(sys.argv[1])
command = re.search(r"^```\w*\n(.+)", (clone / "README.md").read_text(), re.MULTILINE)[1]
for page in ("quick-start.ru.md", "hosting.md"):
    assert command in (clone / "docs" / page).read_text(), f"{page} has another command"

env = clean_environment(PATH="/usr/bin:/bin", UV_NO_MANAGED_PYTHON="1")
env.pop("VIRTUAL_ENV", None)
options = {"cwd": clone, "env": env, "stdout": subprocess.PIPE, "text": True}
with subprocess.Popen(command, shell=True, start_new_session=True, **options) as shell:
    started = next((line for line in shell.stdout if "is running at" in line), None)
    assert started, "the command ended, and no site was started"
    try:
        assert "Play as" in Remote(re.search(r"http://[\w.:]+", started)[0]).page("/").text
    finally:
        os.killpg(shell.pid, signal.SIGTERM)
assert "home = /usr/bin\n" in (clone / ".venv" / "pyvenv.cfg").read_text()
print("The README's first command starts the demo on the system's own Python.")
