from typing import Any

from django.core.management.base import BaseCommand

from games.moderation.views.first_page import owner_link


class Command(BaseCommand):
    help = "Print the one-time link to a new site's first page, or nothing if it has an owner."

    def handle(self, **options: Any) -> str | None:
        return owner_link()
