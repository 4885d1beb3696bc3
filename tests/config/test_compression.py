import gzip

import pytest
from django.http import HttpResponse, StreamingHttpResponse
from django.test import RequestFactory

from config.server.compression import CompressionMiddleware

TEXT = "Паром отходит на рассвете. ".encode() * 100


def through(response, accepted="gzip, deflate, br, zstd"):
    request = RequestFactory().get("/", headers={"Accept-Encoding": accepted})
    return CompressionMiddleware(lambda request: response)(request)


def test_a_page_is_sent_as_gzip_with_its_new_length():
    response = through(HttpResponse(TEXT, headers={"Content-Length": len(TEXT)}))
    assert response["Content-Encoding"] == "gzip"
    assert gzip.decompress(response.content) == TEXT
    assert int(response["Content-Length"]) == len(response.content) < len(TEXT) / 10


def test_the_size_of_a_page_differs_from_one_time_to_the_next():
    assert len({len(through(HttpResponse(TEXT)).content) for _ in range(20)}) > 1


def test_a_client_that_takes_no_gzip_gets_the_page_as_it_is():
    response = through(HttpResponse(TEXT), accepted="identity")
    assert (response.content, response["Vary"]) == (TEXT, "Accept-Encoding")


@pytest.mark.parametrize(
    ("content", "headers"),
    [(b"short", {}), (TEXT, {"Content-Type": "image/webp"}), (TEXT, {"Content-Encoding": "br"})],
    ids=["short", "a picture", "compressed already"],
)
def test_what_would_gain_nothing_is_left_alone(content, headers):
    assert through(HttpResponse(content, headers=headers)).content == content


def test_a_download_is_compressed_as_it_goes():
    assert gzip.decompress(b"".join(through(StreamingHttpResponse([TEXT, TEXT])))) == TEXT * 2
