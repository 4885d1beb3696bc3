from django.db import models
from django.utils.translation import gettext_lazy as _

from games.models.characters import Character
from games.models.freezable import Freezable
from games.models.labels import translated
from games.models.routes import path_to
from games.models.scenes import Scene
from games.rules.sheet import SheetSpec


class Award(models.Model):
    """A proposed gain or loss for a character. Saving the row does not change the sheet."""

    class Kind(models.TextChoices):
        SKILL = "skill", _("a skill")
        KNOWLEDGE = "knowledge", _("a field of knowledge")
        TALENT = "talent", _("a talent")
        ITEM = "item", _("an item")
        VALUE = "value", _("a value")
        TRACK = "track"
        PICK = "pick"

    character = models.ForeignKey(Character, models.CASCADE, related_name="%(class)ss")
    kind = models.CharField(max_length=10, choices=Kind)
    # The name of the skill, item or the like, or the key of a counter or of a role's feature.
    name = models.CharField(max_length=80)
    amount = models.PositiveIntegerField(default=1)
    text = models.TextField(blank=True)
    loss = models.BooleanField(default=False)

    class Meta:
        abstract = True
        ordering = ["pk"]

    @property
    def terms(self) -> tuple[int, str, str, int, str, bool]:
        return self.character_id, self.kind, self.name, self.amount, self.text, self.loss

    def worded(self, sheet: SheetSpec, signed: bool = True) -> str:
        """The award as text, such as "Seafaring +1" or "+ the miller's key (an item)"."""
        sign = "−" if self.loss else "+"
        if self.kind == self.Kind.TRACK:
            label = translated(sheet.labels().get(self.name, ""))
            if all(track.key != self.name for track in sheet.tracks):
                label = f"{label} ({_('no longer on the sheets')})"
            return f"{label} {sign}{self.amount}"
        if self.kind == self.Kind.PICK:
            label = translated(sheet.labels().get(self.name, ""))
            return f"{sign}\N{NO-BREAK SPACE}{label}" if signed else label
        if self.kind == self.Kind.SKILL:
            return f"{self.name} {sign}{self.amount}"
        thing = f"{self.name} ({self.get_kind_display()})"
        return f"{sign}\N{NO-BREAK SPACE}{thing}" if signed else thing


class Stake(Award, Freezable):
    scene = models.ForeignKey(Scene, models.CASCADE, related_name="stakes")
    settled = models.BooleanField(default=False)


class Advance(Award):
    """A player's request to improve a sheet. The row is deleted once a GM decides."""

    scenes = models.ManyToManyField(Scene, related_name="+")
    message = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.character.name

    def get_absolute_url(self) -> str:
        return f"{path_to('character', self.character_id)}#advances"
