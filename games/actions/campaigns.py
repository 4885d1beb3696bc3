from collections.abc import Collection
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext

from games.access.viewer import viewer_for
from games.actions import deadlines, indexing, news, notices
from games.actions.campaign_facts import settings_facts
from games.actions.change import Change, IdempotencyKey, commit_action, earlier_result, keep_receipt
from games.actions.characters import record, refilled_tracks, set_track, settle_sheet
from games.actions.pictures import change_cover
from games.actions.refitting import refit_sheets
from games.actions.scene import play
from games.actions.tracks import shared_numbers
from games.actions.traits import Traits
from games.actions.versions import Fact, Facts
from games.models import (
    Campaign,
    Character,
    Investigation,
    Membership,
    Role,
    Scene,
    Skill,
    User,
    Wait,
)
from games.queries.clues import current_investigation, holds_clues
from games.rules import codec, engine, state
from games.rules.frame.words import STARTER_KNOWLEDGE
from games.rules.refusal import Refusal
from games.rules.rulebook import RULEBOOK
from games.rules.translatable import _


def investigation_facts(campaign: Campaign) -> Facts:
    return {"current": Fact(gettext(campaign.rules.arc_name), current_investigation(campaign))}


def require_leave_to_found(user: User) -> None:
    if not user.may_found:
        raise Refusal("forbidden", _("To start a campaign here, ask the site's owner to allow it."))


def require_room_to_found(user: User) -> None:
    require_leave_to_found(user)
    if Campaign.objects.filter(founder=user).count() >= settings.CAMPAIGNS_PER_USER:
        raise Refusal(
            "too_many_campaigns",
            _("One account may start %(most)s campaigns. The site's owner can raise that."),
            most=settings.CAMPAIGNS_PER_USER,
        )


def lay_out(campaign: Campaign, starting_point: str = "") -> Campaign:
    suggested = campaign.sheet.skills.suggested if campaign.sheet.skills else ()
    with translation.override(campaign.language):
        campaign.skill_list = [gettext(name) for name in suggested]
        campaign.knowledge_list = [gettext(name) for name in STARTER_KNOWLEDGE]
        first_arc = f"{gettext(campaign.rules.arc_name)} 1"
        if rulebook := campaign.rules.rulebook:
            book = rulebook.starter(gettext, starting_point)
            campaign.rule_settings = {RULEBOOK: book, **rulebook.settings_for(book)}
    campaign.limits, campaign.has_clues = campaign.chosen_limits, campaign.rules.has_clues
    campaign.save()
    Investigation.objects.create(campaign=campaign, title=first_arc)
    Scene.objects.create(campaign=campaign, status=Scene.Status.TALK)
    return campaign


def create_campaign(
    user: User,
    fields: dict[str, Any],
    starting_point: str = "",
    idempotency_key: IdempotencyKey | None = None,
) -> str:
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=user.pk)
        if (earlier := earlier_result(user, idempotency_key)) is not None:
            return earlier
        require_room_to_found(user)
        campaign = lay_out(Campaign(founder=user, **fields), starting_point)
        Membership.objects.create(campaign=campaign, user=user, role=Role.GM)
        commit_action(viewer_for(campaign, user), indexing.index_text, campaign)
        url = campaign.get_absolute_url()
        keep_receipt(user, idempotency_key, url)
    return url


