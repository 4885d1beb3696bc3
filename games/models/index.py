"""What is worked out from texts when they are saved, so that it can be looked up."""

from typing import Any

from django.db import models


def _owner(model: str) -> Any:
    return models.ForeignKey(model, models.CASCADE, null=True, related_name="+")


class WorldText(models.Model):
    """A text outside the timelines, or the secret part of one. It has exactly one owner."""

    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="+", db_index=False)
    page = _owner("Page")
    character = _owner("Character")
    place = _owner("Place")
    map = _owner("Map")
    pin = _owner("Pin")
    handout = _owner("Handout")
    clue = _owner("Clue")
    prep = _owner("Prep")
    note = _owner("Note")
    world = _owner("Campaign")  # Its description.
    is_secret_part = models.BooleanField(default=False)
    link_key = models.CharField(max_length=150, blank=True)  # What a [[link]] finds it by.
    terms = models.TextField()  # Its stems, each between spaces.
    shown = models.TextField()  # What an excerpt may quote.
    # For the kinds that keep their HTML. Null in a row that an older release indexed.
    html = models.TextField(null=True)  # noqa: DJ001

    class Meta:
        indexes = [models.Index(fields=["campaign", "link_key"])]

    @property
    def kind(self) -> str:
        """The name of the one owner's column that is set, which is also the name of its kind."""
        owners = (field for field in self._meta.fields if field.is_relation and field.null)
        return next(field.name for field in owners if getattr(self, field.attname))

    @property
    def owner(self) -> Any:
        return getattr(self, self.kind)


class Reference(models.Model):
    """That an entry or a world's text shows a picture, or has a [[link]]."""

    class Kind(models.TextChoices):
        PICTURE = "picture"
        LINK = "link"

    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField(max_length=7, choices=Kind)
    target = models.CharField(max_length=150)  # A picture's key, or a link's.
    name = models.CharField(max_length=120, default="")  # A link's, as it was typed.
    entry = _owner("Entry")
    in_note = models.BooleanField(default=False)  # In the entry's note to the GM.
    text = _owner("WorldText")

    class Meta:
        indexes = [models.Index(fields=["campaign", "kind", "target"])]


class FormerName(models.Model):
    """What a scene, or the owner of a text, was called before it was renamed."""

    text = _owner("WorldText")
    scene = _owner("Scene")
    name = models.CharField(max_length=120)
    link_key = models.CharField(max_length=150, db_index=True)
    for_gms = models.BooleanField(default=False)  # The players did not know it by this name.
