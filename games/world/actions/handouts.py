from dataclasses import dataclass
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext

from games.access.visibility import visible_handouts
from games.actions import news
from games.actions.change import Change
from games.actions.scene import timeline
from games.actions.versions import Fact, Facts, field_facts
from games.models import Character, Entry, Handout, Scene
from games.queries.roster import roster, scene_readers
from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.world.actions.editing import check_merged, save_edits


def giving_facts(handout: Handout) -> Facts:
    return field_facts(handout, "title body")


def handout_facts(handout: Handout) -> Facts:
    if handout._state.adding:
        return {}
    holders = list(handout.holders.values_list("name", flat=True))
    readers = Fact(
        gettext("Who reads it"),
        handout.for_all or holders,
        gettext("Everyone has it") if handout.for_all else holders,
    )
    return field_facts(handout, "title body scene") | {"readers": readers}


@dataclass(frozen=True)
class Giving:
    heroes: frozenset[int] = frozenset()
    to_all: bool = False


def _shown_in_scene(handout: Handout) -> dict[str, str]:
    return {"handout": str(handout.pk), "title": handout.title, "body": handout.body}


def save_handout(change: Change, handout: Handout, fields: dict[str, Any]) -> str:
    change.require_gm()
    before = _shown_in_scene(handout)
    history = {"body": handout.earlier_texts}
    edits = change.version.merge_by_lines(handout_facts(handout), fields, history, readers=True)
    check_merged(change, handout, edits, body=fields.get("body"))
    handout.remember(handout.body)
    save_edits(change, handout, edits)
    change.announce_edit(handout)
    if handout.given and _shown_in_scene(handout) != before:
        _retell(change, handout)
    change.update_pages(only=roster(change.campaign).gm_ids)
    return handout.get_absolute_url()


def _retell(change: Change, handout: Handout) -> None:
    """Updates the copies of an edited handout in scenes, and tells its holders."""
    events = Entry.objects.filter(scene__campaign=change.campaign, kind=Entry.Kind.EVENT)
    for entry in events.filter(data__handout=str(handout.pk)).select_related("scene"):
        timeline.touch(change, entry, data=entry.data | _shown_in_scene(handout))
        timeline.reindex(change, entry)
    holders = _heroes(change) if handout.for_all else handout.holders.all()
    told = [hero.player_id for hero in holders]
    change.update_world(None if handout.for_all else filter(None, told))
    news.tell(
        change,
        told,
        "handout_changed",
        handout.get_absolute_url(),
        replaces_earlier=True,
        title=handout.title,
    )


def _heroes(change: Change) -> list[Character]:
    return [c for c in roster(change.campaign).characters.values() if c.in_play and not c.is_npc]


def delete_handout(change: Change, handout: Handout) -> str:
    change.require_gm()
    if handout.given:
        raise Refusal("given", _("A handout that has been given cannot be taken back."))
    change.version.require_unchanged(handout_facts(handout))
    change.announce_edit(handout)
    handout.delete()
    change.update_pages(only=roster(change.campaign).gm_ids)
    return f"{reverse('world', args=[change.campaign.pk])}#handouts"


def give_handout(change: Change, handout: Handout, scene: Scene | None, giving: Giving) -> str:
    """A GM gives a handout, or a holder passes it on and keeps it too.

    Giving it to someone who has it succeeds, since a refusal would reveal that they have it.
    """
    viewer = change.viewer
    change.require_voice()
    change.require(viewer.may_play and visible_handouts(viewer).filter(pk=handout.pk).exists())
    giver = None if viewer.is_gm else handout.holders.filter(player=viewer.user_id).first()
    if handout.for_all:
        raise Refusal("has_it", _("Everyone has it already."))
    change.render_unlocked(handout.body)
    change.version.require_unchanged(giving_facts(handout))
    heroes = [hero for hero in _heroes(change) if giving.to_all or hero.pk in giving.heroes]
    if not giving.to_all and (not heroes or len(heroes) < len(giving.heroes)):
        raise Refusal("nobody", _("Choose who gets it, from the characters in play."))
    if not giving.to_all:
        handout.holders.add(*(hero.pk for hero in heroes))
    handout.given, handout.for_all = True, giving.to_all
    handout.save(update_fields=["given", "for_all"])
    players = {hero.player_id for hero in heroes if hero.player_id}
    change.update_world(None if giving.to_all else players)
    url, entry, there = handout.get_absolute_url(), None, set()
    if scene:
        entry = _arrive(change, handout, scene, giver, [] if giving.to_all else heroes)
        there = players & scene_readers(change.campaign, scene)
    news.tell(change, there, "handout_given", url, entry=entry, title=handout.title)
    news.tell(change, players - there, "handout_given", url, title=handout.title)
    change.update_pages(only=roster(change.campaign).gm_ids)
    return entry.get_absolute_url() if entry else url


def _arrive(
    change: Change,
    handout: Handout,
    scene: Scene,
    giver: Character | None,
    chosen: list[Character],
) -> Entry:
    change.require_sight(scene)
    if not scene.is_open:
        raise Refusal("scene_over", _("That scene is not under way."))
    shown: dict[str, Any] = _shown_in_scene(handout)
    if not chosen:
        return timeline.add_event(change, scene, "handout_given", giver, **shown)
    readers = [user for hero in (giver, *chosen) for user in timeline.player_of(hero)]
    shown["heroes"] = [hero.pk for hero in chosen]
    return timeline.add_event(change, scene, "handout_given_to", giver, readers, **shown)
