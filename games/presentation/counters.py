"""Counters that change by a tap, on a sheet or in a scene's panel."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext as _

from games.access.viewer import Viewer
from games.actions.tracks import number_facts, shared_numbers, shared_open_to, tracks_open_to
from games.actions.versions import version_of
from games.models import Character, Scene
from games.models.labels import translated
from games.models.routes import path_to
from games.queries.snapshot import SceneSnapshot
from games.rules.state import PARTY, Hero
from games.rules.tracks import Track

MOST_PIPS = 12


@dataclass(frozen=True)
class Counter:
    key: str
    label: str
    value: int
    low: int
    size: int
    shown: str
    # The value that a tap on each pip sets: its own or, for the last filled one, one less.
    pips: tuple[int, ...]
    version: str  # Empty if the reader cannot change it.


def counter(track: Track, may_set: bool) -> Counter:
    spec, has_pips = track.spec, track.spec.shows_size and track.size <= MOST_PIPS
    pips = tuple(n - (n == track.value) for n in range(1, track.size + 1)) if has_pips else ()
    version = version_of(number_facts({spec.key: track})) if may_set else ""
    label = translated(spec.label)
    return Counter(
        spec.key, label, track.value, spec.values[0], track.size, str(track), pips, version
    )


@dataclass(frozen=True)
class Carried:
    """A bonus that waits for a later roll."""

    roll: str
    bonus: str


def carried(hero: Hero) -> tuple[Carried, ...]:
    def roll(stat: str) -> str:
        if stat not in hero.tracks:
            return _("Next roll")
        return _("Next roll of %(name)s") % {"name": hero.tracks[stat].spec.label}

    return tuple(
        Carried(roll(b.stat), _("%(amount)+d, from “%(source)s”") % vars(b)) for b in hero.bonuses
    )


@dataclass(frozen=True)
class Counters:
    id: int
    name: str
    url: str
    action: str
    counters: tuple[Counter, ...]
    carried: tuple[Carried, ...] = ()
    secret: bool = False


def of_character(viewer: Viewer, character: Character, hero: Hero, action: str) -> Counters:
    open_keys = {spec.key for spec in tracks_open_to(viewer, character)}
    tracks = (track for track in hero.gauges if track.spec.players_set)
    return Counters(
        character.pk,
        character.name,
        character.get_absolute_url(),
        action,
        tuple(counter(track, track.spec.key in open_keys) for track in tracks),
        carried(hero),
        hero.secret,
    )


def of_party(viewer: Viewer, action: str, with_stats: bool = False) -> Counters | None:
    campaign, settable = viewer.campaign, shared_open_to(viewer)
    if (shared := campaign.sheet.shared) is None:
        return None
    tracks: Iterable[Track] = shared_numbers(campaign).values()
    counters = (counter(t, t in settable) for t in tracks if with_stats or not t.spec.is_stat)
    url = reverse("shared_sheet", args=[campaign.pk])
    return Counters(PARTY, translated(shared.title), url, action, tuple(counters))


@dataclass(frozen=True)
class InScene:
    own: tuple[Counters, ...]
    others: tuple[Counters, ...]  # What a GM keeps: folded, as it can be long.


def in_scene(viewer: Viewer, scene: Scene, snapshot: SceneSnapshot) -> InScene | None:
    sheet = viewer.campaign.sheet
    has_counters = sheet.shared or any(spec.players_set for spec in sheet.tracks)
    if not (has_counters and scene.is_open and viewer.may_play):
        return None
    action = path_to("scene_tracks", scene.pk)
    own: list[Counters] = []
    others: list[Counters] = []
    for character in snapshot.cast:
        hero = snapshot.play.sheet(character.pk)
        if hero and viewer.shares_secrets_of(character.player_id):
            found = of_character(viewer, character, hero, action)
            (own if viewer.owns(character.player_id) else others).append(found)
    party = of_party(viewer, action)
    own += [party] if party else []
    shown = [
        tuple(each for each in sheets if each.counters or each.carried) for sheets in (own, others)
    ]
    return InScene(*shown) if any(shown) else None
