import re
from typing import Any

from django import template
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from games.markup.addresses import OUR_PICTURE
from games.models import Entry, Revision, User

register = template.Library()
_ACCOUNT_LINK = re.compile(r'<a href="/admin/games/user/[^"]*">([^<]*)</a>')
_BOOLEAN_ICON = re.compile(r'<img [^>]*alt="(True|False)">')
_LISTS = "entry membership character scene clue report roll logrecord campaign user"


@register.filter
def readable(contents: SafeString, reader: User) -> SafeString:
    """Rewrites admin HTML: icons become yes or no, and only site owners get links to accounts."""
    html = _BOOLEAN_ICON.sub(lambda icon: _("yes") if icon[1] == "True" else _("no"), contents)
    return mark_safe(html if reader.is_superuser else _ACCOUNT_LINK.sub(r"\1", html))


@register.filter
def pictures_in(post: Entry | Revision) -> list[str]:
    return list(dict.fromkeys(OUR_PICTURE.findall(f"{post.body} {post.ooc} {post.gm_note}")))


@register.simple_tag(takes_context=True)
def admin_tabs(context: Any) -> list[tuple[str, str, bool]]:
    request = context["request"]
    open_to_reader = {
        model["object_name"].lower(): (capfirst(model["name"]), model["admin_url"])
        for app in context["available_apps"]
        for model in app["models"]
    }
    home = reverse("admin:index")
    tabs = [(_("Overview"), home)]
    if request.user.is_superuser:
        tabs.append((_("Site"), reverse("admin:site")))
    tabs += [open_to_reader[name] for name in _LISTS.split() if name in open_to_reader]
    here = max((url for _name, url in tabs if request.path.startswith(url)), key=len)
    return [(name, url, url == here) for name, url in tabs]
