import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from fractions import Fraction
from functools import cache
from typing import Any

from django import template
from django.conf import settings
from django.forms import BaseForm, BoundField
from django.http import HttpRequest
from django.template.context import Context
from django.templatetags.static import static
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext
from lucide.templatetags.lucide import lucide

from games.forms.pictures import picture_limit
from games.markup import prose as markup
from games.markup.rendered import plain, with_pictures_at, without_site_links, without_spoilers
from games.models import User
from games.models.labels import said, translated
from games.models.site import site
from games.queries import inbox
from games.rules.dice import Pool
from games.templatetags import times, wording

KEYS_GO_HERE = re.compile(r"<!--keys ([\w-]*) -->")

register = template.Library()
register.filter(times.when)
register.filter(times.ago)
register.filter(times.in_utc)
register.filter("ago_in_utc", lambda moment: times.in_utc(moment, relative=True))
register.filter(wording.percent)
register.filter(wording.new_posts)
register.filter(translated)
register.filter("worded", lambda award, campaign: award.worded(campaign.sheet))
register.filter(wording.names)
register.filter(wording.seat_name)
register.filter(said)
register.simple_tag(picture_limit)


def form_keys(csrf_token: str, key: str = "") -> SafeString:
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}">'
        '<input type="hidden" name="key" value="{}">',
        csrf_token,
        key or secrets.token_hex(16),
    )


@register.simple_tag(takes_context=True)
def keys(context: Context, key: str = "") -> SafeString:
    """The hidden fields of every form that writes: the CSRF token and an idempotency key.

    Cached HTML has no request, so it gets a placeholder that is filled each time it is sent.
    A draft passes its own `key`, which is the same on every device.
    """
    token = context.get("csrf_token")
    return format_html("<!--keys {} -->", key) if token is None else form_keys(token, key)


@register.simple_tag
def version_field(version: str) -> SafeString:
    """The hidden field by which an action can tell that its form showed outdated facts."""
    return format_html('<input type="hidden" name="version" value="{}">', version)


@register.simple_tag
def setting(name: str) -> Any:
    return getattr(settings, name)


@register.simple_tag
def site_name() -> str:
    return site().name


@register.simple_tag
def site_has(option: str) -> bool:
    return bool(getattr(site(), option))


@register.simple_tag
def inbox_count(user: User) -> int:
    return inbox.count(user.pk) if user.is_authenticated else 0


@register.simple_tag
def absolute(request: HttpRequest, location: str) -> str:
    """A full URL to share. If the request came to localhost, the site's public URL is used."""
    local = request.get_host().startswith(("localhost", "127.", "[::1]"))
    return settings.SITE_URL + location if local else request.build_absolute_uri(location)


_TABS = {
    "scenes": "campaign scenes contents new_scene edit_scene close_scene new_clock edit_clock",
    "cast": """cast character character_story new_character edit_character grant ask_for_advance
        named_rolls shared_sheet""",
    "world": """world place new_place edit_place page new_page edit_page page_history follow_link
        map new_map edit_map new_pin edit_pin handout new_handout edit_handout give_handout""",
    "clues": "board clues new_clue edit_clue new_note edit_note",
    "talk": "talk new_thread",
    "more": """more members dice_log rules odds screens put_on_table chats campaign_settings
        settings_part pictures rulebook rulebook_part load_rules transfer""",
}


@register.filter
def tab_of(route: str) -> str:
    return next((tab for tab, routes in _TABS.items() if route in routes.split()), "")


@register.filter
def upfront(form: BaseForm) -> list[BoundField]:
    return [
        field for field in form.visible_fields() if field.name not in getattr(form, "folded", ())
    ]


@register.filter
def folded(form: BaseForm) -> list[BoundField]:
    return [field for field in form.visible_fields() if field.name in getattr(form, "folded", ())]


@register.filter
def have_errors(fields: list[BoundField]) -> bool:
    return any(field.errors for field in fields)


@register.filter
def get(mapping: Mapping[Any, Any], key: Any) -> Any:
    return mapping.get(key) if mapping else None


