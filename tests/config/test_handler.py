"""The handler alone, between a scripted ASGI server and views of its own."""

import asyncio
import json
import threading

import pytest
from django.http import HttpResponse, JsonResponse, StreamingHttpResponse
from django.urls import path

from config.server.handler import PooledHandler


def echo(request, name):
    seen = {
        "name": name,
        "query": request.GET.dict(),
        "form": request.POST.dict(),
        "cookies": request.COOKIES,
        "address": request.META["REMOTE_ADDR"],
        "secure": request.is_secure(),
        "proto": request.headers.get("X-Forwarded-Proto"),
    }
    return JsonResponse(seen)


class Site:
    """Stands in for the root URL configuration."""

    def __init__(self):
        self.handler, self.urlpatterns = PooledHandler(), [path("echo/<name>/", echo)]

    def route(self, view):
        self.urlpatterns.append(path(view.__name__, view))

    async def request(self, address, *messages, **scope):
        inbox, sent = asyncio.Queue(), []
        for message in messages or [{"type": "http.request"}]:
            inbox.put_nowait(message)

        async def send(message):
            sent.append(message)

        usual = {
            "type": "http",
            "http_version": "1.1",
            "method": "GET",
            "scheme": "http",
            "query_string": b"",
            "headers": [],
            "client": ["192.0.2.7", 1],
        }
        await self.handler({**usual, "path": address, **scope}, inbox.get, send)
        return sent

    def echo(self, *messages, name="a", **scope):
        return json.loads(
            asyncio.run(self.request(f"/echo/{name}/", *messages, **scope))[1]["body"]
        )


@pytest.fixture
def site(settings):
    settings.MIDDLEWARE, settings.ALLOWED_HOSTS = [], ["*"]
    settings.ROOT_URLCONF = site = Site()
    return site


def test_a_view_gets_the_path_and_the_query_in_any_script(site):
    seen = site.echo(name="Марта", query_string=b"q=%D1%8F")
    assert (seen["name"], seen["query"]) == ("Марта", {"q": "я"})


def test_a_view_gets_the_clients_address_and_scheme(site):
    seen = site.echo(scheme="https")
    assert (seen["address"], seen["secure"]) == ("192.0.2.7", True)


def test_a_form_that_came_in_chunks_with_no_length_is_whole(site):
    seen = site.echo(
        {"type": "http.request", "body": b"body=on", "more_body": True},
        {"type": "http.request", "body": b"ce"},
        method="POST",
        headers=[(b"content-type", b"application/x-www-form-urlencoded")],
    )
    assert seen["form"] == {"body": "once"}


def test_cookies_may_come_in_several_headers(site):
    seen = site.echo(headers=[(b"cookie", b"a=1"), (b"cookie", b"b=2")])
    assert seen["cookies"] == {"a": "1", "b": "2"}


def test_a_header_with_underscores_does_not_pass_for_one_with_hyphens(site):
    assert site.echo(headers=[(b"x_forwarded_proto", b"https")])["proto"] is None


@pytest.mark.parametrize("charset", [b"charset=hex", b"charset*=none''%41"])
def test_a_charset_that_is_none_gets_a_400(site, charset):
    headers = [(b"content-type", b"text/plain; " + charset)]
    sent = asyncio.run(site.request("/echo/a/", headers=headers, query_string=b"a=b"))
    assert sent[0]["status"] == 400


def test_each_cookie_is_set_by_a_header_of_its_own(site):
    @site.route
    def cookies(request):
        response = HttpResponse()
        response.set_cookie("a", "1")
        response.set_cookie("b", "2")
        return response

    headers = asyncio.run(site.request("/cookies"))[0]["headers"]
    sent = [value for name, value in headers if name == b"Set-Cookie"]
    assert sent == [b"a=1; Path=/", b"b=2; Path=/"]


def test_requests_that_wait_do_so_side_by_side(site, settings):
    everyone = threading.Barrier(settings.REQUEST_THREADS)

    @site.route
    def meet(request):
        everyone.wait(10)
        return HttpResponse()

    async def all_at_once():
        return await asyncio.gather(*(site.request("/meet") for _ in range(everyone.parties)))

    assert {sent[0]["status"] for sent in asyncio.run(all_at_once())} == {200}


def test_a_request_whose_body_was_cut_off_reaches_no_view(site):
    start = {"type": "http.request", "body": b"body=on", "more_body": True}
    assert asyncio.run(site.request("/echo/a/", start, {"type": "http.disconnect"})) == []


@pytest.mark.parametrize(("method", "made"), [("GET", []), ("POST", ["POST"])])
def test_of_queued_requests_whose_senders_left_only_writes_are_made(site, settings, method, made):
    seen, free = [], threading.Event()

    @site.route
    def note(request):
        seen.append(request.method)
        return HttpResponse()

    async def leave_while_queued():
        for _ in range(settings.REQUEST_THREADS):
            site.handler.pool.submit(free.wait, 10)
        messages = ({"type": "http.request"}, {"type": "http.disconnect"})
        request = asyncio.create_task(site.request("/note", *messages, method=method))
        for _ in range(3):
            await asyncio.sleep(0)
        free.set()
        await request

    asyncio.run(leave_while_queued())
    assert seen == made


@pytest.mark.parametrize("leaves", [False, True], ids=["read to its end", "abandoned"])
def test_a_streaming_response_is_closed(site, leaves):
    closed = threading.Event()

    class Chunks(list):
        close = closed.set

    @site.route
    def stream(request):
        return StreamingHttpResponse(Chunks([b"a", b"b"]))

    messages = [{"type": "http.request"}, *([{"type": "http.disconnect"}] if leaves else [])]
    asyncio.run(site.request("/stream", *messages, method="POST"))
    assert closed.wait(10)
