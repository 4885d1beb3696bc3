from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.access import fetch
from games.access.viewer import Viewer
from games.access.visibility import is_open_to_members
from games.queries.scene_list import story_scenes
from games.transfer.exporting.html_book import html_book
from games.transfer.exporting.zips import zipped
from games.transfer.presentation.book import Book
from games.transfer.views.downloads import download


def _wants_secrets(request: HttpRequest, viewer: Viewer) -> bool:
    return "secrets" in request.GET and viewer.is_insider


def _download(request: HttpRequest, book: Book, extension: str) -> HttpResponseBase:
    if extension == "html":
        return download(request, book.maker, html_book(book), book.file_name, "html")
    # Imported late, as the EPUB libraries take memory that most servers never need.
    from games.transfer.exporting.epub import Epub

    return download(request, book.maker, zipped(Epub(book).files()), book.file_name, "epub")


@require_safe
def scene_file(request: HttpRequest, pk: int, extension: str) -> HttpResponseBase:
    viewer, scene = fetch.scene(request.user, pk)
    story, secrets = "story" in request.GET, _wants_secrets(request, viewer)
    book = Book(viewer, [scene], is_whole=False, story_only=story, with_secrets=secrets)
    return _download(request, book, extension)


@require_safe
def campaign_file(request: HttpRequest, pk: int, extension: str) -> HttpResponseBase:
    viewer = fetch.campaign(request.user, pk)
    story, secrets = "story" in request.GET, _wants_secrets(request, viewer)
    scenes = story_scenes(viewer)
    chapters = list(scenes if secrets else scenes.filter(private=False))
    book = Book(viewer, chapters, is_whole=True, story_only=story, with_secrets=secrets)
    return _download(request, book, extension)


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
    home = viewer.campaign.get_absolute_url()
    context = {"viewer": viewer, "title": viewer.campaign, "home": home}
    return render(request, "transfer/book/choice.html", context)
