from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils import timezone

from games.models.routes import path_to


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
    # The import worker also picks up failed imports whose partial data is not yet deleted.
    NEEDS_WORK = models.Q(state__in=WORKING) | models.Q(state=State.FAILED, begun=True)
    LARGEST_SHORT = 2**20  # An import of at most this many bytes is short, and gets priority.

    id = models.UUIDField(primary_key=True, default=uuid4)
    user = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")
    # The campaign to import into, or null if the import creates a new one.
    campaign = models.ForeignKey("Campaign", models.SET_NULL, null=True, related_name="imports")
    # A temporary, memberless campaign that hides imported rows while they are added or undone.
    staging = models.OneToOneField("Campaign", models.SET_NULL, null=True, related_name="staged_by")
    state = models.CharField(max_length=10, choices=State, default=State.UPLOADING, db_index=True)
    # Set when work on the import starts, so a worker that finds it set knows of an earlier crash.
    begun = models.BooleanField(default=False)
    # For each upload, its name and its path in the import's folder.
    files = models.JSONField(default=list)
    # The import's workload, in bytes of text or equivalent, which sets its priority and time limit.
    size = models.PositiveBigIntegerField(default=0)
    found = models.JSONField(default=dict)
    plan = models.JSONField(default=dict)
    # The rows that the import created, recorded for undoing it and for later imports.
    made = models.JSONField(default=dict)
    report = models.JSONField(default=dict)
    fault = models.TextField(blank=True)
    progress = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return self.files[0][0] if self.files else "—"

    def get_absolute_url(self) -> str:
        return path_to("import", self.pk)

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
