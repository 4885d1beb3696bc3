"""Rows that belong to one user, and that no other user sees."""

from django.db import models
from django.utils import timezone

from games.models.routes import path_to


class Draft(models.Model):
    """The autosaved text of an unsent form. Devices whose text conflicts each keep their own row.

    `scene` is the form's scene or, for a campaign's other forms, its oldest discussion thread. It
    is null for a form outside any campaign, and after the scene is deleted.
    """

    WORDS = (
        *("body", "ooc", "gm_note", "gm_part"),
        *("goal", "intention", "text", "about", "reason", "scene_goal"),
    )

    user = models.ForeignKey("User", models.CASCADE, related_name="+", db_index=False)
    scene = models.ForeignKey("Scene", models.SET_NULL, null=True, related_name="+")
    # Shown with the draft if its author can no longer open the scene to get the current titles.
    campaign_title = models.TextField(default="")
    scene_title = models.TextField(default="")
    form = models.CharField(max_length=60)
    fields = models.JSONField()
    labels = models.JSONField(default=list)
    # An id that the browser gives to each save of the draft.
    revision = models.CharField(max_length=32, default="0")
    # The drafted form's idempotency key, shared by all of the user's devices.
    key = models.CharField(max_length=64, default="")
    size = models.PositiveIntegerField(default=0)  # Bytes counted against the user's quota.
    saved = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["user", "scene", "form", "revision"], name="one_draft_revision"
            )
        ]

    @property
    def words(self) -> dict[str, str]:
        """The draft's non-empty text fields, by name. Checkboxes and selects are left out."""
        names = (*dict(self.labels), *self.WORDS)
        texts = {name: self.fields.get(name, [""])[-1].strip() for name in names}
        return {name: text.replace("\r\n", "\n") for name, text in texts.items() if text}

    @property
    def text(self) -> str:
        return "\n\n".join(self.words.values())


class ReadMark(models.Model):
    user = models.ForeignKey("User", models.CASCADE, related_name="+", db_index=False)
    scene = models.ForeignKey("Scene", models.CASCADE, related_name="read_marks")
    seq = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "scene"], name="one_read_mark")]


class Subscription(models.Model):
    user = models.ForeignKey("User", models.CASCADE, related_name="+", db_index=False)
    scene = models.ForeignKey("Scene", models.CASCADE, related_name="subscriptions")
    muted = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "scene"], name="one_subscription")]


class Follower(models.Model):
    """Someone who follows all of a campaign's scenes. If it is public, they need be no member."""

    user = models.ForeignKey("User", models.CASCADE, related_name="+", db_index=False)
    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="followers")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "campaign"], name="one_follower")]


class Mention(models.Model):
    user = models.ForeignKey("User", models.CASCADE, related_name="+")
    entry = models.ForeignKey("Entry", models.CASCADE, related_name="mentions")
    # True if the user saw the post that mentions them while earlier posts were still unread.
    seen = models.BooleanField(default=False)


class News(models.Model):
    """An inbox item about a decision that affects a user. Its text is built when it is read."""

    user = models.ForeignKey("User", models.CASCADE, related_name="+", db_index=False)
    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="+")
    actor = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=30)
    character = models.ForeignKey("Character", models.SET_NULL, null=True, related_name="+")
    entry = models.ForeignKey("Entry", models.CASCADE, null=True, related_name="+")
    values = models.JSONField(default=dict)
    reason = models.TextField(blank=True)
    url = models.CharField(max_length=200)
    read = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        indexes = [models.Index(fields=["user", "read"])]

    def get_absolute_url(self) -> str:
        return path_to("news", self.pk)


class Receipt(models.Model):
    """A used idempotency key, with the result to return if the form is submitted again."""

    user = models.ForeignKey("User", models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=64)
    digest = models.CharField(max_length=64)
    result = models.CharField(max_length=200)
    created = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="one_use_of_a_key")]
