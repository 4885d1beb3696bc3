import json
from itertools import chain
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import get_language
from django.views.decorators.http import require_POST, require_safe

from games import hooks
from games.actions.personal import mark_news_read, try_to_mark_news_read
from games.forms import sent
from games.models import News, User
from games.presentation.channel_offers import channel_offers
from games.presentation.home import demo_shelf, public_campaigns
from games.presentation.inbox import inbox_of
from games.views.respond import Request, answer_form, signed_in_get, signed_in_post


def _demo_tables() -> dict[str, list[dict[str, Any]]]:
    """The demo campaigns by language. In demo.json, English is at the top level, others nested."""
    if not settings.DEMO:
        return {}
    demo = json.loads((settings.DATA_DIR / "demo.json").read_text(encoding="utf-8"))
    groups = {"en": demo} | {code: demo[code] for code, _name in settings.LANGUAGES if code in demo}
    return {
        code: [table for table in group.values() if isinstance(table, dict) and "gm" in table]
        for code, group in groups.items()
    }


@require_safe
def front(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated and not settings.DEMO:
        return redirect("inbox")
    shelves = [demo_shelf(language, tables) for language, tables in _demo_tables().items()]
    shelves.sort(key=lambda shelf: shelf.language != get_language())
    return render(request, "home.html", {"demo": shelves, "public": public_campaigns()})


@require_POST
def play_as(request: HttpRequest) -> HttpResponse:
    name = request.POST.get("username")
    for table in chain.from_iterable(_demo_tables().values()):
        user = User.objects.filter(username=name).first()
        if user and name in (table["gm"], *table["players"]):
            auth.login(request, user)
            return redirect(f"{table['scene']}#now")
    raise Http404


@signed_in_get
def inbox(request: Request) -> HttpResponse:
    own = inbox_of(request.user.pk)
    listed = {game.link.url for game in own.games}
    context = {
        "inbox": own,
        "public": tuple(c for c in public_campaigns() if c.link.url not in listed),
        "panels": [(each.template, each.present(request.user)) for each in hooks.inbox_panels],
        "offers": channel_offers(request.user),
    }
    return render(request, "inbox/page.html", context)


@signed_in_get
def inbox_update(request: Request) -> HttpResponse:
    shown = inbox_of(request.user.pk) if "whole" in request.GET else None
    return render(request, "inbox/update.html", {"inbox": shown})


@signed_in_get
def follow_news(request: Request, pk: int) -> HttpResponse:
    news = get_object_or_404(News, pk=pk, user=request.user)
    try_to_mark_news_read(request.user, news)
    return redirect(news.url)


@signed_in_post
def clear_news(request: Request) -> HttpResponse:
    """Marks as read only the news that the page showed, and none that arrived later."""
    mark_news_read(request.user.pk, News.objects.filter(pk__in=sent.numbers(request.POST, "news")))
    return answer_form(request, reverse("inbox"))
