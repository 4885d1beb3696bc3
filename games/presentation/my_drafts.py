from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.http import Http404
from django.urls import NoReverseMatch, resolve, reverse
from django.utils.translation import gettext_lazy as _

from games.access import fetch
from games.access.viewer import Viewer
from games.actions.scene import posts, scenes
from games.kinds import KINDS
from games.models import Character, Draft, Scene, User
from games.presentation.scene.moves import has_form
from games.queries.drafts import drafts_of, sheet_texts, unsent_sheets
from games.queries.paging import Pager, page_of

DRAFTS_A_PAGE = 20
# Labels for the commonest fields of saved drafts. Other fields' labels are stored in the draft.
LABELS = {
    "title": _("Title"),
    "scene_goal": _("The scene's goal"),
    "about": _("What is it about?"),
    "goal": _("Goal"),
    "intention": _("Intention"),
    "body": _("What you wrote"),
    "text": _("What you wrote"),
    "reason": _("Reason"),
    "ooc": _("Out of character"),
    "gm_note": _("Note to the GM"),
    "gm_part": _("The GM's part"),
}


class DraftName(NamedTuple):
    kind: str
    target: str
    extra: str = ""


def parse_name(name: str) -> DraftName:
    """Splits a draft's key, such as “page-7”, into the kind and id of the thing being edited.

    For a new thing, the key has 0 or 16 random characters instead, and the id is empty.
    """
    kind, _dash, rest = name.partition("-")
    target, _dash, extra = rest.partition("-")
    # If the id in a draft's name is a UUID, it has dashes of its own and must not be split.
    if len(rest) == 36 and rest.count("-") == 4:
        return DraftName(kind, rest)
    is_new = kind != "edit" and (target == "0" or len(target) == 16)
    return DraftName(kind, "" if is_new else target, extra)


@dataclass(frozen=True)
class FormPage:
    label: object
    fetch: Callable[[User, Any], tuple[Viewer, Any]]
    edit_route: str
    new_route: str = ""
    # Whether the viewer may open the form that edits this row or, given None, creates one.
    allows: Callable[[Viewer, Any], object] = lambda viewer, row: viewer.is_gm
    has_title: bool = True


_FORM_PAGES = {
    "prep": FormPage(_("Prep"), fetch.scene, "edit_prep"),
    "close": FormPage(
        _("Closing summary"),
        fetch.scene,
        "close_scene",
        allows=lambda viewer, scene: viewer.is_gm and scene.is_open,
    ),
    "scene": FormPage(
        _("Scene"),
        fetch.scene,
        "edit_scene",
        "new_scene",
        lambda viewer, scene: scenes.may_edit(viewer, scene) if scene else viewer.may_play,
    ),
    "sheet": FormPage(
        _("Character"),
        fetch.character,
        "edit_character",
        "new_character",
        lambda viewer, hero: viewer.shares_secrets_of(hero.player_id) if hero else viewer.may_play,
    ),
    "campaign": FormPage(
        _("Campaign"),
        lambda user, pk: (fetch.campaign(user, pk), None),
        "campaign_settings",
        has_title=False,
    ),
}
_IN_SCENES = {
    "post": _("Post"),
    "edit": _("Edit of a post"),
    "declare": _("Declaration"),
    "narrate": _("Narration"),
    "leftover": _("Unsent text"),
}


@dataclass(frozen=True)
class UnsentText:
    kind: object
    title: str
    campaign: str
    parts: tuple[tuple[object, str], ...]
    # A link to the form that the draft was typed in. Empty if its author can no longer open it.
    form_url: str
    discard_url: str
    saved: datetime | None = None
    # The version of the draft to discard. Empty if this item is an unsubmitted character sheet.
    revision: str = ""


@dataclass(frozen=True)
class MyDrafts:
    texts: tuple[UnsentText, ...]
    pager: Pager


def my_drafts(user: User, number: object) -> MyDrafts:
    rows, pager = page_of([*drafts_of(user), *unsent_sheets(user)], number, DRAFTS_A_PAGE)
    texts = (unsent_text(user, row) if isinstance(row, Draft) else _of_sheet(row) for row in rows)
    return MyDrafts(tuple(texts), pager)


def _of_sheet(character: Character) -> UnsentText:
    return UnsentText(
        _("Character"),
        character.name,
        character.campaign.title,
        tuple(sheet_texts(character).values()),
        reverse("edit_character", args=[character.pk]),
        reverse("delete_character", args=[character.pk]),
    )


def unsent_text(user: User, draft: Draft) -> UnsentText:
    name, campaign, url = parse_name(draft.form), draft.campaign_title, ""
    form_page = _form_page(name.kind)
    title = "" if form_page else draft.scene_title
    if name[:2] == ("campaign", ""):
        url = f"{reverse('new_campaign')}?draft={draft.form}"
    # Use the scene's and campaign's current titles only if the user may still see the scene.
    with suppress(Http404, NoReverseMatch):
        viewer, scene = fetch.scene(user, draft.scene_id or 0)
        campaign = fetch.as_insider(viewer).campaign.title
        if form_page:
            title, url = _way_to_page(user, viewer, form_page, draft.form)
        else:
            title = str(scene)
            url = _way_to_scene(viewer, scene, draft.form)
    labels = dict(draft.labels)
    return UnsentText(
        kind=form_page.label if form_page else _IN_SCENES.get(name.kind, _("Move")),
        title=title,
        campaign=campaign,
        parts=tuple(
            (LABELS.get(field) or labels.get(field, ""), text)
            for field, text in draft.words.items()
        ),
        form_url=url,
        discard_url=reverse("discard_draft", args=[draft.pk]),
        saved=draft.saved,
        revision=draft.revision,
    )


def _form_page(name: str) -> FormPage | None:
    if name in _FORM_PAGES or not (kind := KINDS.get(name)):
        return _FORM_PAGES.get(name)
    return FormPage(
        kind.label,
        lambda user, pk: fetch.content(user, kind.model, pk),
        edit_route=f"edit_{name}",
        new_route=f"new_{name}",
        allows=kind.may_edit,
        has_title=kind.has_name,
    )


def _way_to_page(user: User, viewer: Viewer, page: FormPage, form: str) -> tuple[str, str]:
    """The title of what a draft edits, and the URL of its form if the viewer may open that."""
    kind, target, extra = parse_name(form)
    if not target:
        url = f"{reverse(page.new_route, args=[viewer.campaign.pk])}?draft={form}"
        return "", url + (f"&arc={extra}" if extra else "") if page.allows(viewer, None) else ""
    url = reverse(page.edit_route, args=[target])
    viewer, row = page.fetch(user, resolve(url).kwargs["pk"])
    if kind == "page" and extra:
        url += f"?from={extra}"
    return str(row) if page.has_title else "", url if page.allows(viewer, row) else ""


def _way_to_scene(viewer: Viewer, scene: Scene, form: str) -> str:
    kind, target, _extra = parse_name(form)
    if kind == "post":
        return f"{scene.get_absolute_url()}#composer" if posts.may_post(viewer, scene) else ""
    if kind == "edit":
        url = reverse("edit_post", args=[scene.pk, target])
        post = fetch.entry(viewer, scene, int(target))
        return url if viewer.owns(post.author_id) and not post.hidden else ""
    return f"{scene.get_absolute_url()}?open={form}#now" if has_form(viewer, scene, form) else ""
