"""The sections of a character's form."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from games.models import Campaign
from games.models.labels import translated


@dataclass(frozen=True)
class Part:
    key: str
    title: str
    hint: str = ""
    fields: tuple[str, ...] = ()
    optional: bool = False  # A new character needs none of it, so it starts folded.


def sheet_parts(campaign: Campaign) -> list[Part]:
    spec = campaign.sheet
    sizes = (track.size_key for track in spec.sized_tracks)
    texts = tuple(text.key for text in spec.texts)
    # In a game with no skills, the texts are what its GM has asked to know of everyone.
    asked, further = ((), texts) if spec.skills else (texts, ())
    parts = [Part("name", "", fields=("name", "appearance", "hidden", *sizes, *asked))]
    if stats := tuple(stat.key for stat in spec.stats):
        parts.append(Part("stats", _("Stats"), translated(spec.stats_hint), stats))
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
