"""A post's texts, and the voices in which it can be written."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from games.access.viewer import Viewer
from games.access.visibility import STORY_STATUSES, is_known_to_all
from games.actions.change import Change
from games.markup import prose
from games.markup.foreign_tags import refuse_dice_tags, refuse_secret_tags
from games.markup.rendered import with_mentions_named
from games.models import Campaign, Character, Entry, Scene
from games.queries.roster import roster
from games.queries.snapshot import scene_snapshot
from games.rules.names import fold
from games.rules.refusal import Refusal
from games.rules.translatable import _

# Threads and applications are out of character, so their posts have no character or narrator.
_WITH_VOICES = (*STORY_STATUSES, Scene.Status.DRAFT)


@dataclass(frozen=True)
class Text:
    """A post's texts as HTML, rendered in advance so that the campaign is locked only briefly."""

    body: prose.Prose
    ooc: prose.Prose
    gm_note: prose.Prose

    @classmethod
    def render(cls, campaign: Campaign, body: str, ooc: str = "", gm_note: str = "") -> "Text":
        names = {member.user.username_key for member in roster(campaign).members.values()}
        refuse_secret_tags(f"{body}\n{ooc}")
        refuse_dice_tags(f"{body}\n{ooc}\n{gm_note}")
        return cls(
            prose.render(body, names, campaign.pk),
            prose.render(ooc, names, campaign.pk),
            prose.render(gm_note, (), campaign.pk),
        )

    def in_scene(self, campaign: Campaign, scene: Scene) -> "Text":
        """Shows each @mention in the story as the name of that player's hero in the scene."""
        if '"mention"' not in self.body.html:
            return self
        html = with_mentions_named(self.body.html, _hero_names(campaign, scene))
        return replace(self, body=replace(self.body, html=html))

    def over(self, entry: Entry, edited: Collection[str]) -> "Text":
        """Builds an edited post's text from its changed parts and the stored post's other parts."""

        return Text(
            self.body if "body" in edited else prose.Prose(entry.body, entry.html),
            self.ooc if "ooc" in edited else prose.Prose(entry.ooc, entry.ooc_html),
            self.gm_note if "gm_note" in edited else prose.Prose(entry.gm_note, entry.gm_note_html),
        )

    @property
    def is_spoken(self) -> bool:
        return bool(self.body.source or self.ooc.source)

    @property
    def is_remark(self) -> bool:
        return bool(self.ooc.source and not self.body.source)

    @property
    def fields(self) -> dict[str, Any]:
        return {
            "body": self.body.source,
            "html": self.body.html,
            "ooc": self.ooc.source,
            "ooc_html": self.ooc.html,
            "gm_note": self.gm_note.source,
            "gm_note_html": self.gm_note.html,
        }


def _hero_names(campaign: Campaign, scene: Scene) -> dict[str, str]:
    """The name of each player's hero in a scene, by the player's case-folded username."""
    snapshot = scene_snapshot(campaign, scene)
    known = (c for c in reversed(snapshot.cast) if c.player_id and is_known_to_all(c))
    return {fold(snapshot.roster.username(hero.player_id)): hero.name for hero in known}


def voices(viewer: Viewer, scene: Scene) -> list[Character]:
    if scene.status not in _WITH_VOICES:
        return []
    snapshot = scene_snapshot(viewer.campaign, scene)
    npcs = [c for c in snapshot.roster.characters.values() if c.is_npc and viewer.is_gm]
    return [c for c in snapshot.cast if viewer.owns(c.player_id) and c.in_play] + npcs


def voice(viewer: Viewer, scene: Scene, pk: int) -> Character | None:
    return next((character for character in voices(viewer, scene) if character.pk == pk), None)


def required_voice(viewer: Viewer, scene: Scene, pk: int) -> Character | None:
    """The chosen speaker, or None for no character. Refuses one whom the viewer may not voice."""
    character = voice(viewer, scene, pk)
    if pk and character is None:
        raise Refusal("not_your_voice", _("You cannot post as that character in this scene."))
    return character


def narrates(viewer: Viewer, scene: Scene) -> bool:
    """Whether the viewer's post with no character is the narrator's, and not their own."""
    return viewer.is_gm and scene.status in _WITH_VOICES


def bring_out(change: Change, scene: Scene, npc: Character) -> None:
    if npc.hidden and scene.status in STORY_STATUSES and not scene.private:
        change.mark_state_changed()
        change.mark_appearance_changed()
        Character.objects.filter(pk=npc.pk).update(hidden=False)
