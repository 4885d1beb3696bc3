from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone


class Import(models.Model):
    """A job that imports uploaded files into a campaign, and afterwards the record of it."""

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
    # A failed import stays `begun` until its partial data has been deleted.
    NEEDS_WORK = models.Q(state__in=WORKING) | models.Q(state=State.FAILED, begun=True)
    LARGEST_SHORT = 2**20  # The largest `size` that counts as a short import.

    id = models.UUIDField(primary_key=True, default=uuid4)
    user = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")
    # Null if the import is to create a new campaign.
    campaign = models.ForeignKey("Campaign", models.SET_NULL, null=True, related_name="imports")
    # A campaign with no members, which hides the data while it is being written or undone.
    staging = models.OneToOneField("Campaign", models.SET_NULL, null=True, related_name="staged_by")
    state = models.CharField(max_length=10, choices=State, default=State.UPLOADING, db_index=True)
    # Set when work starts. If it is set already, an earlier attempt crashed.
    begun = models.BooleanField(default=False)
    # For each upload, its name and its path in the import's folder.
    files = models.JSONField(default=list)
    # The amount of work, in bytes of text or their equivalent. Sets the priority and time limit.
    size = models.PositiveBigIntegerField(default=0)
    found = models.JSONField(default=dict)  # A summary of the files, for the preview.
    plan = models.JSONField(default=dict)  # The GM's choices on the preview page.
    made = models.JSONField(default=dict)  # The rows created, for undo and later imports.
    report = models.JSONField(default=dict)
    fault = models.TextField(blank=True)
    progress = models.PositiveIntegerField(default=0)  # The number of posts processed.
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
    """Records which user owns an imported hero's old posts, notes and whispers."""

    character = models.OneToOneField("Character", models.CASCADE, related_name="claim")
    # The player's username on the site that exported the hero.
    former_player = models.CharField(max_length=150, blank=True)
    player = models.ForeignKey("User", models.CASCADE, null=True, related_name="+")
    # The ids of the posts transferred to `player`, keyed by their former author's name.
    posts = models.JSONField(default=dict)
