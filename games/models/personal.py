"""Rows that belong to one person and that nobody else reads."""

from django.db import models
from django.urls import reverse
from django.utils import timezone


class Draft(models.Model):
    """One version of an unsent form. Devices that disagree each keep theirs.

    A form that is outside any scene keeps its draft under the campaign's first thread. `scene` is
    empty for a form outside any campaign, and once the scene has been deleted.
    """

    WORDS = (
        *("body", "ooc", "gm_note", "gm_part"),
        *("goal", "intention", "text", "about", "reason", "scene_goal"),
    )

    user = models.ForeignKey("User", models.CASCADE, related_name="+", db_index=False)
    scene = models.ForeignKey("Scene", models.SET_NULL, null=True, related_name="+")
    # The titles that its author last saw, shown once the scene is gone or closed to them.
    campaign_title = models.TextField(default="")
    scene_title = models.TextField(default="")
    form = models.CharField(max_length=60)
    fields = models.JSONField()
    labels = models.JSONField(default=list)  # A name and a label for each of its fields of text.
    revision = models.CharField(max_length=32, default="0")  # Its device names each save anew.
    key = models.CharField(max_length=64, default="")  # Shared, so that it is sent only once.
    size = models.PositiveIntegerField(default=0)  # What it takes of the user's allowance.
    saved = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["user", "scene", "form", "revision"], name="one_draft_revision"
            )
        ]

    @property
    def words(self) -> dict[str, str]:
        """Its texts that are not empty, by field, without the choices that go with them."""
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
    """That someone follows a scene or has muted it, whether or not they are in it."""

    user = models.ForeignKey("User", models.CASCADE, related_name="+", db_index=False)
    scene = models.ForeignKey("Scene", models.CASCADE, related_name="subscriptions")
    muted = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "scene"], name="one_subscription")]


class Mention(models.Model):
    user = models.ForeignKey("User", models.CASCADE, related_name="+")
    entry = models.ForeignKey("Entry", models.CASCADE, related_name="mentions")
    seen = models.BooleanField(default=False)  # Its post was read, though some before it were not.


class News(models.Model):
    """Something decided about a person or their character. It is worded when it is read."""

    user = models.ForeignKey("User", models.CASCADE, related_name="+", db_index=False)
    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="+")
    actor = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=30)
    character = models.ForeignKey("Character", models.SET_NULL, null=True, related_name="+")
    entry = models.ForeignKey("Entry", models.CASCADE, null=True, related_name="+")  # Tells it too.
    values = models.JSONField(default=dict)  # What its wording needs, such as a scene's title.
    reason = models.TextField(blank=True)
    url = models.CharField(max_length=200)
    read = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        indexes = [models.Index(fields=["user", "read"])]

    def get_absolute_url(self) -> str:
        return reverse("news", args=[self.pk])


class Receipt(models.Model):
    """A form's one-time key, spent, with what came of it."""

    user = models.ForeignKey("User", models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=64)
    digest = models.CharField(max_length=64)
    result = models.CharField(max_length=200)
    created = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="one_use_of_a_key")]
