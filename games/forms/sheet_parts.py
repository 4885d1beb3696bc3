"""The sections of a character's form."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from games.models import Campaign
from games.models.labels import translated
from games.rules.sheet import SheetSpec

MOST_STATS_UNFOLDED = 20


@dataclass(frozen=True)
class Part:
    key: str
    title: str
    hint: str = ""
    fields: tuple[str, ...] = ()
    optional: bool = False  # A new character needs none of it, so it starts folded.
    has_numbers: bool = False
    is_long: bool = False  # It is folded on any sheet.


def _stats(spec: SheetSpec) -> Iterator[Part]:
    """A part for each group. On a long sheet only the first is unfolded."""
    groups = [("", _("Stats")), *((group.key, translated(group.label)) for group in spec.groups)]
    hint, is_long = translated(spec.stats_hint), False
    for key, title in groups:
        if stats := tuple(stat.key for stat in spec.stats if stat.group == key):
            yield Part(key or "stats", title, hint, stats, has_numbers=True, is_long=is_long)
            hint, is_long = "", len(spec.stats) > MOST_STATS_UNFOLDED


def sheet_parts(campaign: Campaign) -> list[Part]:
    spec = campaign.sheet
    sizes = (track.size_key for track in spec.sized_tracks)
    texts = tuple(text.key for text in spec.texts)
    # In a game with no skills, the texts are what its GM has asked to know of everyone.
    asked, further = ((), texts) if spec.skills else (texts, ())
    parts = [Part("name", "", fields=("name", "appearance", "hidden", *sizes, *asked))]
    if spec.roles:
        parts.append(Part("role", _("Role")))
    parts += _stats(spec)
    hint = _("Leave one empty to have it as the rules say. For a track, this is its size.")
    own = tuple(track.own_key for track in spec.own_numbers)
    parts.append(Part("own", _("This NPC's own numbers"), hint, own, has_numbers=True))
    parts.append(Part("shown", "", fields=("numbers_shown",)))
    if spec.skills:
        parts.append(Part("skills", translated(spec.skills.label), translated(spec.skills.hint)))
    if campaign.has_clues:
        hint = _("Never rolled. Look for something in a field that you know, and you find it.")
        parts.append(Part("knowledge", _("Knowledge"), hint))
    if spec.talents:
        hint = _("Something that they can do and others cannot.")
        parts.append(Part("talents", _("Talents"), hint, optional=True))
    story = Part(
        "story",
        _("Portrait and story"),
        _("All of this is optional, and can be written later."),
        ("upload", "remove_picture", "colour", "biography", "gear", *further, "secret"),
        optional=True,
    )
    return [*parts, story]
