"""A campaign of any size, for benchmarks. Rows are inserted in bulk, bypassing the actions."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count, islice

from django.db.models import Model

from games.actions import indexing, waits
from games.actions.change import Change
from games.actions.scene import timeline
from games.demo.filler import post_text
from games.demo.troupe import Troupe
from games.markup import prose
from games.models import (
    Character,
    Clue,
    Entry,
    Episode,
    Knowledge,
    Membership,
    Place,
    Presence,
    Role,
    Roll,
    Scene,
    SearchText,
    Skill,
    User,
    Wait,
)
from games.models.characters import COLOURS
from games.queries.clues import current_investigation
from games.rules.dice import KEPT, SUM


@dataclass(frozen=True)
class Size:
    members: int = 30
    characters: int = 100
    scenes: int = 200
    clues: int = 50
    rolls: int = 10_000

    def times(self, number: int) -> "Size":
        return Size(*(amount * number for amount in vars(self).values()))


ONE_GM_IN, ONE_NPC_IN, ONE_OPEN_IN = 15, 5, 10
HEROES_A_SCENE, POSTS_A_SCENE, PLACES = 3, 4, 8


def add_world(name: str, size: Size, hashed_password: str) -> dict[str, object]:
    names = [f"{name}-gm", *(f"{name}-{number}" for number in range(1, size.members))]
    users = [User.objects.create(username=each, password=hashed_password) for each in names]
    troupe = Troupe(users[0], title=name.capitalize(), ruleset="wind", language="en")
    troupe.run_action(None, _populate, users, size)
    scene = troupe.campaign.scenes.filter(status=Scene.Status.OPEN).earliest("pk")
    heroes = list(Character.objects.filter(presences__scene=scene, is_npc=False))
    troupe.move(scene, None, "start", about="The ford", heroes=tuple(hero.pk for hero in heroes))
    troupe.move(scene, None, "terms")
    for hero in heroes:
        troupe.move(
            scene, hero, "declare", goal="Across", intention="Wades", skill="Athletics", ready=True
        )
    return {
        "gm": names[0],
        "players": [str(hero.player) for hero in heroes],
        "campaign": troupe.campaign.get_absolute_url(),
        "scene": scene.get_absolute_url(),
    }


def _populate(change: Change, users: list[User], size: Size) -> None:
    gms, players = users[::ONE_GM_IN], [user for n, user in enumerate(users) if n % ONE_GM_IN]
    Membership.objects.bulk_create(
        Membership(
            campaign=change.campaign, user=user, role=Role.CO_GM if user in gms else Role.PLAYER
        )
        for user in users[1:]
    )
    characters = _characters(change, players, size.characters)
    casts = _scenes(change, gms, characters, size.scenes)
    _story(change, casts, size.rolls // size.scenes)
    under_way = [scene for scene in casts if scene.is_open]
    fields = change.campaign.knowledge_list
    clues = Clue.objects.bulk_create(
        Clue(
            scene=under_way[number % len(under_way)],
            text=f"Clue {number + 1}",
            found_by=[fields[number % len(fields)]],
            is_key=number % 3 == 0,
        )
        for number in range(size.clues)
    )
    owners: list[Model] = [*characters, *clues, *change.campaign.places.all()]
    for owner in owners:
        indexing.index_text(change, owner)
    for number, scene in enumerate(under_way[1:]):
        awaited = (scene.gm_id if number % 2 else casts[scene][0].player_id) or 0
        url, token = scene.get_absolute_url(), str(scene.last_post)
        reply = Wait(user_id=awaited, scene=scene, kind="reply", token=token, url=url, shown=True)
        waits.add(change, waits.replies_scope(scene), [reply])


def _characters(change: Change, players: list[User], number: int) -> list[Character]:
    campaign, fields = change.campaign, change.campaign.knowledge_list
    characters = Character.objects.bulk_create(
        Character(
            campaign=campaign,
            name=f"Hero {n}" if n % ONE_NPC_IN else f"Stranger {n}",
            is_npc=not n % ONE_NPC_IN,
            player=players[n % len(players)] if n % ONE_NPC_IN else None,
            status=Character.Status.APPROVED,
            colour=COLOURS[n % len(COLOURS)][0],
        )
        for n in range(1, number + 1)
    )
    heroes = [character for character in characters if not character.is_npc]
    Skill.objects.bulk_create(
        Skill(character=hero, name=name, rating=rating, dice=3)
        for hero in heroes
        for name, rating in (("Athletics", 6), ("Diplomacy", 5), ("Stealth", 4))
    )
    Knowledge.objects.bulk_create(
        Knowledge(character=hero, name=fields[n % len(fields)]) for n, hero in enumerate(heroes)
    )
    return characters


def _scenes(
    change: Change, gms: list[User], characters: list[Character], number: int
) -> dict[Scene, list[Character]]:
    campaign, arc = change.campaign, current_investigation(change.campaign)
    places = Place.objects.bulk_create(
        Place(campaign=campaign, name=f"Region {n + 1}") for n in range(PLACES)
    )
    closed = number - number // ONE_OPEN_IN
    scenes = Scene.objects.bulk_create(
        Scene(
            campaign=campaign,
            investigation=arc,
            title=f"Scene {n + 1}",
            status=Scene.Status.CLOSED if n < closed else Scene.Status.OPEN,
            location=places[n % PLACES],
            gm=gms[(n - closed) % len(gms)],
            goal="Get across.",
        )
        for n in range(number)
    )
    heroes, npcs = ([c for c in characters if c.is_npc == npc] for npc in (False, True))
    casts = {
        scene: [heroes[(n * HEROES_A_SCENE + seat) % len(heroes)] for seat in range(HEROES_A_SCENE)]
        for n, scene in enumerate(scenes)
    }
    Presence.objects.bulk_create(
        Presence(scene=scene, character=character)
        for n, scene in enumerate(scenes)
        for character in (*casts[scene], npcs[n % len(npcs)])
    )
    return casts


def _story(change: Change, casts: dict[Scene, list[Character]], rolls_a_scene: int) -> None:
    texts = [prose.render(post_text(number)) for number in range(POSTS_A_SCENE)]
    seconds = len(casts) * (1 + rolls_a_scene + POSTS_A_SCENE) + 86_400
    ticks, chance = count(change.tick() - seconds * 10**6, 10**6), random.Random(0)

    def entry(scene: Scene, kind: str, hero: Character | None = None, **fields: object) -> Entry:
        seq = scene.last_public = scene.last_post = next(ticks)
        fields |= {"character": hero, "author_id": hero.player_id if hero else scene.gm_id}
        created = datetime.fromtimestamp(seq / 10**6, UTC)
        return Entry(
            scene=scene, seq=seq, changed=seq, kind=kind, public=True, created=created, **fields
        )

    def entries() -> Iterator[Entry]:
        for scene, cast in casts.items():
            yield entry(scene, Entry.Kind.EVENT, data={"event": "opened"})
            for n in range(rolls_a_scene):
                yield entry(scene, Entry.Kind.ROLL, cast[n % len(cast)])
            for n, text in enumerate(texts):
                yield entry(
                    scene, Entry.Kind.POST, cast[n % len(cast)], body=text.source, html=text.html
                )

    def roll(of: Entry) -> Roll:
        faces = [chance.randint(1, 10) for _ in range(3)]
        change.campaign.rolls_numbered += 1
        return Roll(
            entry=of,
            campaign=change.campaign,
            number=change.campaign.rolls_numbered,
            occasion="free",
            label="Luck",
            formula="3d10",
            reading=SUM,
            dice=[{"sides": 10, "face": face, "shown": str(face), "mark": KEPT} for face in faces],
            result=sum(faces),
        )

    unsaved = entries()
    while batch := Entry.objects.bulk_create(islice(unsaved, 2000)):
        rolls = [roll(each) for each in batch if each.kind == Entry.Kind.ROLL]
        timeline.count_faces(Roll.objects.bulk_create(rolls))
        SearchText.objects.bulk_create(
            row for each in batch for row in timeline.search_rows(change.campaign.pk, each)
        )
        Episode.objects.bulk_create(
            Episode(character=hero, scene=each.scene, entry=each, kind=Episode.Kind.SCENE)
            for each in batch
            if each.kind == Entry.Kind.EVENT
            for hero in casts[each.scene]
        )
    Scene.objects.bulk_update(casts, ["last_public", "last_post"], batch_size=200)
    change.campaign.save(update_fields=["rolls_numbered"])
