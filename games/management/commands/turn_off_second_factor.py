from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from games.forms.fields import wording
from games.models import User
from games.moderation.actions.owners import turn_off_second_factor
from games.rules.refusal import Refusal


class Command(BaseCommand):
    help = "Let someone who has lost their second factor sign in with their password alone."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, username: str, **options: Any) -> None:
        try:
            turn_off_second_factor(None, User.objects.get_by_natural_key(username), "")
        except User.DoesNotExist:
            raise CommandError(f"There is no account named {username}.") from None
        except Refusal as refusal:
            raise CommandError(wording(refusal)) from None
        self.stdout.write(f"{username} can now sign in with a password alone.")
