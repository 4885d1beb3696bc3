"""The real settings, in a scratch folder. TEST_DATABASE_URL runs the suite on PostgreSQL."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

for _name in [name for name in os.environ if name.startswith("OPENPHASE_")] + [
    "DATABASE_URL",
    "REDIS_URL",
]:
    os.environ.pop(_name, None)
_folder = Path(tempfile.mkdtemp(prefix="openphase-tests-"))
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ |= {"OPENPHASE_DATA_DIR": str(_folder), "OPENPHASE_ENV_FILE": os.devnull}
if _url := os.environ.get("TEST_DATABASE_URL"):
    os.environ["DATABASE_URL"] = _url

from config.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WRITES_PER_MINUTE = 100_000
DISCORD_API = TELEGRAM_API = "http://127.0.0.1:9"  # Until a test starts its stand-in.
