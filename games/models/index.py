from typing import Any

from django.db import models


def _owner(model: str) -> Any:
    return models.ForeignKey(model, models.CASCADE, null=True, related_name="+")


class WorldText(models.Model):
    """Search data for a text that is not a post. One nullable foreign key points to its source."""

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
    world = _owner("Campaign")
    is_secret_part = models.BooleanField(default=False)
    # The indexed content's title, normalised so that [[links]] can look it up.
    link_key = models.CharField(max_length=150, blank=True)
    terms = models.TextField()  # The text's word stems. A migration adds the FTS5 or GIN index.
    shown = models.TextField()  # The plain text that search excerpts may quote.
    # The text as HTML, if its source has a web page of its own; otherwise empty. Null means that an
    # older release wrote this row, so it must be indexed again.
    html = models.TextField(null=True)  # noqa: DJ001

    class Meta:
        # All that the filter reads, as SQLite reaches these columns only past the texts.
        indexes = [
            models.Index(
                fields=[
                    *("campaign", "link_key", "is_secret_part", "page", "character", "place"),
                    *("map", "pin", "handout", "clue", "prep", "note", "world"),
                ],
                name="games_text_owners",
            )
        ]

    @property
    def kind(self) -> str:
        owners = (field for field in self._meta.fields if field.is_relation and field.null)
        return next(field.name for field in owners if getattr(self, field.attname))

    @property
    def owner(self) -> Any:
        return getattr(self, self.kind)


class Reference(models.Model):
    class Kind(models.TextChoices):
        PICTURE = "picture"
        LINK = "link"

    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField(max_length=7, choices=Kind)
    # What a text refers to: an uploaded picture's key, or the normalised name in a [[link]].
    target = models.CharField(max_length=150)
    name = models.CharField(max_length=120, default="")
    entry = _owner("Entry")
    in_note = models.BooleanField(default=False)
    text = _owner("WorldText")

    class Meta:
        indexes = [models.Index(fields=["campaign", "kind", "target"])]


class FormerName(models.Model):
    text = _owner("WorldText")
    scene = _owner("Scene")
    name = models.CharField(max_length=120)
    link_key = models.CharField(max_length=150, db_index=True)
    for_gms = models.BooleanField(default=False)