@register.filter
def holds(chosen: Any, value: Any) -> bool:
    """Whether a form field's value, or list of values, includes `value`. Both are read as text."""
    return str(value) in map(str, chosen if isinstance(chosen, list | tuple) else [chosen])


@register.filter
def prose(text: str, campaign_id: int = 0) -> SafeString:
    """Renders markup as HTML. With no campaign, a [[link]] becomes plain text."""
    return mark_safe(markup.stored_prose(text, campaign_id))


@register.filter
def prose_for_outsiders(text: str, address: str) -> SafeString:
    return mark_safe(with_pictures_at(without_site_links(prose(text)), address))


@register.filter
def unmarked(text: str) -> str:
    """Strips markup and spoilers from a text, for a one-line summary or the shared screen."""
    return plain(without_spoilers(prose(text)))


@register.filter
def span(faces: Sequence[int]) -> str:
    return str(faces[0]) if faces[0] == faces[-1] else f"{faces[0]}–{faces[-1]}"


@register.filter
def share(chance: Fraction) -> str:
    return f"{float(chance):.4f}"


@register.simple_tag(takes_context=True)
def word(context: Context, key: str, value: str) -> str:
    return wording.word(context["rules"], key, value)


@register.simple_tag(takes_context=True)
def pool_sum(context: Context, pool: Pool | list[dict[str, Any]]) -> str:
    return wording.pool_sum(
        context["rules"], map(asdict, pool.parts) if isinstance(pool, Pool) else pool
    )


@register.simple_tag(takes_context=True)
def rule_link(context: Context, anchor: str) -> SafeString:
    return format_html(
        '<a class="rule" href="{}#{}" aria-label="{}" title="{}">?</a>',
        context["rules_url"],
        anchor,
        *[gettext("The rule for this")] * 2,
    )


@register.simple_tag
def number_options(low: int, high: int, chosen: Any) -> SafeString:
    rows = ((" selected" if holds(chosen, n) else "", n) for n in range(low, high + 1))
    return format_html_join("", "<option{}>{}</option>", rows)


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    """A Lucide icon. Screen readers skip it, so it needs words or a label beside it."""
    return mark_safe(lucide(name, **{"class": "icon", "aria_hidden": "true"}))  # type: ignore[arg-type]


@register.simple_tag
def avatar(character: Any) -> SafeString:
    if not character.portrait_url or getattr(character, "hidden", False):
        return format_html(
            '<span class="avatar c-{}" aria-hidden="true">{}</span>',
            character.colour,
            character.monogram,
        )
    return format_html(
        '<img class="avatar c-{}" src="{}" alt="" width="40" height="40" loading="lazy">',
        character.colour,
        character.portrait_url,
    )


@register.simple_tag
def pips(kind: str, label: str, count: int, total: int = 0) -> SafeString:
    marks = "<i></i>" * count + '<i class="empty"></i>' * (total - count)
    said = f"{label}: {count}/{total}" if total else f"{label}: {count}"
    return format_html(
        '<span class="pips {}" role="img" aria-label="{}" title="{}">{}</span>',
        kind,
        said,
        said,
        mark_safe(marks),
    )


@register.simple_tag
def unrolled(count: int, sides: int) -> SafeString:
    dice = format_html('<span class="die d{}"><b>?</b></span>', sides) * count
    label = f"{count}d{sides}"
    return format_html(
        '<span class="dice" role="img" aria-label="{}">{}</span>', label, mark_safe(dice)
    )


_SCENE_MODULES = (
    "address arrival attach composer dice dock draft-choice draft-store drafts forms lightbox live "
    "morph orders paste position reactions reading requests site timeline times updates writer zoom"
)


@register.simple_tag
@cache
def scene_modules() -> SafeString:
    """Preloads every module that scene.js imports, so that the browser fetches them in parallel."""
    urls = ((static(f"js/{name}.js"),) for name in _SCENE_MODULES.split())
    return format_html_join("", '<link rel="modulepreload" href="{}">', urls)
