import io
import json
import logging
import os
import socket

import pytest
from PIL import Image

from config import addresses, push_services
from config.environment import Environment, read_env_file
from config.launch import CannotStart
from config.logs import RedactingFormatter
from tests.server import ROOT, openphase

PLAIN = "OPENPHASE_SIGNUP=invite\nOPENPHASE_MAIL_FROM=Игры <a@b.org>\n"


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.encode(),
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        (
            ' # mine\n\n export OPENPHASE_SIGNUP = "invite"  \r\n'
            "OPENPHASE_MAIL_FROM\t=\t'Игры <a@b.org>' # me"
        ).encode(),
    ],
)
def test_an_env_file_as_people_save_it(tmp_path, saved):
    (tmp_path / "env").write_bytes(saved)
    assert read_env_file(tmp_path / "env") == {
        "OPENPHASE_SIGNUP": "invite",
        "OPENPHASE_MAIL_FROM": "Игры <a@b.org>",
    }


@pytest.mark.parametrize(
    ("saved", "message"),
    [(b"A=1\n\nOPENPHASE_SIGNUP: invite", "Line 3"), (PLAIN.encode("cp1251"), "UTF-8")],
)
def test_an_unreadable_env_file_is_named(tmp_path, saved, message):
    (tmp_path / "env").write_bytes(saved)
    with pytest.raises(CannotStart, match=message):
        read_env_file(tmp_path / "env")


@pytest.fixture
def read_names(tmp_path, monkeypatch):
    """Judges an env file's names against the real list of settings."""
    from config.settings import env as real

    def read(text):
        (tmp_path / "env").write_text(text, encoding="utf-8")
        monkeypatch.setenv("OPENPHASE_ENV_FILE", str(tmp_path / "env"))
        monkeypatch.delenv("DATABASE_URL", raising=False)
        env = Environment()
        env.known |= real.known
        env.refuse_misspellings()

    return read


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("SIGNUP", "OPENPHASE_SIGNUP"),
        ("sign_up", "OPENPHASE_SIGNUP"),
        ("OPEN_PHASE_SIGNUP", "OPENPHASE_SIGNUP"),
        ("OPENFASE_SIGNUP", "OPENPHASE_SIGNUP"),
        ("OPENPHASE-SIGNUP", "OPENPHASE_SIGNUP"),
        ("OPENPHASESIGNUP", "OPENPHASE_SIGNUP"),
        ("SMTP_URL", "OPENPHASE_SMTP_URL"),
        ("DATABSE_URL", "DATABASE_URL"),
        ("OPENPHASE_DATABASE_URL", "DATABASE_URL"),
        ("REDSI_URL", "REDIS_URL"),
    ],
)
def test_a_near_miss_in_the_env_file_is_refused(read_names, name, meant):
    with pytest.raises(CannotStart, match=f"{name.upper()} .* rename it to {meant},"):
        read_names(f"{name}=x\n")


@pytest.mark.parametrize(
    "name",
    [
        "POSTGRES_PASSWORD",
        "DATABASE_USER",
        "DATABASE_URL2",
        "OLD_DATABASE_URL",
        "DEBUG",
        "SECRET_KEY",
        "OPENPHASE_PORT",
        "OPENPHASE_DB",
        "OLD_OPENPHASE_SECRET_KEY",
        *("LANGUAGE", "TIME_ZONE", "DATA_DIR", "STORAGE"),
        "OPENAI_SECRET_KEY",
        "OPENHANDS_SECRET_KEY",
        "MY_DATABASE_URL",
    ],
)
def test_another_programs_name_in_the_env_file_gets_a_warning(read_names, capsys, name):
    read_names(f"{name}=hunter2\nOPENPHASE_SIGNUP=invite\n")
    warning = capsys.readouterr().err
    assert name in warning
    assert "hunter2" not in warning
    assert "SIGNUP" not in warning


def test_a_near_miss_beside_the_real_setting_is_another_programs(read_names, capsys):
    read_names("SMTP_URL=theirs\nOPENPHASE_SMTP_URL=ours\n")
    assert "SMTP_URL" in capsys.readouterr().err


def test_of_the_processs_variables_only_those_with_our_name_are_judged(
    read_names, monkeypatch, capsys
):
    monkeypatch.setenv("PUBLIC_URL", "x")
    read_names("")
    assert capsys.readouterr().err == ""
    monkeypatch.setenv("OPEN_PHASE_SIGNUP", "invite")
    with pytest.raises(CannotStart, match="OPENPHASE_SIGNUP"):
        read_names("")


