from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet

from games.models import Condition, Entry, Episode, Possession, Scene, SheetChange
from games.rules.tracks import ConditionSpec

TOOK_AWAY = "took_away"
Kind = Episode.Kind


@dataclass(frozen=True)
class Outcome:
    about: str
    url: str
    results: dict[int, str] = field(default_factory=dict)


def outcomes(scenes: Collection[int]) -> dict[int, list[Outcome]]:
    """Each scene's finished conflicts, in order. An ending that was rewound does not count."""
    rows = Episode.objects.filter(scene__in=scenes, entry__struck=False).exclude(kind=Kind.SCENE)
    ended: dict[int, dict[int, Outcome]] = {scene: {} for scene in scenes}
    names = ("scene", "entry__seq", "about", "character", "kind")
    for scene, seq, about, hero, result in rows.order_by("pk").values_list(*names):
        url = Entry(scene_id=scene, seq=seq).get_absolute_url()
        ended[scene].setdefault(seq, Outcome(about, url)).results[hero] = result
    return {scene: list(by_end.values()) for scene, by_end in ended.items()}


def last_results(conflicts: list[Outcome]) -> dict[int, str]:
    """For each hero, whether they won or lost the last of their conflicts that was decided."""
    return {
        hero: result
        for conflict in conflicts
        for hero, result in conflict.results.items()
        if result != Kind.CALLED_OFF
    }


def took_away(scenes: Collection[int]) -> dict[int, list[Any]]:
    found: dict[int, list[Any]] = {scene: [] for scene in scenes}
    for scene, data in _summaries(scenes).values_list("scene", "data"):
        found[scene] += data["changes"]
    return found


def _summaries(scenes: Collection[int]) -> QuerySet[Entry]:
    events = Entry.objects.filter(scene__in=scenes, kind=Entry.Kind.EVENT)
    return events.filter(data__event=TOOK_AWAY).order_by("seq")


def net_changes(scene: Scene, awarded: list[SheetChange]) -> list[list[Any]]:
    """A scene's net changes to sheets since it was last closed, followed by the GM's awards.

    Each is [hero, field, before, after]. Conditions that have healed are left out.
    """
    of_heroes = SheetChange.objects.filter(scene=scene, author=None, character__is_npc=False)
    in_play = of_heroes.order_by("pk")
    if summed_up := _summaries([scene.pk]).last():
        later = in_play.filter(created__gt=summed_up.created)
        in_play = later.exclude(entry__seq__lte=summed_up.seq)
    held = list(Condition.objects.filter(character__in=in_play.values("character")))
    kinds = {spec.key: spec for spec in scene.campaign.sheet.conditions}
    lines: list[list[Any]] = []
    for row in (*in_play, *awarded):
        what = [row.character_id, row.field]
        earlier = next((line for line in reversed(lines) if line[:2] == what), None)
        if row.field in kinds:
            lines += [] if earlier else [[*what, *_still_held(scene, kinds[row.field], row, held)]]
        elif earlier and earlier[-1] == row.before and row.field not in Possession.Kind.values:
            earlier[-1] = row.after
        else:
            lines.append([*what, row.before, row.after])
    return sorted((line for line in lines if line[-2] != line[-1]), key=lambda line: line[0])


def _still_held(
    scene: Scene, spec: ConditionSpec, row: SheetChange, held: list[Condition]
) -> list[str]:
    theirs = [c for c in held if (c.character_id, c.kind) == (row.character_id, spec.key)]
    from_elsewhere = sum(condition.scene_id != scene.pk for condition in theirs)
    return [str(spec.amount(count)) for count in (from_elsewhere, len(theirs))]
