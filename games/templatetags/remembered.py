"""Tags whose answers are remembered: a scene's page asks for hundreds."""

from datetime import datetime
from functools import lru_cache
from typing import Any

from django import template
from django.conf import settings
from django.template.base import FilterExpression, Node, NodeList, Parser, Token
from django.template.context import Context
from django.templatetags import i18n
from django.templatetags import static as django_static
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.safestring import SafeString

from games.queries.memo import fragments

register = template.Library()


class _Phrase(Node):
    child_nodelists = ()

    def __init__(self, stock: Node) -> None:
        self.stock = stock
        self.said: dict[tuple[str, bool], str] = {}

    def render(self, context: Context) -> str:
        key = (translation.get_language(), context.autoescape)
        if key not in self.said:
            self.said[key] = self.stock.render(context)
        return self.said[key]


@register.tag
def translate(parser: Parser, token: Token) -> Node:
    stock, words = i18n.do_translate(parser, token), token.split_contents()[1:]
    constant = len(words) == 1 and words[0].startswith('"') and words[0].endswith('"')
    return _Phrase(stock) if constant and not settings.DEBUG else stock


class _Shared(Node):
    def __init__(self, nodelist: NodeList, keys: list[FilterExpression]) -> None:
        self.nodelist, self.keys = nodelist, keys

    def render(self, context: Context) -> str:
        campaign = context["viewer"].campaign
        keys = (key.resolve(context) for key in self.keys)
        key = (self, campaign.pk, campaign.state_clock, translation.get_language(), *keys)
        if (html := fragments.get(key)) is None:
            fragments.put(key, html := self.nodelist.render(context))
        return html


@register.tag
def shared(parser: Parser, token: Token) -> Node:
    """A block rendered once for each state of the campaign and each language.

    Its arguments must hold everything else that it shows, above all whatever depends on the reader.
    """
    nodelist = parser.parse(("endshared",))
    parser.delete_first_token()
    return _Shared(nodelist, [parser.compile_filter(key) for key in token.split_contents()[1:]])


@lru_cache(maxsize=4096)
def _reversed(name: str, args: tuple[Any, ...]) -> str:
    return reverse(name, args=args)


@register.simple_tag
def path(name: str, *args: Any) -> str:
    return _reversed(name, args)


_static = lru_cache(maxsize=256)(django_static.static)


@register.simple_tag
def static(name: str) -> str:
    return _static(name)


@lru_cache(maxsize=1024)
def _time_element(moment: datetime, language: str, zone: str) -> SafeString:
    shown = date_format(timezone.localtime(moment), "j E Y, H:i")
    return format_html('<time datetime="{}">{}</time>', moment.isoformat(timespec="seconds"), shown)


@register.filter
def when(moment: datetime) -> SafeString:
    return _time_element(moment, translation.get_language(), timezone.get_current_timezone_name())
