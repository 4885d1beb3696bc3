"""Moderation. Lists are scoped to the campaigns that one runs, and every change is an action."""

from games.moderation.admin import (
    accounts,  # noqa: F401
    characters,  # noqa: F401
    clues,  # noqa: F401
    people,  # noqa: F401
    records,  # noqa: F401
    story,  # noqa: F401
)
from games.moderation.admin.site import site

__all__ = ["site"]
