from collections.abc import Collection

from django.utils.translation import gettext

from games.actions import clues, dice, news
from games.actions.change import Change
from games.actions.scene import play, posts, stakes, timeline
from games.actions.scene.move_facts import debts_fact
from games.actions.scene.post_texts import Text
from games.actions.scene.scenes import set_status
from games.actions.scene.stakes import stakes_facts
from games.actions.versions import Fact, Facts
from games.models import Campaign, Entry, Scene, SheetChange
from games.models.moderation import LogAction
from games.queries.clues import unfound_key_clues
from games.queries.outcomes import TOOK_AWAY, net_changes, outcomes
from games.queries.roster import roster
from games.queries.snapshot import scene_snapshot
from games.rules import engine
from games.rules.refusal import Refusal
from games.rules.translatable import _

Status = Scene.Status


def closing_facts(campaign: Campaign, scene: Scene) -> Facts:
    clues, searches = unfound_key_clues(scene), list(scene.inquiries.all())
    names = roster(campaign).characters
    snapshot = scene_snapshot(campaign, scene)
    ended = outcomes([scene.pk])[scene.pk]
    return {
        **stakes_facts(scene),
        "conflicts": Fact(gettext("Conflicts"), [c.url for c in ended], [c.about for c in ended]),
        "debts": debts_fact(snapshot, snapshot.play.debts),
        "clues": Fact(gettext("Key clues still unfound"), [clue.text for clue in clues]),
        "searches": Fact(
            gettext("Searches not yet answered"),
            [str(search.pk) for search in searches],
            [f"{names[search.character_id]} · {search.field}" for search in searches],
        ),
    }


def close_scene(
    change: Change,
    scene: Scene,
    waive: bool = False,
    despite_clues: bool = False,
    despite_searches: bool = False,
    came_true: Collection[int] = (),
    summary: str = "",
) -> str:
    change.require_gm()
    if not scene.is_open:
        raise Refusal("scene_not_open", _("Only a scene that is under way can be closed."))
    change.version.require_unchanged(closing_facts(change.campaign, scene))
    change.version.skip_further_checks()
    snapshot = scene_snapshot(change.campaign, scene)
    state, events = engine.close(snapshot.play, dice.roll, waive=waive)
    if not despite_clues and unfound_key_clues(scene):
        raise Refusal(
            "key_clue",
            _(
                "A key clue here is still unfound. Move it, reveal it, or confirm that you "
                "close anyway."
            ),
        )
    if not despite_searches and scene.inquiries.exists():
        raise Refusal(
            "searches",
            _("A search still awaits your answer. Answer it, or confirm that you close anyway."),
        )
    play.commit(change, scene, snapshot, state, events)
    for inquiry in scene.inquiries.all():
        clues.answer_inquiry(change, scene, inquiry, "", False, [])
    scene.presences.filter(inside=False).delete()
    scene.presences.update(asking=False)
    if summary:
        text = Text.render(change.campaign, summary)
        last_word = posts.NewPost(text, not_next=frozenset(state.heroes), summary=True)
        posts.add_post(change, scene, last_word, typed_in="close")
    change.log(LogAction.CLOSE, scene)
    entry = set_status(change, scene, Status.CLOSED, "closed")
    stakes.settle_stakes(change, scene, came_true)
    summing_up, told = _show_what_was_taken_away(change, scene)
    news.tell_of_entry(change, set(news.players_in(scene)) - told, entry)
    play.catch_up_scenes(change, {row.character_id for row in change.recorded})
    return (summing_up or scene).get_absolute_url()


def _show_what_was_taken_away(change: Change, scene: Scene) -> tuple[Entry | None, set[int | None]]:
    if not (changes := net_changes(scene, change.recorded)):
        return None, set()
    summing_up = timeline.add_event(change, scene, TOOK_AWAY, changes=changes)
    awarded = SheetChange.objects.filter(pk__in=[row.pk for row in change.recorded])
    awarded.update(scene=scene, entry=summing_up)
    characters, told = roster(change.campaign).characters, set()
    for hero in dict.fromkeys(hero for hero, *_what in changes):
        character = characters[hero]
        own = [what for pk, *what in changes if pk == hero]
        # News of a scene's awards links to the character's sheet and not to the scene,
        # which a player who has left it may no longer be allowed to open.
        news.tell_player(change, character, "took_away", changes=own, scene=scene.title)
        told.add(character.player_id)
    return summing_up, told


def reopen_scene(change: Change, scene: Scene) -> str:
    change.require_gm()
    if scene.status != Status.CLOSED:
        raise Refusal("not_closed", _("Only a closed scene can be reopened."))
    change.log(LogAction.REOPEN, scene)
    entry = set_status(change, scene, Status.OPEN, "reopened")
    play.amend(change, scene, engine.opened, False, ())
    news.tell_of_entry(change, news.players_in(scene), entry)
    return scene.get_absolute_url()
