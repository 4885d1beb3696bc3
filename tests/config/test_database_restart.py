"""PostgreSQL goes away and comes back, behind a relay on loopback."""

import socket
import socketserver
import threading
from contextlib import suppress
from urllib.parse import urlsplit

import pytest

from tests.cast import PASSWORD
from tests.server import Remote, at_once, eventually

WAITING = (
    "SELECT count(*) FROM pg_stat_activity "
    "WHERE wait_event_type = 'Lock' AND datname = current_database()"
)


def pour(source, sink):
    with suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, url):
        super().__init__(("127.0.0.1", 0), None)
        real, self.up, self.clients = urlsplit(url), True, []
        self.real_url, self.target = url, (real.hostname, real.port or 5432)
        user = "".join(real.netloc.rpartition("@")[:2])
        self.url = real._replace(netloc=f"{user}127.0.0.1:{self.server_address[1]}").geturl()

    def finish_request(self, client, address):
        self.clients.append(client)
        if self.up:
            with socket.create_connection(self.target) as database:
                for end in (client, database):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                threading.Thread(target=pour, args=(database, client), daemon=True).start()
                pour(client, database)

    def go_down(self):
        self.up = False
        for client in self.clients:
            with suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def relay(originals):
    with Relay(originals.database("serve")) as relay:
        threading.Thread(target=relay.serve_forever, args=(0.02,)).start()
        yield relay
        relay.shutdown()


@pytest.fixture
def ann(launch, relay):
    person = Remote(launch("serve", DATABASE_URL=relay.url, OPENPHASE_SIGNUP="open").url)
    person.submit("/accounts/signup/", username="ann", password1=PASSWORD)
    return person


def test_the_first_requests_after_a_restart_succeed(ann, relay):
    import psycopg

    with (
        psycopg.connect(relay.real_url) as requests_gate,
        psycopg.connect(relay.real_url) as duties_gate,
        psycopg.connect(relay.real_url, autocommit=True) as observer,
    ):
        # Requests that are held up overlap, so the site comes to hold many connections. The
        # deadline duty is held throughout, or it would find the dead ones before a request did.
        requests_gate.execute("LOCK TABLE django_session")
        duties_gate.execute("LOCK TABLE games_dutystate")

        def release():
            eventually(lambda: observer.execute(WAITING).fetchone()[0] >= 9)
            requests_gate.commit()

        at_once([*[lambda: ann.get("/inbox/")] * 8, release])
        relay.go_down()
        relay.up = True
    assert [ann.get("/inbox/").status_code for _ in range(8)] == [200] * 8


def test_health_is_503_while_the_database_is_down_even_with_a_session(ann, relay):
    relay.go_down()
    answer = ann.get("/healthz")
    assert answer.status_code == 503
    assert answer.json()["database"] == "down"
    relay.up = True
    assert ann.get("/healthz").status_code == ann.get("/inbox/").status_code == 200
