"""Moderation. Lists are scoped to the campaigns that one runs, and every change is an action."""

from games.admin import accounts, characters, clues, people, records, story  # noqa: F401
from games.admin.site import site

__all__ = ["site"]
