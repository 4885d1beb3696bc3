from typing import Any, Self

from django.db import models
from django.db.models.fields.files import FieldFile

from games.rules.frozen import FrozenDict, frozen, refuse_change


class FrozenFile(FieldFile):
    """A read-only file field that threads share. Use `storage.open()` to get your own handle."""

    __setattr__ = __delattr__ = save = delete = refuse_change


class _NeverFilled(FrozenDict):
    """Django's cache of related objects, disabled so that reads cannot change a shared row."""

    def __setitem__(self, name: str, row: object) -> None:  # type: ignore[override]
        pass


class Freezable(models.Model):
    """A row that a cache may hold. Once frozen, it cannot be changed, saved or deleted.

    Nor can it load a deferred field, as that would change a shared object.
    """

    is_frozen = False

    class Meta:
        abstract = True

    def __setattr__(self, name: str, value: Any) -> None:
        (refuse_change if self.is_frozen else object.__setattr__)(self, name, value)

    def __delattr__(self, name: str) -> None:
        (refuse_change if self.is_frozen else object.__delattr__)(self, name)

    def save(self, *args: Any, **kwargs: Any) -> None:
        return refuse_change(self) if self.is_frozen else super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        return refuse_change(self) if self.is_frozen else super().delete(*args, **kwargs)

    def freeze(self) -> Self:
        if not self.is_frozen:
            for field in self._meta.fields:
                if isinstance(field, models.FileField):
                    getattr(self, field.name).__class__ = FrozenFile
            self._state.fields_cache = _NeverFilled(frozen(self._state.fields_cache))
            vars(self).update(frozen(vars(self)), is_frozen=True)
        return self
