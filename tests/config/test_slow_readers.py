"""Daphne and Twisted as they are, with a socket that the test can fill."""

import asyncio
from types import SimpleNamespace

from daphne.http_protocol import HTTPFactory
from twisted.internet.error import ConnectionDone
from twisted.internet.testing import StringTransport
from twisted.python.failure import Failure

from config.server.daphne_server import BoundedServer

CHUNKS = 3


class Download:
    """Its socket is full from the first chunk on."""

    def __init__(self):
        self.made, self.socket = 0, StringTransport()
        server = BoundedServer(self.application, endpoints=["unused"])
        server.connections, server.http_factory = {}, HTTPFactory(server)
        server.listen_success(SimpleNamespace())
        self.connection = server.http_factory.buildProtocol(None)
        self.connection.makeConnection(self.socket)
        self.connection.dataReceived(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")

    async def application(self, scope, receive, send):
        await send({"type": "http.response.start", "status": 200})
        for self.made in range(1, CHUNKS + 1):
            await send({"type": "http.response.body", "body": b"chunk", "more_body": True})
            if self.made == 1:
                self.socket.producer.pauseProducing()
        await send({"type": "http.response.body"})


async def stalled(then=lambda download: None):
    download = Download()
    await asyncio.sleep(0)
    then(download)
    await asyncio.sleep(0)
    return download.made, download.socket.value()


def test_a_download_waits_while_its_socket_is_full():
    made, _sent = asyncio.run(stalled())
    assert made == 2  # The second is the one that finds it full.


def test_a_download_goes_on_to_its_end_once_there_is_room():
    _made, sent = asyncio.run(stalled(lambda download: download.socket.producer.resumeProducing()))
    assert sent.endswith(b"5\r\nchunk\r\n" * CHUNKS + b"0\r\n\r\n")


def test_a_download_waits_no_longer_once_its_reader_has_gone():
    gone = Failure(ConnectionDone())
    made, _sent = asyncio.run(stalled(lambda download: download.connection.connectionLost(gone)))
    assert made == CHUNKS
