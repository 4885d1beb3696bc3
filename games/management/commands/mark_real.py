from typing import Any

from django.core.management.base import BaseCommand

from games.actions.copies import mark_real


class Command(BaseCommand):
    help = "Say that this restored site is the real one, so that it sends notices again."

    def handle(self, **options: Any) -> None:
        mark_real()
        self.stdout.write("This is now the real site, and sends notices. Keep any other stopped.")