def configure(change: Change, fields: dict[str, Any]) -> str:
    """Saves a campaign's settings. `fields` has rule options as `rule_*`, limits as `limit_*`."""
    change.require_gm()
    campaign = change.campaign
    ran, pace, chosen = campaign.deadlines_run, campaign.pace_hours, campaign.chosen_settings
    rested, was_in_person, sheet = campaign.rests, campaign.in_person, campaign.sheet
    way = campaign.turns
    edits = change.version.merge(settings_facts(campaign), fields)
    if edits.get("public") and not campaign.public:
        change.version.confirm_wider_audience(
            _("Only members read this campaign. Once you save, anyone can, without signing in.")
        )
    if edits.get("has_clues") is False and holds_clues(campaign):
        raise Refusal(
            "has_clues",
            _("This campaign has clues, knowledge, notes or several chapters, so clues stay on."),
        )
    if "cover" in edits:
        change_cover(change, edits["cover"])
    campaign.rule_settings = chosen
    for name, value in edits.items():
        match name.split("_", 1):
            case ["rule", option]:
                campaign.rule_settings = {**campaign.rule_settings, option: value}
            case ["limit", limit]:
                campaign.limits = {**campaign.limits, limit: value}
            case _:
                setattr(campaign, name, value)
    campaign.rules.vet_settings(campaign.chosen_settings)
    if rested and not campaign.rests:
        campaign.resumed = change.now
    campaign.save()
    if edits.keys() & {"description", "pitch"}:
        indexing.index_text(change, campaign)
    if (ran, pace) != (campaign.deadlines_run, campaign.pace_hours):
        deadlines.follow_pace(change, pace)
    if was_in_person and not (campaign.in_person or campaign.deadlines_run):
        # In-person play has ended, so send the "your move" notices that it held back.
        notices.about_waits(change, "move", Wait.objects.filter(campaign=campaign, shown=True))
    _convert_sheets(change, chosen)
    if edits.get("open_sheets"):
        for sheet_sent in campaign.characters.filter(status=Character.Status.SUBMITTED):
            settle_sheet(change, sheet_sent, approve=True)
    if campaign.sheet != sheet:
        refit_sheets(change, sheet)
    play.catch_up_scenes(
        change, turns_too=(way, was_in_person) != (campaign.turns, campaign.in_person)
    )
    change.recheck_sockets()
    change.update_pages()
    return campaign.get_absolute_url()


def _convert_sheets(change: Change, old: state.Settings) -> None:
    """Converts skill ratings after a change of rule options, so that each keeps its odds."""
    campaign, rules = change.campaign, change.campaign.rules
    new = campaign.chosen_settings
    rated = campaign.sheet.skills.ratings if campaign.sheet.skills else ()
    ratings = {n: rules.converted(state.Skill("", n), old, new).rating for n in rated}
    if all(before == after for before, after in ratings.items()):
        return
    for character in campaign.characters.prefetch_related("skills", "knowledge", "talents"):
        traits = Traits.of(character)
        before = traits.summary()["skills"]
        for skill in traits.skills:
            skill.rating = ratings[skill.rating]
        Skill.objects.bulk_update(traits.skills, ["rating"])
        if (after := traits.summary()["skills"]) != before:
            record(change, character, "skills", before, after)
            news.tell_player(change, character, "sheet_converted")
            change.update_sheet_pages(character.pk)
    for scene in campaign.scenes.filter(status=Scene.Status.OPEN).only("play"):
        stored = codec.load(state.SceneContext(campaign.ruleset, scene.pk, {}), scene.play)
        if stored.conflict or stored.undo:
            scene.play = codec.dump(engine.after_conversion(stored))
            scene.save(update_fields=["play"])


def start_investigation(change: Change, title: str, left_behind: Collection[int] = ()) -> str:
    change.require_gm()
    campaign = change.campaign
    change.version.require_unchanged(investigation_facts(campaign))
    arc = Investigation.objects.create(campaign=campaign, title=title)
    unfinished = campaign.scenes.filter(status__in=("draft", "applied", "returned", "open"))
    unfinished.exclude(pk__in=left_behind).update(investigation=arc)
    for character in campaign.characters.filter(status=Character.Status.APPROVED):
        for track in refilled_tracks(campaign, character):
            set_track(change, character, track)
            character.save(update_fields=["tracks"])
            news.tell_of_track(change, character, track.spec, "refilled", arc=title)
            change.update_sheet_pages(character.pk)
    if refilled := [t.refilled() for t in shared_numbers(campaign).values() if t.spec.refills]:
        play.save_shared(change, refilled)
    play.catch_up_scenes(change)
    change.update_pages()
    return campaign.get_absolute_url()
