"""Sets the site's options for one test, as the environment would."""


def fix_options(settings, **values):
    settings.FIXED_OPTIONS = settings.FIXED_OPTIONS | values


def turn_on_mail(settings, **server):
    """Letters go to Django's outbox, unless the test has asked for the `mailbox` fixture."""
    known = settings.FIXED_OPTIONS.get("mail", {"host": "127.0.0.1", "port": 9})
    fix_options(settings, mail=known | server, mail_from="games@example.org")
