from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.access import fetch
from games.access.viewer import Viewer
from games.access.visibility import visible_scenes
from games.actions import campaigns, facts
from games.forms import sent
from games.forms.campaigns import InvestigationForm, NewCampaignForm, PageForm, SettingsForm
from games.forms.fields import unticked
from games.models import Membership, Page
from games.queries import dice_log as rolls
from games.queries import inbox, timeline
from games.queries.roster import roster
from games.queries.search import search
from games.views.entries import entries_html
from games.views.respond import (
    Request,
    form_page,
    posted,
    signed_in_form,
    signed_in_get,
    submit_action,
)


def _filters(viewer: Viewer) -> dict[str, object]:
    return {
        "viewer": viewer,
        "all_scenes": list(visible_scenes(viewer).only("title", "status").order_by("-pk")),
        "all_characters": roster(viewer.campaign).seen_by(viewer),
    }


def _chosen(request: HttpRequest) -> list[int | None]:
    return [
        sent.optional_number(request.GET.get(name)) for name in ("scene", "character", "before")
    ]


@require_safe
def overview(request: HttpRequest, pk: int) -> HttpResponse:
    viewer = fetch.campaign(request.user, pk)
    if "q" in request.GET:
        hits, more = search(viewer, request.GET["q"][:500], *_chosen(request))
        before = hits[-1].position if more else None
        return render(
            request, "campaign/search.html", {**_filters(viewer), "hits": hits, "before": before}
        )
    visible = visible_scenes(viewer)
    unread = (
        {scene.pk: scene.unread for scene in inbox.unread_scenes(viewer.member.user_id)}
        if viewer.member
        else {}
    )
    scenes = list(
        visible.select_related("investigation").defer("play").order_by("-last_public", "-pk")
    )
    characters = roster(viewer.campaign).seen_by(viewer)
    context = {
        "viewer": viewer,
        "unread": unread,
        "talk": next((scene for scene in scenes if scene.is_talk), None),
        "current": sorted(
            (s for s in scenes if not s.is_talk and not s.is_over), key=lambda s: not s.is_open
        ),
        "past": sorted(
            (s for s in scenes if s.is_over), key=lambda s: (-(s.investigation_id or 0), -s.pk)
        ),
        "arc": viewer.campaign.investigations.latest("pk"),
        "heroes": [c for c in characters if not c.is_npc],
        "npcs": [c for c in characters if c.is_npc],
        "usernames": {
            user: member.user.username for user, member in roster(viewer.campaign).members.items()
        },
        "has_character": any(viewer.owns(c.player_id) for c in characters),
        "pages": viewer.campaign.pages.only("title", "campaign").order_by("pk"),
        "standing_request": None
        if viewer.member
        else Membership.objects.filter(campaign=pk, user=viewer.user_id).first(),
    }
    return render(request, "campaign/overview.html", context)


@signed_in_form
def create(request: Request) -> HttpResponse:
    form = NewCampaignForm(posted(request), initial={"language": get_language()})
    return form_page(
        request,
        form,
        lambda: campaigns.create_campaign(
            request.user, form.cleaned_data, sent.idempotency_key(request.POST)
        ),
        title=_("Start a campaign"),
        submit=_("Start the campaign"),
        intro=_("You will be its GM."),
    )


@signed_in_form
def configure(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.as_gm(fetch.campaign(request.user, pk))
    form = SettingsForm(posted(request), viewer.campaign)
    return form_page(
        request,
        form,
        lambda: submit_action(request, viewer, campaigns.configure, form.changes()),
        "campaign/settings.html",
        facts=facts.of_settings(viewer.campaign),
        viewer=viewer,
        title=_("Settings"),
    )


@signed_in_form
def start_investigation(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.as_gm(fetch.campaign(request.user, pk))
    form, rules = InvestigationForm(posted(request), viewer.campaign), viewer.campaign.rules
    return form_page(
        request,
        form,
        lambda: submit_action(
            request,
            viewer,
            campaigns.start_investigation,
            form.cleaned_data["title"],
            unticked(form, "carry"),
        ),
        facts=facts.of_investigation(viewer.campaign),
        viewer=viewer,
        title=_(rules.next_arc),
        submit=_("Begin"),
        intro=_("New scenes will belong to it, with a case board of their own.")
        + " "
        + (_("Everyone's effort refills.") if rules.sheet.effort else ""),
    )


@require_safe
def page(request: HttpRequest, pk: int) -> HttpResponse:
    viewer, found = fetch.in_campaign(request.user, Page, pk)
    return render(request, "campaign/page.html", {"viewer": viewer, "page": found})


def _page_form(request: Request, viewer: Viewer, found: Page) -> HttpResponse:
    fetch.as_gm(viewer)
    form = PageForm(posted(request), initial={"title": found.title, "body": found.body})
    return form_page(
        request,
        form,
        lambda: submit_action(
            request,
            viewer,
            campaigns.save_page,
            found,
            form.cleaned_data["title"],
            form.cleaned_data["body"],
        ),
        facts=facts.of_page(found) if found.pk else None,
        viewer=viewer,
        title=found.title or _("Pin a page"),
    )


@signed_in_form
def new_page(request: Request, pk: int) -> HttpResponse:
    return _page_form(request, fetch.campaign(request.user, pk), Page())


@signed_in_form
def edit_page(request: Request, pk: int) -> HttpResponse:
    return _page_form(request, *fetch.in_campaign(request.user, Page, pk))


@signed_in_form
def delete_page(request: Request, pk: int) -> HttpResponse:
    viewer, found = fetch.in_campaign(request.user, Page, pk)
    return form_page(
        request,
        forms.Form(posted(request)),
        lambda: submit_action(request, viewer, campaigns.delete_page, found),
        facts=facts.of_page(found),
        viewer=fetch.as_gm(viewer),
        title=found.title,
        intro=_("This cannot be undone."),
        submit=_("Delete"),
    )


@signed_in_get
def dice_log(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.as_insider(fetch.campaign(request.user, pk))
    scene, character, before = _chosen(request)
    entries = rolls.roll_entries(viewer, scene, character)
    found = timeline.headers(
        entries.filter(seq__lt=before or 2**62).order_by("-seq"), timeline.PAGE_SIZE + 1
    )
    shown = found[: timeline.PAGE_SIZE]
    context = {
        **_filters(viewer),
        "entries": entries_html(viewer, shown),
        "tallies": rolls.tallies(entries),
        "before": shown[-1].seq if len(found) > len(shown) else None,
    }
    return render(request, "campaign/dice_log.html", context)
