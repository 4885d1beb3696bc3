import re
from collections.abc import Iterable
from typing import Any, NoReturn

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.rules.dice import COUNT


class Entry(models.Model):
    """One item of a scene's timeline."""

    class Kind(models.TextChoices):
        POST = "post"
        ROLL = "roll"
        EVENT = "event"

    FORMER_READERS = "former_readers"  # In an imported secret's data: their names at the source.

    scene = models.ForeignKey(
        "Scene", models.CASCADE, related_name="entries", db_index=False, verbose_name=_("scene")
    )
    seq = models.BigIntegerField()  # The tick that made it: its place, and its public name.
    changed = models.BigIntegerField()  # The tick that last changed it.
    changed_openly = models.BigIntegerField(null=True)  # Set while only its note has changed since.
    kind = models.CharField(max_length=5, choices=Kind)
    author = models.ForeignKey(
        "User", models.SET_NULL, null=True, related_name="+", verbose_name=_("author")
    )
    character = models.ForeignKey(
        "Character", models.CASCADE, null=True, related_name="+", verbose_name=_("character")
    )
    public = models.BooleanField(default=False)  # Otherwise it is for the GMs and `readers`.
    readers = models.TextField(blank=True)  # User ids between commas: ",3,14,".
    body = models.TextField(_("text"), blank=True)
    html = models.TextField(blank=True)
    ooc = models.TextField(_("Out of character"), blank=True)
    ooc_html = models.TextField(blank=True)
    gm_note = models.TextField(_("Note to the GM"), blank=True)
    gm_note_html = models.TextField(blank=True)
    data = models.JSONField(default=dict)
    step_id = models.PositiveIntegerField(default=0)  # The step or check that it came of.
    shown_under = models.PositiveIntegerField(default=0)  # The one on whose card it is shown.
    struck = models.BooleanField(default=False)
    hidden = models.BooleanField(_("hidden"), default=False)
    created = models.DateTimeField(_("created"), default=timezone.now)
    edited = models.DateTimeField(null=True)
    origin = models.BigIntegerField(null=True)  # Only if it was imported: see sources/messages.py.
    former_author = models.CharField(max_length=150, blank=True)  # Until a player claims it.

    class Meta:
        verbose_name = _("post")
        verbose_name_plural = _("posts")
        constraints = [models.UniqueConstraint(fields=["scene", "seq"], name="one_entry_a_tick")]
        indexes = [
            models.Index(fields=["scene", "changed"]),
            models.Index(fields=["scene", "kind", "seq"]),
            models.Index(
                fields=["scene", "shown_under"],
                condition=models.Q(shown_under__gt=0),
                name="entries_of_a_step",
            ),
        ]

    def __str__(self) -> str:
        return self.body[:60] or self.ooc[:60] or f"#{self.seq}"

    def get_absolute_url(self) -> str:
        return f"{reverse('entry', args=[self.scene_id, self.seq])}#e{self.seq}"

    @staticmethod
    def pack_readers(users: Iterable[int]) -> str:
        return "".join(f",{user}" for user in sorted(set(users))) + ","

    @property
    def author_name(self) -> str:
        return self.author.username if self.author else self.former_author

    @property
    def reader_ids(self) -> set[int]:
        return {int(user) for user in self.readers.split(",") if user}


class Revision(models.Model):
    """A post as it stood before an edit."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="revisions")
    body = models.TextField(blank=True)
    ooc = models.TextField(blank=True)
    gm_note = models.TextField(blank=True)
    written = models.DateTimeField()


class Roll(models.Model):
    """The faces and the reason for every die. Written once; a rewind marks only its entry."""

    entry = models.OneToOneField(Entry, models.CASCADE, related_name="roll")
    campaign = models.ForeignKey(
        "Campaign", models.CASCADE, related_name="rolls", verbose_name=_("campaign")
    )
    number = models.PositiveIntegerField(_("number"), null=True)  # Only if all may see it.
    occasion = models.CharField(max_length=20)
    label = models.CharField(_("label"), max_length=120, blank=True)
    formula = models.TextField(blank=True)  # Only a free roll has one.
    dice = models.JSONField(_("Dice"))  # Each: sides, face, shown, mark, perhaps exploded.
    pool = models.JSONField(default=list)  # Each: reason, count, name.
    hitting = models.JSONField(default=list)  # For a count: the lowest and highest hit.
    reading = models.CharField(max_length=10, default=COUNT)  # See rules/dice.py.
    modifier = models.IntegerField(default=0)  # A free roll's is in its formula.
    result = models.IntegerField(_("result"))
    verdict = models.CharField(max_length=20, blank=True)
    against = models.IntegerField(null=True)  # The number to reach, or to roll under.
    outcome = models.TextField(blank=True)  # In the GM's own words, as they then stood.
    outcome_text = models.TextField(blank=True)
    imported = models.BooleanField(default=False)  # Nobody here can vouch for it.

    class Meta:
        verbose_name = _("roll")
        verbose_name_plural = _("rolls")
        constraints = [
            models.UniqueConstraint(fields=["campaign", "number"], name="one_roll_number")
        ]

    def __str__(self) -> str:
        return self.label or self.occasion

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A roll is never updated.")
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("A roll is never deleted.")


class FaceCount(models.Model):
    """How often a face has come up in a campaign, so that its charts need read no rolls."""

    MOST_SIDES = 20
    FUDGE = 0  # In `sides`, as Fudge dice are counted apart from d3.

    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="+", db_index=False)
    numbered = models.BooleanField()  # Of the rolls that all may see, or of the rest.
    sides = models.PositiveSmallIntegerField()
    face = models.PositiveSmallIntegerField()
    count = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["campaign", "numbered", "sides", "face"], name="one_count_a_face"
            )
        ]

    @classmethod
    def sides_of(cls, die: dict[str, Any], formula: str) -> int:
        """A Fudge die is recorded as a d3 that shows less than its face."""
        if die["sides"] != 3:
            return int(die["sides"])
        # A die that is subtracted shows less too, so a formula with only one of the kinds decides.
        kinds = set(re.findall(r"\dd(F|3(?!\d))", formula))
        is_fudge = "F" in kinds if len(kinds) == 1 else die["shown"] != str(die["face"])
        return cls.FUDGE if is_fudge else 3


class SearchText(models.Model):
    """The stems of an entry, or of its note to the GM. Indexed by FTS5 or GIN in a migration."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    is_note = models.BooleanField(default=False)
    terms = models.TextField()

    @staticmethod
    def scope(kind: str, pk: int) -> str:
        """A term that no typed word can equal."""
        return f"§{kind}{pk}"
