"""Makes games/adventures/ from the demo's mystery."""

import io
import re
import shutil
import tempfile
import zipfile

from tests.server import ROOT, Server


def exported(server, language):
    game = (server.demo["ru"] if language == "ru" else server.demo)["enigma"]
    gm, url = server.play_as(game["gm"]), f"{game['campaign']}adventure/"
    scenes = re.findall(r'name="scenes" value="(\d+)"', gm.page(url).source)
    return zipfile.ZipFile(io.BytesIO(gm.attempt(url, scenes=scenes).content))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        demo = Server(folder)
        try:
            demo.start()
            for each in ("en", "ru"):
                shutil.rmtree(ROOT / "games" / "adventures" / each, ignore_errors=True)
                exported(demo, each).extractall(ROOT / "games" / "adventures" / each)
        finally:
            demo.kill()
