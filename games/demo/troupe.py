"""Plays a campaign from a script. Rows are reloaded for each action, as a view would do."""

from typing import Any

from games.access import fetch
from games.access.viewer import Viewer, viewer_for
from games.actions import campaigns, characters, members, ready_heroes
from games.actions.change import Action, commit_action
from games.actions.features import turn_on_clues
from games.actions.scene import moves, posts, reactions, scenes
from games.actions.scene.post_texts import Text
from games.actions.traits import Traits
from games.models import (
    Campaign,
    Character,
    Entry,
    Knowledge,
    Role,
    Scene,
    Skill,
    Stake,
    Talent,
    User,
)
from games.queries.snapshot import SceneSnapshot, scene_snapshot
from games.rules import engine
from games.rules.state import GM


class Troupe:
    def __init__(self, gm: User, **fields: Any) -> None:
        campaigns.create_campaign(gm, fields)
        self.gm, self.campaign = gm, Campaign.objects.filter(memberships__user=gm).latest("pk")

    def viewer(self, user: User | None = None) -> Viewer:
        return viewer_for(Campaign.objects.get(pk=self.campaign.pk), user or self.gm)

    def run_action(self, user: User | None, action: Action, *args: Any, reason: str = "") -> str:
        viewer = self.viewer(user)
        fresh = [
            type(arg).objects.get(pk=arg.pk) if isinstance(arg, Scene | Character) else arg
            for arg in args
        ]
        return commit_action(viewer, action, *fresh, reason=reason)

    def join(self, user: User, role: str = Role.PLAYER) -> None:
        self.run_action(None, members.create_invite, role)
        invite = self.campaign.invites.latest("pk")
        self.run_action(user, members.accept_invite, invite)
        if role != Role.CO_GM:
            self.run_action(None, members.revoke_invite, invite)

    def hero(
        self,
        user: User,
        name: str,
        skills: dict[str, int],
        knowledge: list[str],
        talents: list[Talent],
        **fields: str | int,
    ) -> Character:
        edit = self._sheet(name, skills, knowledge, talents, fields)
        self.run_action(user, characters.create_character, edit)
        self.run_action(None, characters.decide_sheet, self.campaign.characters.latest("pk"), True)
        return self.campaign.characters.latest("pk")

    def ready_hero(
        self, name: str, skills: dict[str, int], knowledge: list[str], talent: Talent, **fields: str
    ) -> Character:
        edit = self._sheet(name, skills, knowledge, [talent], fields)
        self.run_action(None, ready_heroes.create, edit)
        return self.campaign.characters.latest("pk")

    def _sheet(
        self,
        name: str,
        skills: dict[str, int],
        knowledge: list[str],
        talents: list[Talent],
        fields: dict[str, Any],
    ) -> characters.SheetEdit:
        if knowledge and not self.campaign.has_clues:
            self.run_action(None, turn_on_clues)
        dice = self.campaign.limits.get("dice", 0)
        traits = Traits(
            [Skill(name=skill, rating=rating, dice=dice) for skill, rating in skills.items()],
            [Knowledge(name=field) for field in knowledge],
            talents,
        )
        return characters.SheetEdit({"name": name, **fields}, traits)

    def npc(self, name: str, appearance: str = "", hidden: bool = False) -> Character:
        self.run_action(None, characters.create_npc, name, appearance, hidden)
        return self.campaign.characters.latest("pk")

    def scene(
        self,
        cast: list[Character],
        as_draft: bool = False,
        stakes: list[Stake] | None = None,
        opening: str = "",
        **fields: Any,
    ) -> Scene:
        text = Text.render(self.viewer().campaign, opening, "", "") if opening else None
        edit = scenes.SceneEdit(fields, frozenset(c.pk for c in cast), stakes=stakes, opening=text)
        self.run_action(None, scenes.create_scene, edit, as_draft)
        return self.campaign.scenes.latest("pk")

    def post(
        self,
        scene: Scene,
        who: Character | None,
        body: str,
        ooc: str = "",
        gm_note: str = "",
        **options: Any,
    ) -> None:
        text = Text.render(self.viewer().campaign, body, ooc, gm_note)
        post = posts.NewPost(text, who.pk if who else 0, **options)
        self.run_action(who.player if who else None, posts.add_post, scene, post)

    def react(self, scene: Scene, kind: str, *users: User) -> None:
        """Has each of these users react to the scene's latest post."""
        latest = scene.entries.filter(kind=Entry.Kind.POST).exclude(body="").latest("seq")
        for user in users:
            self.run_action(user, reactions.react, scene, latest, kind)

    def scene_snapshot(self, scene: Scene) -> SceneSnapshot:
        viewer, fresh = fetch.scene(self.gm, scene.pk)
        return scene_snapshot(viewer.campaign, fresh)

    def move(
        self, scene: Scene, who: Character | None, kind: str, body: str = "", **fields: Any
    ) -> None:
        seat = who.pk if who else GM
        options = self.scene_snapshot(scene).options
        target_id = next((o.target_id for o in options if (o.seat, o.kind) == (seat, kind)), 0)
        move = engine.move_types(self.campaign.ruleset)[kind](seat, target_id, **fields)
        self.run_action(
            who.player if who else None, moves.make_move, scene, move, moves.Extras(body)
        )

    def tell_win(self, scene: Scene, teller: Character, body: str) -> None:
        """Has this hero narrate the latest win, which whoever the dice favoured hands over."""
        snapshot = self.scene_snapshot(scene)
        [earner] = [debt for debt in snapshot.play.debts if debt.topic == "win"][-1].seats
        if earner != teller.pk:
            self.move(scene, Character.objects.get(pk=earner), "hand_narration", hero=teller.pk)
        self.move(scene, teller, "narrate", body)
