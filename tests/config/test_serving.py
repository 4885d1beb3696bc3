import json
import os
import re
import shutil
import ssl
import subprocess

import httpx
import pytest

from config import data_dir
from tests.cast import PASSWORD
from tests.server import (
    ROOT,
    Remote,
    Server,
    at_once,
    clean_environment,
    eventually,
    free_port,
    listening,
)


@pytest.mark.smoke
def test_static_files_are_hashed_compressed_and_cached_and_pages_are_strict(demo):
    client = Remote(demo.url)
    page = client.get("/")
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    assert page.headers["Referrer-Policy"] == "strict-origin"
    style = client.get(re.search(r"/static/css/base\.\w{12}\.css", page.text)[0])
    assert style.headers["Content-Encoding"] == "gzip"
    assert "immutable" in style.headers["Cache-Control"]
    assert client.get("/healthz").status_code == 200
    assert client.get("/", headers={"Host": "evil.test"}).status_code == 400


def test_modules_import_each_other_by_their_hashed_names(demo):
    scripts = (demo.folder / "static" / "js").glob("*.????????????.js")
    # A module that is imported under two names runs twice.
    statement = re.compile(r'(?:from|import) "(.+)"')
    imported = [name for path in scripts for name in statement.findall(path.read_text())]
    assert imported
    assert [name for name in imported if not re.search(r"\.\w{12}\.js$", name)] == []


def test_a_scene_preloads_exactly_the_modules_that_its_script_imports(demo):
    needed, unread = set(), ["scene"]
    while unread:
        source = (ROOT / "static" / "js" / f"{unread.pop()}.js").read_text()
        found = set(re.findall(r'"\./([\w-]+)\.js";', source)) - needed
        needed |= found
        unread += found
    page = demo.play_as("marta").get(demo.demo["wind"]["scene"]).text
    assert set(re.findall(r'modulepreload" href="/static/js/([\w-]+)', page)) == needed


def test_the_demo_is_as_its_file_describes_it_and_is_filled_once(demo):
    site, posts = demo.demo, demo.count("entry")
    outsider = Remote(demo.url).sign_in(site["outsider"], site["password"])
    pages = ("campaign", "scene", "table")
    forms = {"wind": "roll", "enigma": "roll", "freeform": "post"}
    for table, form in [(each[key], forms[key]) for each in (site, site["ru"]) for key in forms]:
        assert demo.play_as(table["players"][0]).page(table["scene"]).has_form(form)
        assert [outsider.get(table[page]).status_code for page in pages] == [404, 404, 200]
    assert demo.count("membership") == demo.count("user") - 1  # Each but the outsider has one.
    demo.kill()
    assert (demo.start().demo, demo.count("entry")) == (site, posts)


@pytest.mark.slow
def test_the_demo_tells_each_step_of_its_first_start_and_repeats_none(tmp_path):
    server = Server(tmp_path, fork=True)

    def steps():
        server.lines.clear()
        server.start().kill()
        eventually(lambda: "Play as" in server.log)
        return [line.split()[0] for line in server.lines[:-2]]

    try:
        assert steps() == ["Creating", "Preparing", *["Playing"] * 8]
        assert steps() == []
    finally:
        server.kill()


def test_it_starts_on_a_terminal_that_knows_only_ascii(launch):
    server = launch(fork=False, PYTHONIOENCODING="ascii")
    eventually(lambda: "?Play as?" in server.log)


def test_a_second_server_without_redis_is_refused(launch):
    first = launch(sqlite=True)
    second = Server(first.folder)
    try:
        with pytest.raises(AssertionError, match="REDIS_URL"):
            second.start()
    finally:
        second.kill()


@pytest.mark.skipif(not os.environ.get("TEST_REDIS_URL"), reason="TEST_REDIS_URL is not set")
@pytest.mark.slow
def test_two_first_starts_at_once_make_one_site(tmp_path):
    servers = [Server(tmp_path, "serve", REDIS_URL=os.environ["TEST_REDIS_URL"]) for _ in "ab"]
    try:
        at_once([server.start for server in servers])
        eventually(lambda: all("/setup/" in server.log for server in servers))
        assert len({re.search(r"/setup/\S+", server.log)[0] for server in servers}) == 1
        assert [Remote(server.url).get("/").status_code for server in servers] == [200, 200]
    finally:
        for server in servers:
            server.kill()


def test_first_starts_at_once_agree_on_the_secret_key(tmp_path):
    assert len(set(at_once([lambda: data_dir.secret_key(tmp_path)] * 8))) == 1


