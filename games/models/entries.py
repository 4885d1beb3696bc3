import re
from collections.abc import Iterable
from typing import Any, NoReturn

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.models.routes import path_to
from games.rules.dice import COUNT
from games.rules.frame.steps import TOLD_IN_MOVES


class Entry(models.Model):
    class Kind(models.TextChoices):
        POST = "post"
        ROLL = "roll"
        EVENT = "event"

    # The key in an entry's JSON data for the names of an imported private post's recipients.
    FORMER_READERS = "former_readers"

    scene = models.ForeignKey(
        "Scene", models.CASCADE, related_name="entries", db_index=False, verbose_name=_("scene")
    )
    seq = models.BigIntegerField()  # The entry's creation tick, which orders it and is in its URL.
    changed = models.BigIntegerField()
    # The tick of the entry's last change, ignoring edits to its private note to the GM.
    changed_openly = models.BigIntegerField(null=True)
    kind = models.CharField(max_length=5, choices=Kind)
    author = models.ForeignKey(
        "User", models.SET_NULL, null=True, related_name="+", verbose_name=_("author")
    )
    character = models.ForeignKey(
        "Character", models.CASCADE, null=True, related_name="+", verbose_name=_("character")
    )
    # An entry that is not public is seen only by the GMs and its `readers`.
    public = models.BooleanField(default=False)
    readers = models.TextField(blank=True)  # A private entry's readers' user ids, as ",3,14,".
    body = models.TextField(_("text"), blank=True)
    html = models.TextField(blank=True)
    ooc = models.TextField(_("Out of character"), blank=True)
    ooc_html = models.TextField(blank=True)
    gm_note = models.TextField(_("Note to the GM"), blank=True)
    gm_note_html = models.TextField(blank=True)
    data = models.JSONField(default=dict)
    # The id of the step or check that produced this entry, so that undoing it strikes the entry.
    step_id = models.PositiveIntegerField(default=0)
    # The id of the step block in which this entry is shown, or 0 for none.
    shown_under = models.PositiveIntegerField(default=0)
    # For a remark, the seq of the entry that it answers.
    answers = models.BigIntegerField(null=True)
    struck = models.BooleanField(default=False)
    hidden = models.BooleanField(_("hidden"), default=False)
    created = models.DateTimeField(_("created"), default=timezone.now)
    edited = models.DateTimeField(null=True)
    # A hash of an imported post's id at its source, so it is imported once.
    origin = models.BigIntegerField(null=True)
    # The name of an imported post's author, until a user claims it.
    former_author = models.CharField(max_length=150, blank=True)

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
        return f"{path_to('entry', self.scene_id, self.seq)}#e{self.seq}"

    @staticmethod
    def pack_readers(users: Iterable[int]) -> str:
        return "".join(f",{user}" for user in sorted(set(users))) + ","

    @property
    def author_name(self) -> str:
        return self.author.username if self.author else self.former_author

    @property
    def is_told_in_a_move(self) -> bool:
        """Whether this is an event that has prose of the story, such as a declaration."""
        return self.data.get("event") in TOLD_IN_MOVES and bool(self.data.get("text"))

    @property
    def takes_reactions(self) -> bool:
        return (self.kind == self.Kind.POST and not self.hidden) or self.is_told_in_a_move

    @property
    def reader_ids(self) -> set[int]:
        return {int(user) for user in self.readers.split(",") if user}


class Revision(models.Model):
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="revisions")
    body = models.TextField(blank=True)
    ooc = models.TextField(blank=True)
    gm_note = models.TextField(blank=True)
    written = models.DateTimeField()


class Reaction(models.Model):
    """One person's applause for a post. Whoever sees the post sees it."""

    class Kind(models.TextChoices):
        BRAVO = "bravo", _("Bravo")
        FIRE = "fire", _("Brilliant")
        LAUGH = "laugh", _("Funny")
        HEART = "heart", _("Touching")
        GASP = "gasp", _("What a twist")

    EMOJI = {"bravo": "👏", "fire": "🔥", "laugh": "😂", "heart": "❤️", "gasp": "😮"}

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="reactions", db_index=False)
    user = models.ForeignKey("User", models.CASCADE, null=True, related_name="+")
    # The name of whoever made an imported reaction.
    former_author = models.CharField(max_length=150, blank=True)
    kind = models.CharField(max_length=5, choices=Kind)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["entry", "user", "kind"], name="one_reaction")
        ]


class Roll(models.Model):
    """A dice roll's record. It is never changed: a rewind only strikes out its entry."""

    entry = models.OneToOneField(Entry, models.CASCADE, related_name="roll")
    campaign = models.ForeignKey(
        "Campaign", models.CASCADE, related_name="rolls", verbose_name=_("campaign")
    )
    # A public roll's serial number. Secret rolls have none.
    number = models.PositiveIntegerField(_("number"), null=True)
    occasion = models.CharField(max_length=20)
    label = models.CharField(_("label"), max_length=120, blank=True)
    formula = models.TextField(blank=True)
    # A dict per die: "sides", "face" (as rolled), "shown" (the value displayed), "mark" (such as
    # "hit" or "dropped") and, if it earned an extra die, "exploded".
    dice = models.JSONField(_("Dice"))
    # What added dice to the roll or took them away: [{"reason": "gear", "count": 2, "name": ""}].
    pool = models.JSONField(default=list)
    hitting = models.JSONField(default=list)  # The lowest and highest face that counts as a hit.
    # The method that turns the rolled dice into a result, such as counting successes.
    reading = models.CharField(max_length=10, default=COUNT)
    # The number added to the dice. A roll that a user typed keeps it in its formula instead.
    modifier = models.IntegerField(default=0)
    result = models.IntegerField(_("result"))
    verdict = models.CharField(max_length=20, blank=True)
    against = models.IntegerField(null=True)
    # The GM's label for this roll's result, copied here so that later rule edits leave it as is.
    outcome = models.TextField(blank=True)
    outcome_text = models.TextField(blank=True)
    # An imported roll was made elsewhere, so is not verified.
    imported = models.BooleanField(default=False)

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
    """How often a die face has come up in a campaign, so that charts need not read every roll."""

    MOST_SIDES = 20
    FUDGE = 0  # The value of `sides` for Fudge dice, which are counted apart from d3.

    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="+", db_index=False)
    # True if the row counts the dice of public rolls; False if it counts those of secret rolls.
    numbered = models.BooleanField()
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
        """A die's number of sides, or FUDGE for a Fudge die, which is stored as a relabelled d3."""
        if die["sides"] != 3:
            return int(die["sides"])
        # A Fudge die is stored as a three-sided die that shows -1, 0 or 1. The d3 in "5-1d3" can
        # show -1 too, so tell them apart by the roll's formula.
        kinds = set(re.findall(r"\dd(F|3(?!\d))", formula))
        is_fudge = "F" in kinds if len(kinds) == 1 else die["shown"] != str(die["face"])
        return cls.FUDGE if is_fudge else 3


class SearchText(models.Model):
    """The word stems of an entry or its GM note. A migration adds the FTS5 or GIN index."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    is_note = models.BooleanField(default=False)
    terms = models.TextField()

    @staticmethod
    def scope(kind: str, pk: int) -> str:
        """A tag like “§scene7”, indexed with posts to filter searches. No typed word equals it."""
        return f"§{kind}{pk}"
