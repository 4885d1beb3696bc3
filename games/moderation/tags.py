import re
from typing import Any, NamedTuple

from django import template
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from games.markup.addresses import OUR_PICTURE
from games.models import Entry, Revision, User
from games.moderation.admin.site import site

register = template.Library()
_ACCOUNT_LINK = re.compile(r'<a href="/admin/games/user/[^"]*">([^<]*)</a>')
_BOOLEAN_ICON = re.compile(r'<img [^>]*alt="(True|False)">')


@register.filter
def readable(contents: SafeString, reader: User) -> SafeString:
    """Rewrites admin HTML: icons become yes or no, and only site owners get links to accounts."""
    html = _BOOLEAN_ICON.sub(lambda icon: _("yes") if icon[1] == "True" else _("no"), contents)
    return mark_safe(html if reader.is_superuser else _ACCOUNT_LINK.sub(r"\1", html))


@register.filter
def pictures_in(post: Entry | Revision) -> list[str]:
    return list(dict.fromkeys(OUR_PICTURE.findall(f"{post.body} {post.ooc} {post.gm_note}")))


class Tab(NamedTuple):
    name: str
    url: str
    is_current: bool


@register.simple_tag(takes_context=True)
def admin_tabs(context: Any) -> dict[str, list[Tab]]:
    """The admin's groups of pages, and the pages of the current group if it has several."""
    request = context["request"]
    pages = {
        model["object_name"].lower(): (capfirst(model["name"]), model["admin_url"])
        for app in context.get("available_apps") or site.get_app_list(request)
        for model in app["models"]
    }
    pages["overview"] = (_("Overview"), reverse("admin:index"))
    if request.user.is_superuser:
        own_pages = {
            "site": _("State"),
            "options": _("Name and access"),
            "mail": _("Email"),
            "telegram": "Telegram",
            "backups": _("Backups"),
        }
        pages |= {name: (title, reverse(f"admin:{name}")) for name, title in own_pages.items()}
    groups = {
        _("Overview"): "overview",
        _("Story"): "entry scene clue roll",
        _("People"): "membership character report",
        _("Records"): "logrecord campaign",
        _("Site"): "site options mail telegram backups user",
    }
    here = max((url for _name, url in pages.values() if request.path.startswith(url)), key=len)
    tabs: dict[str, list[Tab]] = {"groups": [], "pages": []}
    for title, names in groups.items():
        own = [Tab(*pages[n], pages[n][1] == here) for n in names.split() if n in pages]
        if own:
            tabs["groups"].append(Tab(title, own[0].url, any(tab.is_current for tab in own)))
        if len(own) > 1 and tabs["groups"][-1].is_current:
            tabs["pages"] = own
    return tabs
