"""Stands in for Django's `translate`, `static` and `url`, and remembers their output.

Only their plain forms are remembered. One with `as` or a filter, for example, is left to Django.
"""

import re
from functools import lru_cache
from html import escape

from django import template
from django.template import Context, Node, defaulttags
from django.template.base import FilterExpression, Parser, Token
from django.templatetags import i18n, static
from django.utils.translation import get_language

from games.models.routes import path_to

_QUOTED = r"""("[^"]*"|'[^']*')"""
_ONLY_LITERALS = re.compile(rf"\w+ {_QUOTED}( context {_QUOTED})?")
_PLAIN_ROUTE = re.compile(r"""url ["'](\w+)["']((?: (?!as )[\w.]+)*)""")

register = template.Library()


@lru_cache(maxsize=8192)
def _rendered(node: Node, language: str | None) -> str:
    # With an empty context, nothing about one reader can reach another.
    return node.render(Context())


class _Constant(Node):
    def __init__(self, node: Node, *, translated: bool) -> None:
        self.node, self.translated = node, translated

    def render(self, context: Context) -> str:
        return _rendered(self.node, get_language() if self.translated else None)


class _Address(Node):
    def __init__(self, route: str, args: list[FilterExpression]) -> None:
        self.route, self.args = route, args

    def render(self, context: Context) -> str:
        url = path_to(self.route, *[str(arg.resolve(context)) for arg in self.args])
        return escape(url) if context.autoescape else url


@register.tag
def translate(parser: Parser, token: Token) -> Node:
    node = i18n.do_translate(parser, token)
    return _Constant(node, translated=True) if _ONLY_LITERALS.fullmatch(token.contents) else node


@register.tag("static")
def static_file(parser: Parser, token: Token) -> Node:
    node = static.do_static(parser, token)
    return _Constant(node, translated=False) if _ONLY_LITERALS.fullmatch(token.contents) else node


@register.tag
def url(parser: Parser, token: Token) -> Node:
    if plain := _PLAIN_ROUTE.fullmatch(token.contents):
        return _Address(plain[1], [parser.compile_filter(arg) for arg in plain[2].split()])
    return defaulttags.url(parser, token)
