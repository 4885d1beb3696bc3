"""Taking an import back. It goes out of sight at once, and is deleted in the background."""

from django.db.models import Q

from games.access.viewer import Viewer
from games.actions import news, play, timeline, waits
from games.actions.change import Change, already_decided
from games.models import Character, Entry, Import, Invite, Membership, Presence, Scene, Wait
from games.models.moderation import LogAction
from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.transfer import staging as stage


def _has_been_played(job: Import) -> bool:
    made, campaign = job.made, job.campaign
    assert campaign is not None
    ours = [*made["scenes"], *map(int, made["appended"])]
    scenes = campaign.scenes.all() if made["is_new"] else campaign.scenes.filter(pk__in=ours)
    since = Entry.objects.filter(scene__in=scenes, changed__gt=made["tick"])
    if since.exclude(kind=Entry.Kind.EVENT, data__event=timeline.IMPORT_UNDONE).exists():
        return True
    if made["is_new"]:
        later = campaign.imports.filter(created__gt=job.created).exclude(state__in=Import.RESTING)
        sheets = campaign.characters.exclude(pk__in=made["characters"]).exclude(player=None)
        return later.exists() or sheets.exists()
    cast, elsewhere = Q(character__in=made["characters"]), ~Q(scene__in=ours)
    given = campaign.handouts.filter(pk__in=made["handouts"], given=True)
    uses = (
        Entry.objects.filter(cast, elsewhere),
        Presence.objects.filter(cast, elsewhere),
        given,
    )
    return any(rows.exists() for rows in uses)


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
    (_take_campaign if job.made["is_new"] else _take_back)(change, job)
    change.recheck_sockets()
    job.set(state=Import.State.UNDOING, user=change.viewer.user)
    return job.get_absolute_url()


def _take_campaign(change: Change, job: Import) -> None:
    campaign = change.campaign
    waits.drop(change, Wait.objects.filter(campaign=campaign))
    Membership.objects.filter(campaign=campaign).delete()
    campaign.imports.filter(state__in=Import.RESTING).delete()
    campaign.invites.all().delete()
    campaign.screens.all().delete()
    campaign.public, campaign.free_seats, campaign.founder = False, 0, None
    campaign.save(update_fields=["public", "free_seats", "founder"])
    job.set(campaign=None, staging=campaign)


def _take_back(change: Change, job: Import) -> None:
    campaign, made = change.campaign, job.made
    home = campaign.get_absolute_url()
    for hero in Character.objects.filter(pk__in=made["characters"]).exclude(player=None):
        news.tell(change, [hero.player_id], "sheet_deleted", home, hero=hero.name)
    for scene, entries in made["appended"].items():
        Entry.objects.filter(pk__in=entries).delete()
        stage.note_ends(int(scene))
        timeline.add_event(change, Scene.objects.get(pk=scene), timeline.IMPORT_UNDONE)
    waits.drop(change, Wait.objects.filter(scene__in=made["scenes"]))
    Invite.objects.filter(character__in=made["characters"]).delete()
    Presence.objects.filter(character__in=made["characters"]).delete()
    staging = stage.stage_beside(job, campaign)
    stage.move_out(staging, campaign, made)
    change.log(LogAction.UNDO_IMPORT, job)
    play.catch_up_scenes(change)
    waits.sync_requests(change)
    change.update_pages()
