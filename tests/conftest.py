import gc
import os
import shutil
import sys
from datetime import timedelta
from functools import partial

import pytest
from hypothesis import settings as hypothesis_settings

from games.rules.refusal import Refusal
from games.rules.registry import RULESETS
from tests import chat_services, migrated
from tests.caches import CacheCheck, clear_caches
from tests.dice import ScriptedDice
from tests.mailbox import Mailbox
from tests.options import fix_options
from tests.originals import Originals
from tests.prebuilt import Prebuilt
from tests.server import Server

# Containers often forbid byte code, and then each server that a test starts compiles Django anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


# These have the longest files. Starting with them lets the workers end together.
SLOWEST_FIRST = ("promises", "browser", "moderation", "config", "rules")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    rank = {folder: place for place, folder in enumerate(SLOWEST_FIRST)}
    items.sort(key=lambda item: (rank.get(item.path.parent.name, len(rank)), item.path))


def pytest_collection_finish():
    gc.freeze()  # As in the server: modules live for good, and need not be scanned again.
    gc.set_threshold(50_000)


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


@pytest.fixture(scope="session")
def cache_check():
    check = CacheCheck()
    with pytest.MonkeyPatch.context() as monkeypatch:
        check.install(monkeypatch)
        yield check


@pytest.fixture(autouse=True)
def cache_faults(cache_check):
    """Fails a test in which a cache held a mutable value, or gave a stale one."""
    cache_check.start_afresh()
    yield cache_check.faults
    faults = list(dict.fromkeys(cache_check.faults))
    cache_check.faults.clear()
    if faults:
        hint = "Was a row written outside an action, or without `mark_state_changed`?"
        pytest.fail("\n".join([hint, *faults]), pytrace=False)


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


@pytest.fixture(scope="session")
def django_db_setup(request, django_test_environment, django_db_blocker):
    if os.environ.get("TEST_DATABASE_URL"):
        request.getfixturevalue("django_db_setup")  # The one of pytest-django, which this replaces.
    else:
        with django_db_blocker.unblock():
            migrated.open_in_memory(keep_in=request.config.cache.mkdir("migrated"))


@pytest.fixture(scope="session")
def prebuilt_tables(django_db_setup, django_db_blocker):
    from tests.cast import Table

    with django_db_blocker.unblock():
        return {key: Prebuilt(partial(Table, key)) for key in RULESETS}


@pytest.fixture
def table_of(prebuilt_tables, db):
    """Gives what `Table(ruleset)` would, but quickly. It must be the test's first write."""
    return lambda ruleset: prebuilt_tables[ruleset].restore()


@pytest.fixture
def wind(table_of):
    return table_of("wind")


@pytest.fixture
def enigma(table_of):
    return table_of("enigma")


@pytest.fixture
def hours_pass(monkeypatch):
    """Moves the clock, with the site up all the while unless `down`."""
    from django.utils import timezone

    from games.models import DutyState
    from games.notify import alarms

    real_now, ahead = timezone.now, [timedelta()]
    monkeypatch.setattr(timezone, "now", lambda: real_now() + ahead[0])

    def advance(hours, down=False):
        alarms.ring_due()
        ahead[0] += timedelta(hours=hours)
        if not down:
            DutyState.objects.filter(name="heartbeat").update(at=timezone.now())
        alarms.ring_due()

    return advance


@pytest.fixture
def bot(settings):
    with chat_services.running(chat_services.BotApi) as server:
        fix_options(settings, telegram_token="1:token")
        settings.TELEGRAM_API = server.url
        yield server


@pytest.fixture
def mailbox(settings):
    box = Mailbox()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    yield box
    if box.server:
        box.server.stop()


@pytest.fixture
def discord(settings):
    with chat_services.running(chat_services.Webhooks) as server:
        settings.DISCORD_API = server.url
        yield server


@pytest.fixture
def sockets(db, monkeypatch):
    """Connects sockets, which hear of each action as it ends."""
    from tests.sockets import running_sockets

    monkeypatch.setattr("channels.db.close_old_connections", lambda: None)
    monkeypatch.setattr("django.db.transaction.on_commit", lambda run: run())
    monkeypatch.setattr("games.sockets.marks.thread", None)  # It has no way into our data.
    monkeypatch.setattr("games.sockets.marks.GATHER_SECONDS", 0)
    monkeypatch.setattr("games.sockets.pulse.FRESH_SECONDS", 0)
    monkeypatch.setattr("games.sockets.consumer._messages", {})  # Users' ids repeat between tests.
    with running_sockets() as running:
        monkeypatch.setattr("games.live.publish.send", running.deliver)
        yield running


@pytest.fixture
def published(monkeypatch):
    """Every message for the channel layer, as if each action had committed."""
    sent = []
    monkeypatch.setattr("django.db.transaction.on_commit", lambda run: run())
    monkeypatch.setattr("games.live.publish.send", sent.extend)
    return sent


@pytest.fixture(scope="session")
def originals(tmp_path_factory, worker_id):
    own = tmp_path_factory.getbasetemp()
    return Originals(own if worker_id == "master" else own.parent)  # Workers share theirs.


@pytest.fixture(scope="session")
def demo_folder(originals):
    """A filled demo on SQLite, to be copied and never changed."""
    return originals.folder()


@pytest.fixture
def launch(originals, tmp_path):
    """Starts servers, on PostgreSQL and Redis if the suite runs there, and ends them afterwards."""
    servers = []

    def start(*words, folder=None, sqlite=False, postgres=False, fork=True, **env):
        has_data = folder or "DATABASE_URL" in env
        folder = folder or tmp_path / f"site{len(servers)}"
        if not has_data:
            command = words[0] if words else "demo"
            if os.environ.get("TEST_DATABASE_URL") and not sqlite:
                postgres = True
                env.setdefault("REDIS_URL", os.environ.get("TEST_REDIS_URL", ""))
            shutil.copytree(originals.folder(command, postgres), folder)
            if postgres:
                env["DATABASE_URL"] = originals.database(command)
        elif not (folder / "static").exists():
            shutil.copytree(originals.folder() / "static", folder / "static")
        servers.append(Server(folder, *words, fork=fork, **env))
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
