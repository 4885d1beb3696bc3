"""Undoing an import. Its rows are hidden at once, and deleted in the background."""

from dataclasses import dataclass

from django.db.models import Q

from games.access.viewer import Viewer
from games.actions import news, waits
from games.actions.change import Change, already_decided
from games.actions.scene import play, timeline
from games.models import Campaign, Character, Entry, Import, Invite, Presence, Scene, Wait
from games.models.moderation import LogAction
from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.transfer.importing import additions
from games.transfer.importing import staging as stage
from games.transfer.importing.budget import WORLD

# The page that confirms an import's undo names at most this many kept items of each kind.
MOST_NAMED = 30


def _has_been_played(job: Import) -> bool:
    made = job.made
    ours = [*made["scenes"], *map(int, made["appended"])]
    since = Entry.objects.filter(scene__in=ours, changed__gt=made["tick"])
    cast, elsewhere = Q(character__in=made["characters"]), ~Q(scene__in=ours)
    uses = (
        since.exclude(kind=Entry.Kind.EVENT, data__event=timeline.IMPORT_UNDONE),
        Entry.objects.filter(cast, elsewhere),
        Presence.objects.filter(cast, elsewhere),
    )
    return any(rows.exists() for rows in uses)


@dataclass(frozen=True)
class Undoing:
    leaving: additions.Ids
    staying: additions.Ids
    takes_campaign: bool  # Whether undoing the import also deletes the campaign that it created.


def plan(campaign: Campaign, job: Import) -> Undoing:
    leaving, staying = additions.divide(campaign, job.made)
    others = campaign.imports.exclude(pk=job.pk).exclude(state__in=Import.RESTING)
    takes_campaign = (
        job.made["is_new"]
        and job.made.get("campaign") == additions.campaign_digest(campaign)
        and not (any(staying.values()) or others.exists())
    )
    return Undoing(leaving, staying, takes_campaign)


def names_staying(campaign: Campaign, undoing: Undoing) -> list[str]:
    return [
        str(row)
        for name, kind in additions.brought_kinds().items()
        # Tell the GM only of named items that the undo keeps: others, like notes, may be private.
        if kind.has_name
        for row in kind.rows(campaign).filter(pk__in=list(undoing.staying[name])[:MOST_NAMED])
    ]


def _has_the_right(viewer: Viewer, job: Import) -> bool:
    return viewer.is_head_gm if job.made.get("is_new") else viewer.is_gm


def may_undo(viewer: Viewer, job: Import) -> bool:
    return _has_the_right(viewer, job) and not _has_been_played(job)


def undo(change: Change, job: Import) -> str:
    change.require(_has_the_right(change.viewer, job))
    if job.state != Import.State.DONE:
        raise already_decided()
    if _has_been_played(job):
        raise Refusal("played", _("The game has gone on since, so this import stays."))
    undoing = plan(change.campaign, job)
    if undoing.takes_campaign:
        _take_campaign(change, job)
    else:
        _take_back(change, job, undoing)
    change.recheck_sockets()
    job.set(state=Import.State.UNDOING, user=change.viewer.user)
    return job.get_absolute_url()


def _take_campaign(change: Change, job: Import) -> None:
    campaign = change.campaign
    waits.drop(change, Wait.objects.filter(campaign=campaign))
    campaign.memberships.all().delete()
    campaign.imports.filter(state__in=Import.RESTING).exclude(Import.NEEDS_WORK).delete()
    campaign.invites.all().delete()
    campaign.screens.all().delete()
    campaign.public, campaign.free_seats, campaign.founder = False, 0, None
    campaign.save(update_fields=["public", "free_seats", "founder"])
    job.set(campaign=None, staging=campaign)


def _take_back(change: Change, job: Import, undoing: Undoing) -> None:
    campaign, made = change.campaign, job.made | undoing.leaving
    # A campaign needs its default discussion thread, so an undo keeps or recreates it.
    first_thread = campaign.scenes.filter(status=Scene.Status.TALK, title="")
    made["scenes"] -= {str(scene.pk) for scene in first_thread.filter(entries=None)}
    home = campaign.get_absolute_url()
    for hero in Character.objects.filter(pk__in=made["characters"]).exclude(player=None):
        news.tell(change, [hero.player_id], "sheet_deleted", home, hero=hero.name)
    for scene, entries in made["appended"].items():
        Entry.objects.filter(pk__in=entries).delete()
        stage.note_ends(int(scene))
        timeline.add_event(change, Scene.objects.get(pk=scene), timeline.IMPORT_UNDONE)
    waits.drop(change, Wait.objects.filter(scene__in=made["scenes"]))
    # Delete invitations to claim imported heroes, as no page could revoke them after the undo.
    Invite.objects.filter(character__in=job.made["characters"]).delete()
    Presence.objects.filter(character__in=made["characters"]).delete()
    staging = stage.stage_beside(job, campaign)
    stage.move_out(staging, campaign, made)
    for name, kind in additions.brought_kinds().items():
        kind.rows(campaign).filter(pk__in=made[name]).delete()
    if not first_thread.exists():
        Scene.objects.create(campaign=campaign, status=Scene.Status.TALK)
    _free_quota(campaign, job, undoing)
    change.log(LogAction.UNDO_IMPORT, job)
    play.catch_up_scenes(change)
    waits.sync_requests(change)
    change.update_pages()


def _free_quota(campaign: Campaign, job: Import, undoing: Undoing) -> None:
    kept = undoing.staying["scenes"] | ({WORLD} if any(undoing.staying.values()) else set())
    freed = sum(size for part, size in job.made.get("bytes", {}).items() if part not in kept)
    campaign.imported_bytes -= freed
    campaign.save(update_fields=["imported_bytes"])