def sign_up_attempts(client_for, count=12):
    """Refused forms cost no password hashing, and count against the limit all the same."""
    clients = [client_for(number) for number in range(count)]
    return [
        client.attempt("/accounts/signup/", username="", password1="").status_code
        for client in clients
    ]


def test_a_forged_header_does_not_fool_the_throttle(launch):
    server = launch("serve", REDIS_URL="", OPENPHASE_SIGNUP="open")

    def forger(number):
        client = Remote(server.url)
        client.http.headers["X-Forwarded-For"] = f"203.0.113.{number}"
        return client

    assert sign_up_attempts(forger)[-1] == 429


@pytest.mark.skipif(not shutil.which("caddy"), reason="there is no caddy on PATH")
def test_pages_and_sockets_work_through_caddy(launch, tmp_path):
    port = free_port()
    url = f"https://localhost:{port}"
    server = launch("serve", OPENPHASE_PUBLIC_URL=url, REDIS_URL="", OPENPHASE_SIGNUP="open")
    (tmp_path / "Caddyfile").write_text(
        "{\n admin off\n skip_install_trust\n auto_https disable_redirects\n}\n"
        f"localhost:{port} {{\n bind 127.0.0.1\n tls internal\n reverse_proxy "
        f"127.0.0.1:{server.port}\n}}\n"
    )
    home = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
    caddy = subprocess.Popen(
        ["caddy", "run"], cwd=tmp_path, env=clean_environment(**home), stderr=subprocess.DEVNULL
    )
    try:
        eventually(lambda: listening(port) and list(tmp_path.rglob("localhost.key")))
        trust = ssl.create_default_context(cafile=next(tmp_path.rglob("root.crt")))
        trust.verify_flags &= ~ssl.VERIFY_X509_STRICT

        def answers():
            try:
                return Remote(url, verify=trust).get("/healthz").status_code == 200
            except httpx.TransportError:
                return False

        eventually(answers)
        owner = Remote(url, verify=trust)
        owner.submit(
            re.search(rf"{url}(/setup/\S+)", server.log)[1],
            username="gm",
            password1=PASSWORD,
            password2=PASSWORD,
        )
        assert all(cookie.secure for cookie in owner.http.cookies.jar)
        campaign = owner.submit("/c/new/", title="Saga")
        owner.submit(f"{campaign}members/", "invite")
        assert f"{url}/join/" in owner.page(f"{campaign}members/").source
        with owner.socket("/s/1/", ssl=trust) as socket:
            owner.submit("/s/1/", "post", body="Hello")
            assert "Hello" in socket.recv(10)

        def visitor_from(address):
            return Remote(url, transport=httpx.HTTPTransport(verify=trust, local_address=address))

        assert sign_up_attempts(lambda number: visitor_from("127.0.0.2"))[-1] == 429
        assert sign_up_attempts(lambda number: visitor_from("127.0.0.3"), 1) == [200]
    finally:
        caddy.kill()
        caddy.wait()


@pytest.mark.skipif(not shutil.which("caddy"), reason="there is no caddy on PATH")
def test_while_the_site_is_down_the_recipes_caddy_logs_no_secret_link(tmp_path):
    recipe, port = (ROOT / "docs/deploy/Caddyfile").read_text(), free_port()
    recipe = recipe.replace(":8000", f":{free_port()}").replace("15s", "0s")
    (tmp_path / "Caddyfile").write_text(
        recipe.replace("play.example.org", f"http://127.0.0.1:{port}")
    )
    home = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
    here = {"cwd": tmp_path, "env": clean_environment(**home)}
    config = json.loads(subprocess.check_output(["caddy", "adapt"], **here))
    config["admin"] = {"disabled": True}
    config["apps"]["http"]["servers"]["srv0"]["listen"] = [f"127.0.0.1:{port}"]
    (tmp_path / "caddy.json").write_text(json.dumps(config))
    log = tmp_path / "log"
    with log.open("w") as output:
        caddy = subprocess.Popen(["caddy", "run", "--config", "caddy.json"], stderr=output, **here)
    try:
        eventually(lambda: listening(port))
        assert Remote(f"http://127.0.0.1:{port}").get("/join/SECRET/").status_code == 502
        eventually(lambda: "connection refused" in log.read_text())
        assert "SECRET" not in log.read_text()
    finally:
        caddy.kill()
        caddy.wait()
