from typing import Any

from django.db.models import F, Max, Q
from django.urls import reverse

from games.access.visibility import may_edit_page, visible_versions
from games.actions import news
from games.actions.change import Change
from games.actions.ordering import shift
from games.actions.versions import Facts, field_facts, rests_on_audience
from games.models import Page
from games.queries.roster import roster
from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.world.actions.editing import check_merged, save_edits

MOST_PAGES = 1000
JOINED_WITHIN = 100  # A wiki edit begun more than this many saves ago is refused, not merged.


def page_facts(page: Page, for_gm: bool = True) -> Facts:
    if not page.pk:
        return {}
    return field_facts(page, "title body gm_part audience parent" if for_gm else "body")


def save_page(change: Change, page: Page, fields: dict[str, Any]) -> str:
    viewer, is_new = change.viewer, page.pk is None
    change.require_voice()
    change.require(viewer.is_gm or (viewer.may_play and not is_new and fields.keys() == {"body"}))
    if not may_edit_page(viewer, page):
        raise Refusal("closed", _("Players can no longer edit this page. Your text is kept below."))
    if is_new:
        change.require_room(change.campaign.pages.all(), MOST_PAGES)
    edits = fields if is_new else _merged(change, page, fields)
    if not edits:
        return page.get_absolute_url()
    if not (is_new or page.versions.exists()):
        _keep_version(change, page, is_original=True)
    if is_new or "parent" in edits:
        _place_last(change, page, edits.get("parent"))
    was_secret = is_new or page.secret
    save_edits(change, page, edits)
    change.update_world_for(gms_only=(was_secret and page.secret) or edits.keys() == {"gm_part"})
    if edits.keys() & {"title", "audience"}:
        change.announce_edit(page)
    if edits.keys() - {"parent"}:
        is_open = page.audience == Page.Audience.OPEN
        new_to_players = is_open and bool(edits.keys() & {"body", "audience"})
        by_player = not viewer.is_gm
        _keep_version(
            change, page, author=viewer.user, by_player=by_player, for_players=new_to_players
        )
    if not viewer.is_gm:
        history = reverse("page_history", args=[page.pk])
        news.tell(
            change,
            roster(change.campaign).gm_ids,
            "page_edited",
            history,
            replaces_earlier=True,
            title=page.title,
        )
    return page.get_absolute_url()


def _merged(change: Change, page: Page, typed: dict[str, Any]) -> dict[str, Any]:
    versions = visible_versions(change.viewer, page)
    texts = ("body", "gm_part")
    history = {name: versions.values_list(name, flat=True)[:JOINED_WITHIN] for name in texts}
    shown = page_facts(page, change.viewer.is_gm)
    to_be_secret = typed.get("audience", page.audience) == Page.Audience.GMS
    guarded = rests_on_audience("audience", page.secret, to_be_secret, "title", "body")
    edits = change.version.merge_by_lines(shown, typed, history, **guarded)
    if page.secret and edits.get("audience", page.audience) != Page.Audience.GMS:
        change.version.confirm_wider_audience(
            _("This page is for the GMs only. Once you save, everyone will read it.")
        )
    check_merged(change, page, edits, body=typed.get("body"), gm_part=typed.get("gm_part"))
    return {name: value for name, value in edits.items() if value != getattr(page, name)}


def _keep_version(change: Change, page: Page, **fields: Any) -> None:
    page.versions.create(
        title=page.title,
        body=page.body,
        gm_part=page.gm_part,
        audience=page.audience,
        saved=change.now,
        **fields,
    )


def _place_last(change: Change, page: Page, parent: Page | None) -> None:
    parents = dict(change.campaign.pages.values_list("pk", "parent"))
    above = parent.pk if parent else None
    if above and above not in parents:
        raise Refusal("no_parent", _("The page to put it under has been deleted."))
    while above:
        if above == page.pk:
            raise Refusal("loop", _("A page cannot stand under itself, or under one of its own."))
        above = parents[above]
    siblings = change.campaign.pages.filter(parent=parent)
    page.position = siblings.aggregate(last=Max("position", default=0))["last"] + 1


def hide_history(change: Change, page: Page) -> str:
    """Hides a page's earlier versions from players, as when a secret was published by mistake."""
    change.require_gm()
    shown = page.versions.filter(for_players=True)
    current = list(shown.filter(body=page.body).values_list("pk", flat=True)[:1])
    shown.exclude(pk__in=current).update(for_players=False)
    return reverse("page_history", args=[page.pk])


def move_page(change: Change, page: Page, up: bool) -> str:
    change.require_gm()
    siblings = change.campaign.pages.filter(parent=page.parent_id).order_by("position", "pk")
    held = dict(siblings.values_list("pk", "position"))
    order = list(held)
    shift(order, page.pk, up)
    # Two pages trade positions, unless a deletion or an import has left some of them equal.
    positions = held.values() if len(set(held.values())) == len(held) else range(len(held))
    placed = zip(order, positions, strict=True)
    moved = [Page(pk=pk, position=position) for pk, position in placed if position != held[pk]]
    Page.objects.bulk_update(moved, ["position"])
    change.update_world_for(gms_only=page.secret)
    return f"{reverse('world', args=[change.campaign.pk])}?arrange#page-{page.pk}"


def _lift_subpages(change: Change, page: Page) -> None:
    """Makes a page's subpages its next siblings, in their own order."""
    subpages = list(page.children.order_by("position", "pk").values_list("pk", flat=True))
    later = Q(position__gt=page.position) | Q(position=page.position, pk__gt=page.pk)
    siblings = change.campaign.pages.filter(later, parent=page.parent_id)
    siblings.update(position=F("position") + len(subpages) + 1)
    places = enumerate(subpages, page.position + 1)
    lifted = [Page(pk=pk, parent_id=page.parent_id, position=place) for place, pk in places]
    Page.objects.bulk_update(lifted, ["parent", "position"])


def delete_page(change: Change, page: Page) -> str:
    change.require_gm()
    change.version.require_unchanged(page_facts(page))
    _lift_subpages(change, page)
    change.announce_edit(page)
    change.update_world_for(gms_only=page.secret)
    page.delete()
    return reverse("world", args=[change.campaign.pk])
