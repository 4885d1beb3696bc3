"""A scene or a campaign as a book."""

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.access import fetch
from games.access.visibility import STORY_STATUSES, visible_scenes
from games.presentation.book import Book
from games.transfer.html_book import html_book
from games.transfer.zips import zipped
from games.views.downloads import download


def _scene_book(request: HttpRequest, pk: int) -> Book:
    viewer, scene = fetch.scene(request.user, pk)
    return Book(viewer, [scene], is_whole=False, story_only="story" in request.GET)


def _campaign_book(request: HttpRequest, pk: int) -> Book:
    viewer = fetch.campaign(request.user, pk)
    scenes = (
        visible_scenes(viewer).filter(status__in=STORY_STATUSES).order_by("investigation", "pk")
    )
    return Book(viewer, list(scenes), is_whole=True, story_only="story" in request.GET)


def _as_html(request: HttpRequest, book: Book) -> HttpResponseBase:
    return download(request, book.viewer, html_book(book), book.title, "html")


def _as_epub(request: HttpRequest, book: Book) -> HttpResponseBase:
    from games.transfer.epub import Epub  # Its libraries take memory that most servers never need.

    return download(request, book.viewer, zipped(Epub(book).files()), book.title, "epub")


@require_safe
def of_scene(request: HttpRequest, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    context = {"viewer": viewer, "title": scene, "home": scene.get_absolute_url()}
    return render(request, "book/choice.html", context)


@require_safe
def of_campaign(request: HttpRequest, pk: int) -> HttpResponse:
    viewer = fetch.campaign(request.user, pk)
    context = {
        "viewer": viewer,
        "title": viewer.campaign,
        "home": viewer.campaign.get_absolute_url(),
    }
    return render(request, "book/choice.html", context)


@require_safe
def scene_html(request: HttpRequest, pk: int) -> HttpResponseBase:
    return _as_html(request, _scene_book(request, pk))


@require_safe
def campaign_html(request: HttpRequest, pk: int) -> HttpResponseBase:
    return _as_html(request, _campaign_book(request, pk))


@require_safe
def scene_epub(request: HttpRequest, pk: int) -> HttpResponseBase:
    return _as_epub(request, _scene_book(request, pk))


@require_safe
def campaign_epub(request: HttpRequest, pk: int) -> HttpResponseBase:
    return _as_epub(request, _campaign_book(request, pk))
