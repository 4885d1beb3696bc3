import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.models.characters import Character
from games.models.freezable import Freezable
from games.models.mergeable import Mergeable
from games.models.routes import path_to
from games.models.users import User


class Clue(Freezable):
    # Sequential ids would tell players how many clues they had missed.
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    scene = models.ForeignKey(
        "Scene", models.CASCADE, related_name="clues", verbose_name=_("scene")
    )
    text = models.TextField(_("text"), max_length=5000)
    found_by = models.JSONField(_("Found with"), default=list)
    spot = models.CharField(
        _("spot"),
        max_length=80,
        blank=True,
        help_text=_("Such as the door or the cellar. Its clues can be found once you open it."),
    )
    is_key = models.BooleanField(_("Key clue"), default=False)
    ask_first = models.BooleanField(_("Ask me first"), default=False)
    finders = models.ManyToManyField(Character, related_name="clues", editable=False)
    found = models.DateTimeField(_("found"), null=True, editable=False)
    shared = models.BooleanField(_("shared"), default=False, editable=False)
    shared_by = models.ForeignKey(
        Character, models.SET_NULL, null=True, related_name="+", editable=False
    )
    created = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        verbose_name = _("clue")
        verbose_name_plural = _("clues")
        ordering = ["created"]

    def __str__(self) -> str:
        return self.text[:60]

    @property
    def board_url(self) -> str:
        board = path_to("board", self.scene.campaign_id)
        return f"{board}?arc={self.scene.investigation_id}"


class Inquiry(Freezable):
    """A hero's search for clues that awaits the GM's answer."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    scene = models.ForeignKey("Scene", models.CASCADE, related_name="inquiries")
    character = models.ForeignKey("Character", models.CASCADE, related_name="+")
    field = models.CharField(max_length=80)
    spot = models.CharField(max_length=80, blank=True)
    text = models.TextField(blank=True)
    # True if the player who searched for clues was told that the GM will answer.
    promised = models.BooleanField(default=True)
    created = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["created"]


class Note(Mergeable):
    """A note on the case board, either private to its author or shared with the party."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    investigation = models.ForeignKey("Investigation", models.CASCADE, related_name="notes")
    author = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")
    editors = models.ManyToManyField(User, related_name="+")
    text = models.TextField(_("text"))
    shared = models.BooleanField(_("For the whole party"), default=False)
    created = models.DateTimeField(default=timezone.now, editable=False)

    def get_absolute_url(self) -> str:
        board = path_to("board", self.investigation.campaign_id)
        return f"{board}?arc={self.investigation_id}#notes"
