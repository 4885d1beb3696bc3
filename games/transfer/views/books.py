"""A scene or a campaign as a book."""

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.access import fetch
from games.access.viewer import Viewer
from games.access.visibility import STORY_STATUSES, is_open_to_members, visible_scenes
from games.transfer.exporting.html_book import html_book
from games.transfer.exporting.zips import zipped
from games.transfer.presentation.book import Book
from games.transfer.views.downloads import download


def _wants_secrets(request: HttpRequest, viewer: Viewer) -> bool:
    return "secrets" in request.GET and viewer.is_insider


def _scene_book(request: HttpRequest, pk: int) -> Book:
    viewer, scene = fetch.scene(request.user, pk)
    story, secrets = "story" in request.GET, _wants_secrets(request, viewer)
    return Book(viewer, [scene], is_whole=False, story_only=story, with_secrets=secrets)


def _campaign_book(request: HttpRequest, pk: int) -> Book:
    viewer = fetch.campaign(request.user, pk)
    story, secrets = "story" in request.GET, _wants_secrets(request, viewer)
    scenes = (
        visible_scenes(viewer).filter(status__in=STORY_STATUSES).order_by("investigation", "pk")
    )
    chapters = list(scenes if secrets else scenes.filter(private=False))
    return Book(viewer, chapters, is_whole=True, story_only=story, with_secrets=secrets)


def _as_html(request: HttpRequest, book: Book) -> HttpResponseBase:
    return download(request, book.maker, html_book(book), book.file_name, "html")


def _as_epub(request: HttpRequest, book: Book) -> HttpResponseBase:
    from games.transfer.exporting.epub import (
        Epub,  # Its libraries take memory that most servers never need.
    )

    return download(request, book.maker, zipped(Epub(book).files()), book.file_name, "epub")


@require_safe
def of_scene(request: HttpRequest, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    context = {
        "viewer": viewer,
        "title": scene,
        "home": scene.get_absolute_url(),
        "is_private": not is_open_to_members(scene),
    }
    return render(request, "transfer/book/choice.html", context)


@require_safe
def of_campaign(request: HttpRequest, pk: int) -> HttpResponse:
    viewer = fetch.campaign(request.user, pk)
    context = {
        "viewer": viewer,
        "title": viewer.campaign,
        "home": viewer.campaign.get_absolute_url(),
    }
    return render(request, "transfer/book/choice.html", context)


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