def refusal(*words, **env):
    result = openphase(*words, **env)
    assert result.returncode == 1, result.stderr
    assert "Traceback" not in result.stderr, result.stderr
    return result.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("OPENPHASE_PUBLIC_URL", "play.example.org"),
        ("OPENPHASE_PUBLIC_URL", "https://example.org/games"),
        ("OPENPHASE_PUBLIC_URL", "https://play..example.org"),
        ("OPENPHASE_PUBLIC_URL", "https://play example.org"),
        ("OPENPHASE_TELEGRAM_API", "https://.example.org"),
        ("DATABASE_URL", "postgres://127.0.0.1"),
        ("OPENPHASE_SIGNUP", "maybe"),
        ("OPENPHASE_SIGN_UP", "invite"),
        ("OPENPHASE_WRITES_PER_MINUTE", "lots"),
        ("OPENPHASE_TIME_ZONE", "Moscow"),
        ("DATABASE_URL", "mysql://localhost/x"),
        ("OPENPHASE_TELEGRAM_TOKEN", "x"),
        ("OPENPHASE_PUSH_SERVICES", "*"),
        ("OPENPHASE_PUSH_SERVICES", "*.com"),
        ("OPENPHASE_PUSH_SERVICES", "http://push.example.org"),
        ("OPENPHASE_STORAGE", '{"BACKEND": "no.such.Storage"}'),
        ("DATABASE_URL", f"postgres:///x?host={os.devnull}"),
    ],
)
def test_a_wrong_setting_stops_the_start_with_a_sentence(tmp_path, name, value):
    assert name in refusal("serve", "--port", 0, "--data-dir", tmp_path, **{name: value})


def test_a_busy_port_an_unusable_folder_and_a_demo_on_the_network_are_refused(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "--port" in refusal("serve", "--port", busy.getsockname()[1], "--data-dir", tmp_path)
    (tmp_path / "file").touch()
    assert "--data-dir" in refusal("serve", "--port", 0, "--data-dir", tmp_path / "file" / "site")
    assert "stays on this machine" in refusal("demo", "--host", "0.0.0.0")


def test_a_host_that_is_no_name_is_refused(tmp_path):
    assert "--host" in refusal("serve", "--host", "a..b", "--data-dir", tmp_path)


def test_under_https_the_deployment_check_is_clean_and_no_migration_is_missing(tmp_path):
    env = {"OPENPHASE_PUBLIC_URL": "https://play.example.org", "OPENPHASE_DATA_DIR": str(tmp_path)}
    assert "no issues" in openphase("check", "--deploy", **env).stdout
    assert openphase("makemigrations", "--check", "--dry-run", **env).returncode == 0


@pytest.mark.parametrize(
    ("address", "named", "services"),
    [
        ("https://a.test", "", push_services.origins(push_services.KNOWN)),
        ("https://a.test", "B.test, *.c.test:8443", ["https://b.test", "https://*.c.test:8443"]),
        ("https://a.test", "off", []),
        ("http://a.test", "b.test", []),
        ("", "", []),
        ("", "b.test", ["https://b.test"]),
    ],
)
def test_push_is_on_under_https_and_on_loopback_only_if_asked(tmp_path, address, named, services):
    env = {"OPENPHASE_PUBLIC_URL": address, "OPENPHASE_PUSH_SERVICES": named}
    listing = openphase("diffsettings", OPENPHASE_DATA_DIR=str(tmp_path), **env).stdout
    assert f"PUSH_SERVICES = {services}" in listing


def test_every_setting_is_in_the_hosting_guide(settings):
    from config.settings import env

    guide = (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8")
    assert [name for name in env.known if f"| `{name}` |" not in guide] == []


def test_listening_everywhere_answers_to_the_machines_own_addresses(monkeypatch):
    monkeypatch.setattr(addresses, "network_addresses", lambda: ["192.168.1.5"])
    assert addresses.names_for("0.0.0.0")[0] == "192.168.1.5"
    assert "192.168.1.5" not in addresses.names_for("127.0.0.1")


def test_logs_hold_no_tokens():
    paths = (
        "/join/SECRET/ /ws/table/SECRET/ /setup/SECRET/ "
        "/accounts/password/reset/key/SECRET/ /bot1:SECRET/x db://a:SECRET@b"
    )
    assert "SECRET" not in RedactingFormatter().format(logging.makeLogRecord({"msg": paths}))


def test_uploads_go_through_the_storage_setting(launch, tmp_path):
    storage = {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"location": os.fspath(tmp_path / "elsewhere")},
    }
    marta, picture = launch(OPENPHASE_STORAGE=json.dumps(storage)).play_as("marta"), io.BytesIO()
    Image.new("RGB", (9, 9)).save(picture, "PNG")
    marta.post(
        "/characters/1/edit/",
        marta.page("/characters/1/edit/").form("sheet").fields,
        files={"upload": picture.getvalue()},
    )
    assert len(list((tmp_path / "elsewhere").rglob("*.webp"))) == 1
