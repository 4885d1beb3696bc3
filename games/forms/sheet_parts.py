"""The sections of a character's form. A new character is made one section at a time."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from games.models.labels import translated
from games.rules.sheet import SheetSpec

NAME, STORY, REVIEW = "name", "story", "review"


@dataclass(frozen=True)
class Part:
    key: str
    title: str
    hint: str = ""
    fields: tuple[str, ...] = ()


def sheet_parts(spec: SheetSpec) -> list[Part]:
    sizes = (track.size_key for track in spec.sized_tracks)
    name = Part(
        NAME,
        _("Who they are"),
        fields=("name", "appearance", "upload", "remove_picture", "colour", "hidden", *sizes),
    )
    story = Part(
        STORY,
        _("Their story"),
        _("All of this is optional, and can be written later."),
        ("biography", "gear", *(text.key for text in spec.texts), "secret"),
    )
    knowledge = Part(
        "knowledge",
        _("Knowledge"),
        _("Never rolled. Look for something in a field that you know, and you find it."),
    )
    talents = Part("talents", _("Talents"), _("Something that they can do and others cannot."))
    traits = [knowledge, talents] if spec.talents else [knowledge]
    if stats := tuple(stat.key for stat in spec.stats):
        return [name, Part("stats", _("Stats"), translated(spec.stats_hint), stats), story, *traits]
    if not spec.skills:
        return [name, story, *traits]
    skills = Part("skills", translated(spec.skills.label), translated(spec.skills.hint))
    return [name, skills, *traits, story]


def sheet_steps(spec: SheetSpec) -> list[Part]:
    return [*sheet_parts(spec), Part(REVIEW, _("Look it over"))]
