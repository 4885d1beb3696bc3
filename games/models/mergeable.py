from django.db import models


class Mergeable(models.Model):
    """It has no history to read, but keeps enough of one to join an edit from a stale form."""

    KEPT = 10

    earlier_texts = models.JSONField(default=list, editable=False)

    class Meta:
        abstract = True

    def remember(self, text: str) -> None:
        others = (earlier for earlier in self.earlier_texts if earlier != text)
        self.earlier_texts = [text, *others][: self.KEPT]
