"""Proves an installed `openphase`: python -m tests.install_check PATH_TO_THE_COMMAND"""

import re
import sys
import tempfile
from pathlib import Path

from tests.server import Remote, Server

with tempfile.TemporaryDirectory() as folder:
    for word in ("demo", "serve"):
        server = Server(Path(folder) / word, word, program=[sys.argv[1]], cwd=folder)
        try:
            client = Remote(server.start().url)
            page = client.get("/", headers={"Accept-Language": "ru"}).text
            assert "Словесные игры" in page
            assert all(
                client.get(path).status_code == 200 for path in re.findall(r'/static/[^"]+', page)
            )
            if word == "demo":
                server.play_as("marta").submit(server.demo["wind"]["scene"], "roll")
        finally:
            server.kill()
print(f"{sys.argv[1]} serves pages, static files and Russian.")
