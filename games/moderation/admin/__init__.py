"""The admin site. A GM sees only their own campaigns, and changes them only through actions."""

from games.moderation.admin import accounts, characters, clues, people, records, story  # noqa: F401
from games.moderation.admin.site import site

__all__ = ["site"]
