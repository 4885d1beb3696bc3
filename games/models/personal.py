"""Rows that belong to one person and that nobody else reads."""

from django.db import models
from django.urls import reverse
from django.utils import timezone


class Draft(models.Model):
    user = models.ForeignKey("User", models.CASCADE, related_name="+", db_index=False)
    scene = models.ForeignKey("Scene", models.CASCADE, related_name="+")
    form = models.CharField(max_length=60)
    fields = models.JSONField()
    size = models.PositiveIntegerField(default=0)  # What it takes of the user's allowance.
    saved = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "scene", "form"], name="one_draft")]


class ReadMark(models.Model):
    user = models.ForeignKey("User", models.CASCADE, related_name="+", db_index=False)
    scene = models.ForeignKey("Scene", models.CASCADE, related_name="read_marks")
    seq = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "scene"], name="one_read_mark")]


class Mention(models.Model):
    user = models.ForeignKey("User", models.CASCADE, related_name="+")
    entry = models.ForeignKey("Entry", models.CASCADE, related_name="mentions")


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
