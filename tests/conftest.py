import os
import shutil
import sys
from datetime import timedelta

import pytest
from hypothesis import settings as hypothesis_settings

from games.rules.refusal import Refusal
from tests.caches import clear_caches
from tests.dice import ScriptedDice
from tests.server import Server, new_postgres

# Containers often forbid byte code, and then each server that a test starts compiles Django anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Nothing may skip in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def clean_slate():
    from django.utils import timezone, translation

    clear_caches()
    yield
    translation.deactivate()
    timezone.deactivate()


@pytest.fixture
def dice(monkeypatch):
    scripted = ScriptedDice()
    monkeypatch.setattr("games.actions.dice.roll", scripted)
    yield scripted
    assert not scripted.rolls, "scripted rolls were left over"


@pytest.fixture
def refusals(monkeypatch):
    """The code of each refusal so far, which unlike its wording is the same in every language."""
    codes, construct = [], Refusal.__init__

    def note(refusal, code, *args, **params):
        codes.append(code)
        construct(refusal, code, *args, **params)

    monkeypatch.setattr(Refusal, "__init__", note)
    return codes


@pytest.fixture
def wind(db):
    from tests.cast import Table

    return Table("wind")


@pytest.fixture
def enigma(db):
    from tests.cast import Table

    return Table("enigma")


@pytest.fixture
def hours_pass(monkeypatch):
    """Moves the clock, with the site up all the while unless `down`."""
    from django.utils import timezone

    from games.models import DutyState
    from games.notify import clock

    real_now, ahead = timezone.now, [timedelta()]
    monkeypatch.setattr(timezone, "now", lambda: real_now() + ahead[0])

    def advance(hours, down=False):
        clock.tick()
        ahead[0] += timedelta(hours=hours)
        if not down:
            DutyState.objects.filter(name="heartbeat").update(at=timezone.now())
        clock.tick()

    return advance


@pytest.fixture
def published(monkeypatch):
    """Every message for the channel layer, as if each action had committed."""
    sent = []
    monkeypatch.setattr("django.db.transaction.on_commit", lambda run: run())
    monkeypatch.setattr("games.live.publish.send", sent.extend)
    return sent


@pytest.fixture(scope="session")
def demo_folder(tmp_path_factory):
    """A filled demo, made once, for servers to start from copies of."""
    server = Server(tmp_path_factory.mktemp("demo")).start()
    server.kill()
    return server.folder


@pytest.fixture
def launch(demo_folder, tmp_path):
    """Starts servers, on PostgreSQL and Redis if the suite runs there, and ends them afterwards."""
    servers = []

    def start(*words, folder=None, sqlite=False, **env):
        if os.environ.get("TEST_DATABASE_URL") and not (sqlite or folder or "DATABASE_URL" in env):
            env["DATABASE_URL"] = new_postgres()
            env.setdefault("REDIS_URL", os.environ.get("TEST_REDIS_URL", ""))
        folder = folder or tmp_path / f"site{len(servers)}"
        if not (folder / "static").exists():
            ready = not (words or folder.exists() or "DATABASE_URL" in env)
            part = "" if ready else "static"
            shutil.copytree(demo_folder / part, folder / part)
        servers.append(Server(folder, *words, **env))
        return servers[-1].start()

    yield start
    for server in servers:
        server.kill()
        print(server.log)


@pytest.fixture
def demo(launch):
    server = launch()
    yield server
    assert "Traceback" not in server.log
