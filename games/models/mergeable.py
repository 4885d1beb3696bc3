from django.db import models


class Mergeable(models.Model):
    """A row that keeps its last few texts, so that an edit from a stale form can be merged."""

    KEPT = 10

    earlier_texts = models.JSONField(default=list, editable=False)

    class Meta:
        abstract = True

    def remember(self, text: str) -> None:
        others = (earlier for earlier in self.earlier_texts if earlier != text)
        self.earlier_texts = [text, *others][: self.KEPT]
