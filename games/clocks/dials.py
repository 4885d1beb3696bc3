from math import cos, sin, tau

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext

RADIUS = 10
register = template.Library()


def _on_the_rim(turn: float) -> str:
    return f"{RADIUS * sin(tau * turn):.2f} {-RADIUS * cos(tau * turn):.2f}"


def _segment(place: int, size: int) -> str:
    start, end = _on_the_rim(place / size), _on_the_rim((place + 1) / size)
    return f"M0 0L{start}A{RADIUS} {RADIUS} 0 0 1 {end}Z"


@register.simple_tag
def dial(filled: int, size: int) -> SafeString:
    segments = (("filled" if n < filled else "empty", _segment(n, size)) for n in range(size))
    return format_html(
        '<svg class="dial{}" viewBox="-11 -11 22 22" role="img" aria-label="{}">{}</svg>',
        " spent" if filled == size else "",
        gettext("%(filled)s of %(size)s segments") % {"filled": filled, "size": size},
        format_html_join("", '<path class="{}" d="{}"/>', segments),
    )
