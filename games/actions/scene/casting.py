from django.utils.translation import gettext_lazy as _

from games.access.viewer import Viewer
from games.actions import dice, news, waits
from games.actions.change import Change, already_decided
from games.actions.scene import episodes, play, timeline
from games.actions.versions import Fact, Facts
from games.models import Character, Presence, Scene, Wait
from games.queries.roster import roster, scene_readers
from games.queries.snapshot import scene_snapshot
from games.rules import engine


def asking_facts(character: Character, inside: bool) -> Facts:
    wish = _("Ask to leave the scene") if inside else _("Ask to join the scene")
    return {"leaving": Fact(character, inside, wish)}


def presence_facts(character: Character, inside: bool) -> Facts:
    where = _("in the scene") if inside else _("not in the scene")
    return {"inside": Fact(character, inside, where)}


def castable(viewer: Viewer, scene: Scene | None) -> list[Character]:
    """The characters that a scene may include: those in play, and retired ones already in it."""
    cast = scene_snapshot(viewer.campaign, scene).cast if scene else []
    return [c for c in roster(viewer.campaign).seen_by(viewer) if c.in_play or c in cast]


def enter(change: Change, scene: Scene, character: Character) -> None:
    Presence.objects.update_or_create(
        scene=scene, character=character, defaults={"inside": True, "asking": False}
    )
    if scene.is_open and not character.hidden:
        entry = timeline.add_event(change, scene, "entered", character)
        episodes.note_scene(entry, [character])
        news.tell_of_entry(change, [character.player_id], entry)


def gather(change: Change, hero: Character) -> None:
    """Brings a new player's hero into the scenes that take them, to answer what is written."""
    heroes = change.campaign.characters.filter(player=hero.player_id)
    if heroes.filter(status=Character.Status.APPROVED).count() > 1:
        return
    running = change.campaign.scenes.filter(status=Scene.Status.OPEN)
    for scene in running.filter(gathering=True, private=False):
        enter(change, scene, hero)
        if timeline.has_story(scene) and hero.player_id not in roster(change.campaign).gm_ids:
            play.amend(change, scene, engine.welcomed, hero.pk)
        cast_changed(change, scene)


def gather_waiting(change: Change, draft: Scene) -> None:
    """Brings the heroes who are in no scene yet into a draft that takes them, if it has none."""
    if draft.takes_newcomers and not scene_snapshot(change.campaign, draft).play.heroes:
        heroes = change.campaign.characters.filter(status=Character.Status.APPROVED, is_npc=False)
        for hero in heroes.filter(presences=None).exclude(player=None):
            enter(change, draft, hero)


def send_out(change: Change, scene: Scene, character: Character) -> None:
    leave(change, scene, character)
    if scene.is_open:
        # News of removal from a scene does not link to it, as the player may have lost access.
        news.tell_player(change, character, "left_scene", scene=scene.title)


def leave(change: Change, scene: Scene, character: Character) -> None:
    snapshot = scene_snapshot(change.campaign, scene)
    if character.pk in snapshot.play.heroes and scene.is_open:
        state, events = engine.depart(snapshot.play, character.pk, dice.roll)
        play.commit(change, scene, snapshot, state, events, gone=[character.pk])
    Presence.objects.filter(scene=scene, character=character).delete()
    scene.inquiries.filter(character=character).delete()
    if scene.is_open and not character.hidden:
        timeline.add_event(change, scene, "left", character)


def cast_changed(change: Change, scene: Scene) -> None:
    play.catch_up_scene(change, scene)
    waits.sync_requests(change)
    replies = Wait.objects.filter(scope=waits.replies_scope(scene))
    readers = () if scene.is_over else scene_readers(change.campaign, scene)
    waits.drop(change, replies.exclude(user__in=readers))
    if scene.private:
        change.recheck_sockets()


def ask_to_move(change: Change, scene: Scene, character: Character) -> str:
    change.require_sight(scene)
    change.require(scene.is_open and character.in_play and change.viewer.owns(character.player_id))
    inside = scene.presences.filter(character=character, inside=True).exists()
    change.version.require_unchanged(presence_facts(character, inside))
    if scene.open_to_join and not inside:
        change.require_voice()
        enter(change, scene, character)
        cast_changed(change, scene)
        gms, url = roster(change.campaign).gms_of(scene), scene.get_absolute_url()
        news.tell(change, gms, "walked_in", url, character=character, scene=scene.title)
        return f"{url}#now"
    Presence.objects.update_or_create(
        scene=scene,
        character=character,
        defaults={"asking": True},
        create_defaults={"asking": True, "inside": False},
    )
    waits.sync_requests(change)
    play.catch_up_scene(change, scene)
    return f"{scene.get_absolute_url()}#now"


def answer_move(change: Change, scene: Scene, character: Character, agree: bool) -> str:
    change.require_gm()
    presence = scene.presences.filter(character=character, asking=True).first()
    if presence is None:
        raise already_decided()
    change.version.require_unchanged(asking_facts(character, presence.inside))
    if agree:
        (send_out if presence.inside else enter)(change, scene, character)
    else:
        scene.presences.filter(pk=presence.pk, inside=False).delete()
        scene.presences.filter(pk=presence.pk).update(asking=False)
        player = timeline.player_of(character)
        entry = timeline.add_event(change, scene, "petition_refused", character, player)
        news.tell_of_entry(change, player, entry)
        play.amend(change, scene, engine.answered, character.pk, None)
    cast_changed(change, scene)
    return f"{scene.get_absolute_url()}#now"
