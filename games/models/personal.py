"""Rows that belong to one person and that nobody else reads."""

from django.db import models
from django.utils import timezone


class Draft(models.Model):
    user = models.ForeignKey("User", models.CASCADE, related_name="+", db_index=False)
    scene = models.ForeignKey("Scene", models.CASCADE, related_name="+")
    form = models.CharField(max_length=60)
    fields = models.JSONField()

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


class Receipt(models.Model):
    """A form's one-time key, spent, with what came of it."""

    user = models.ForeignKey("User", models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=64)
    digest = models.CharField(max_length=64)
    result = models.CharField(max_length=200)
    created = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="one_use_of_a_key")]
