"""The one short transaction that makes a staged import visible."""

from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F

from games.access.viewer import viewer_for
from games.actions import claims, indexing, waits
from games.actions.campaigns import require_room_to_found
from games.actions.change import Change, already_decided, commit_action
from games.actions.features import turn_on_clues
from games.models import Campaign, Entry, Import, Membership, Presence, ReadMark, Role, Scene
from games.models.moderation import LogAction
from games.queries.clues import current_investigation, holds_clues
from games.queries.pictures import storage_used
from games.queries.roster import roster
from games.queries.snapshot import scene_snapshot
from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.transfer.importing import additions, adventure_rules, earlier
from games.transfer.importing import staging as stage
from games.transfer.importing.budget import Budget, over_quota
from games.transfer.sources.report import Report


def publish(budget: Budget, staging: Campaign, appended: dict[int, int], **remembered: Any) -> None:
    """Makes a staged import visible, moving any posts meant for existing scenes into them."""
    job = budget.job
    assert job.user is not None
    stage.index_world(staging, budget)
    remembered |= {"bytes": dict(budget.spent), "digests": additions.digests(staging)}
    with transaction.atomic():
        is_new = job.campaign is None
        if is_new:
            require_room_to_found(job.user)
            latest = max(staging.last_tick, Campaign.objects.get(pk=staging.pk).last_tick)
            staging.founder, staging.last_tick = job.user, latest
            staging.save(update_fields=["founder", "last_tick", "paused"])
            Membership.objects.create(campaign=staging, user=job.user, role=Role.GM)
        home = Campaign.objects.get(pk=(job.campaign or staging).pk)
        made = remembered | {"is_new": is_new}
        commit_action(viewer_for(home, job.user), _bring_in, job.pk, appended, made, job.report)
    job.refresh_from_db()


def _bring_in(
    change: Change, job_id: Any, appended: dict[int, int], made: dict[str, Any], report: Report
) -> None:
    change.require_gm()
    job, campaign = Import.objects.select_for_update().get(pk=job_id), change.campaign
    if job.state != Import.State.WRITING:
        raise already_decided()
    staging = Campaign.objects.get(staged_by=job)
    if "after" in job.found and job.found["after"] != earlier.imports_done(job):
        message = _("Another import has changed the campaign meanwhile. Bring the files again.")
        raise Refusal("outdated", message)
    if made.get("took_rules"):
        adventure_rules.adopt(change, staging)
    _count_text(campaign, sum(made["bytes"].values()))
    made["appended"] = {
        str(home): _append(change, staged, home) for staged, home in appended.items()
    }
    made |= stage.contents(staging)
    job.set(staging=None, campaign=campaign)
    if made["is_new"]:
        indexing.index_text(change, campaign, as_stored=True)
    else:
        stage.move_in(staging, campaign)
    scenes = Scene.objects.filter(pk__in=made["scenes"])
    unplaced = scenes.filter(investigation=None).exclude(status=Scene.Status.TALK)
    unplaced.update(investigation=current_investigation(campaign))
    # Imported posts are history, so they are marked as read for everyone.
    ReadMark.objects.bulk_create(
        ReadMark(user_id=user, scene_id=pk, seq=max(ends))
        for pk, *ends in scenes.exclude(status=Scene.Status.DRAFT).values_list(
            "pk", "last_post", "last_public"
        )
        for user in roster(campaign).participants
    )
    if made["is_new"]:
        for scene in scenes.filter(status=Scene.Status.OPEN).exclude(play={}):
            snapshot = scene_snapshot(campaign, scene)
            waits.sync_moves(change, scene, snapshot.play, snapshot.roster)
    else:
        claims.give_new_posts(change)
    waits.sync_requests(change)
    if holds_clues(campaign):
        turn_on_clues(change)
    change.log(LogAction.IMPORT, job)
    change.update_pages()
    if made["is_new"]:
        made["campaign"] = additions.campaign_digest(campaign)
    job.set(
        state=Import.State.DONE, begun=False, made=made | {"tick": change.tick()}, report=report
    )


def _count_text(campaign: Campaign, size: int) -> None:
    """Charges imported text to the storage quota, which others may have used up meanwhile."""
    if size > (room := settings.CAMPAIGN_STORAGE_BYTES - storage_used(campaign)):
        raise over_quota(room)
    campaign.imported_bytes += size
    campaign.save(update_fields=["imported_bytes"])


def _append(change: Change, staged: int, home: int) -> list[int]:
    entries = list(Entry.objects.filter(scene=staged).order_by("seq").values_list("pk", flat=True))
    if entries:
        # Each moved entry needs a new tick of its own, so that open pages fetch it.
        first = change.tick()
        change.campaign.last_tick += max(entries) - min(entries)
        moved = {"scene": home, "changed": F("pk") + (first - min(entries))}
        Entry.objects.filter(scene=staged).update(**moved)
    there = Presence.objects.filter(scene=home).values("character")
    newcomers = Presence.objects.filter(scene=staged, character__campaign__staged_by__isnull=False)
    newcomers.exclude(character__in=there).update(scene=home)
    Scene.objects.filter(pk=staged).delete()
    stage.note_ends(home)
    return entries
