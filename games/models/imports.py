from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone


class Import(models.Model):
    """Files on their way into a campaign, and afterwards the record of what they brought."""

    class State(models.TextChoices):
        UPLOADING = "uploading"
        READING = "reading"
        ASKING = "asking"
        WRITING = "writing"
        DONE = "done"
        FAILED = "failed"
        UNDOING = "undoing"
        UNDONE = "undone"

    UNDER_WAY = (State.READING, State.WRITING)
    WORKING = (*UNDER_WAY, State.UNDOING)
    RESTING = (State.UPLOADING, State.ASKING, State.FAILED, State.UNDONE)
    # One that has failed stays `begun` until what it wrote has been cleared away.
    NEEDS_WORK = models.Q(state__in=WORKING) | models.Q(state=State.FAILED, begun=True)
    LARGEST_SHORT = 2**20  # Its `size`.

    id = models.UUIDField(primary_key=True, default=uuid4)
    user = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")
    # With none, a new one is to be made.
    campaign = models.ForeignKey("Campaign", models.SET_NULL, null=True, related_name="imports")
    # It has no members, so what is being written or undone is kept there unseen.
    staging = models.OneToOneField("Campaign", models.SET_NULL, null=True, related_name="staged_by")
    state = models.CharField(max_length=10, choices=State, default=State.UPLOADING, db_index=True)
    begun = models.BooleanField(default=False)  # If it still is when work starts, that crashed.
    files = models.JSONField(default=list)  # Each: its name, and its path from `folder`.
    # How much work it is, in bytes of text or their equal. It sets its turn and its time limit.
    size = models.PositiveBigIntegerField(default=0)
    found = models.JSONField(default=dict)  # For the preview.
    plan = models.JSONField(default=dict)  # The GM's answers.
    made = models.JSONField(default=dict)  # For undoing it, and for the next import.
    report = models.JSONField(default=dict)
    fault = models.TextField(blank=True)
    progress = models.PositiveIntegerField(default=0)  # Posts.
    created = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return self.files[0][0] if self.files else "—"

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.pk])

    @staticmethod
    def all_folders() -> Path:
        return Path(settings.DATA_DIR) / "imports"

    @property
    def folder(self) -> Path:
        return self.all_folders() / self.pk.hex

    @property
    def is_short(self) -> bool:
        has_nothing_to_clear = self.state == self.State.FAILED and not self.staging_id
        return self.size <= self.LARGEST_SHORT or has_nothing_to_clear

    def set(self, **fields: object) -> None:
        for name, value in fields.items():
            setattr(self, name, value)
        self.save(update_fields=fields)


class Claim(models.Model):
    """Who holds an imported hero's past: its first player's posts, notes and whispers."""

    character = models.OneToOneField("Character", models.CASCADE, related_name="claim")
    former_player = models.CharField(max_length=150, blank=True)  # Their name on another Openphase.
    player = models.ForeignKey("User", models.CASCADE, null=True, related_name="+")
    # The ids of the posts that became `player`'s, under the author's name that each had before.
    posts = models.JSONField(default=dict)
