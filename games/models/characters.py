from pathlib import PurePath
from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.models.freezable import Freezable
from games.models.routes import path_to
from games.rules.sheet import SheetSpec
from games.rules.tracks import OWN, Track, TrackSpec, stored_with

COLOURS = [
    ("rust", _("Rust")),
    ("pine", _("Pine")),
    ("sea", _("Sea")),
    ("plum", _("Plum")),
    ("ochre", _("Ochre")),
    ("teal", _("Teal")),
    ("rose", _("Rose")),
    ("slate", _("Slate")),
]


class Character(Freezable):
    class Status(models.TextChoices):
        DRAFT = "draft", _("Draft")
        SUBMITTED = "submitted", _("Awaiting the GM")
        RETURNED = "returned", _("Returned for changes")
        APPROVED = "approved", _("In play")
        RETIRED = "retired", _("Retired")
        READY = "ready", _("Ready-made")

    campaign = models.ForeignKey(
        "Campaign", models.CASCADE, related_name="characters", verbose_name=_("campaign")
    )
    player = models.ForeignKey(
        "User", models.SET_NULL, null=True, related_name="characters", verbose_name=_("player")
    )
    name = models.CharField(_("name"), max_length=80)
    is_npc = models.BooleanField(_("NPC"), default=False)
    hidden = models.BooleanField(_("Hidden until they appear"), default=False)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.DRAFT)
    verdict = models.TextField(_("reason"), blank=True)
    # A copy of the character sheet as a GM sent it back for changes, to show what was changed.
    as_returned = models.JSONField(default=dict)
    colour = models.CharField(_("colour"), max_length=10, choices=COLOURS, default="rust")
    portrait = models.FileField(upload_to="portraits", blank=True)
    appearance = models.TextField(_("appearance"), blank=True)
    biography = models.TextField(_("biography"), blank=True)
    gear = models.TextField(_("gear"), blank=True)
    secret = models.TextField(_("For the GM alone"), blank=True)
    # Sheet fields that the rule set defines, by key; read them with `track` and `sheet_value`.
    # A track is a counter on the sheet, stored as a dict of "value" and, maybe, "size" or "own".
    tracks = models.JSONField(default=dict)
    texts = models.JSONField(default=dict)
    # The character's saved dice rolls, as dicts of "name" and "formula".
    named_rolls = models.JSONField(_("Named rolls"), default=list)
    # The keys of the character's role, and of the role's checks and talents that were chosen.
    role = models.CharField(_("Role"), max_length=20, blank=True)
    picks = models.JSONField(_("Picked"), default=list, blank=True)
    bonuses = models.JSONField(default=list)  # What rolls have left for later ones.
    numbers_shown = models.BooleanField(_("Players see these numbers"), default=False)
    unfilled = models.BooleanField(default=False)
    # For a ready-made hero, the copy that a player has taken.
    taken_as = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    conflict_in = models.ForeignKey("Scene", models.SET_NULL, null=True, related_name="+")

    class Meta:
        verbose_name = _("character")
        verbose_name_plural = _("characters")
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return path_to("character", self.pk)

    def track(self, spec: TrackSpec) -> Track:
        if spec.formula or spec.start_formula:
            return self.campaign.sheet.numbers(self.tracks)[spec.key]
        return spec.read(self.tracks.get(spec.key, {}), {})

    def tracks_with(self, *changed: Track) -> dict[str, dict[str, int]]:
        return stored_with(self.tracks, changed)

    @property
    def has_secret_numbers(self) -> bool:
        return self.is_npc and not self.numbers_shown

    def sheet_value(self, sheet: SheetSpec, name: str) -> Any:
        if stat := next((spec for spec in sheet.tracks if spec.key == name), None):
            return self.track(stat).value
        if name.startswith(f"{OWN}_"):
            return self.tracks.get(name.removeprefix(f"{OWN}_"), {}).get(OWN)
        if name == "picks":
            return " ".join(self.picks)
        if any(text.key == name for text in sheet.texts):
            return self.texts.get(name, "")
        sized = next((spec for spec in sheet.sized_tracks if spec.size_key == name), None)
        return self.track(sized).size if sized else getattr(self, name)

    @property
    def formulas(self) -> dict[str, str]:
        return {roll["name"]: roll["formula"] for roll in self.named_rolls}

    @property
    def accepted(self) -> bool:
        return self.status in (self.Status.APPROVED, self.Status.RETIRED)

    @property
    def in_play(self) -> bool:
        return self.status == self.Status.APPROVED

    @property
    def is_ready_made(self) -> bool:
        return self.status == self.Status.READY

    @property
    def monogram(self) -> str:
        words = self.name.split()
        return "".join(word[0] for word in words[:2] if word[0] != "(" or word == words[0]).upper()

    @property
    def portrait_url(self) -> str:
        if not self.portrait:
            return ""
        return f"{path_to('portrait', self.pk)}?v={PurePath(self.portrait.name).stem[:8]}"


class Trait(models.Model):
    name = models.CharField(_("title"), max_length=80)

    class Meta:
        abstract = True
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Skill(Trait):
    character = models.ForeignKey(Character, models.CASCADE, related_name="skills")
    rating = models.SmallIntegerField(_("Rating"))
    dice = models.PositiveSmallIntegerField(_("Dice"), default=0, blank=True)

    class Meta(Trait.Meta):
        verbose_name = _("skill")
        verbose_name_plural = _("skills")


class Knowledge(Trait):
    character = models.ForeignKey(Character, models.CASCADE, related_name="knowledge")

    class Meta(Trait.Meta):
        verbose_name = _("field of knowledge")
        verbose_name_plural = _("Knowledge")


class Talent(Trait):
    character = models.ForeignKey(Character, models.CASCADE, related_name="talents")
    text = models.TextField(_("What it does"), blank=True, max_length=2000)
    cost = models.PositiveSmallIntegerField(_("Cost"), default=0, blank=True)
    dice = models.PositiveSmallIntegerField(_("Dice it adds"), default=0, blank=True)

    class Meta(Trait.Meta):
        verbose_name = _("talent")
        verbose_name_plural = _("Talents")


class Possession(Trait):
    class Kind(models.TextChoices):
        ITEM = "item", _("Items")
        VALUE = "value", _("Values")

    character = models.ForeignKey(Character, models.CASCADE, related_name="possessions")
    kind = models.CharField(max_length=10, choices=Kind)
    text = models.TextField(blank=True)


class Condition(models.Model):
    """A character's current condition, such as an injury. The row is deleted when it ends."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="conditions")
    kind = models.CharField(max_length=20)
    scene = models.ForeignKey("Scene", models.SET_NULL, null=True, related_name="+")
    step = models.PositiveIntegerField(default=0)
    passing = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]


class SheetChange(models.Model):
    character = models.ForeignKey(Character, models.CASCADE, related_name="changes")
    author = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")
    scene = models.ForeignKey("Scene", models.SET_NULL, null=True, related_name="+")
    entry = models.ForeignKey("Entry", models.SET_NULL, null=True, related_name="+")
    field = models.CharField(max_length=20)
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)
    reason = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now, editable=False)


class Episode(models.Model):
    """A scene or conflict in a character's biography. Left out of it once `entry` is undone."""

    class Kind(models.TextChoices):
        SCENE = "scene"
        WON = "won", _("won")
        LOST = "lost", _("lost")
        CALLED_OFF = "called_off", _("called off")

    character = models.ForeignKey(Character, models.CASCADE, related_name="episodes")
    scene = models.ForeignKey("Scene", models.CASCADE, related_name="episodes")
    entry = models.ForeignKey("Entry", models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    about = models.TextField(blank=True)
