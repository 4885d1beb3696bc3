import getpass
from typing import Any

from django.contrib.auth.management.commands import changepassword

from games.accounts.actions import sign_outs
from games.models import User


class Command(changepassword.Command):
    help = "Set an account's password, which signs it out everywhere."

    def handle(self, *args: Any, **options: Any) -> Any:
        said = super().handle(*args, **options)
        user = User.objects.get(username=options["username"] or getpass.getuser())
        sign_outs.ask_server(user.pk)
        return said
