"""The `openphase` command, with slow work that a test can hold up, break and watch.

Work named `x` adds a line to the file `x.log` in TEST_HINDRANCES when it starts, waits while
`x.hold` exists there, and fails if `x.fail` does.
"""

import os
import time
from pathlib import Path

from django.core.signals import request_started
from twisted.web import http

from config.commands import cli

FOLDER = Path(os.environ["TEST_HINDRANCES"])


def hinder(owner, attribute, name_of):
    work = getattr(owner, attribute)

    def hindered(*args, **options):
        if name := name_of(*args):
            with (FOLDER / f"{name}.log").open("a") as log:
                log.write("started\n")
            while (FOLDER / f"{name}.hold").exists():
                time.sleep(0.01)
            if (FOLDER / f"{name}.fail").exists():
                raise RuntimeError(f"The {name} was told to fail.")
        return work(*args, **options)

    setattr(owner, attribute, hindered)


def hinder_the_site(sender, **details):
    from django.contrib.auth.hashers import PBKDF2PasswordHasher

    from games.forms.pictures import PictureField
    from games.transfer.exporting import html_book
    from games.transfer.queries import archive

    request_started.disconnect(hinder_the_site)
    PBKDF2PasswordHasher.iterations = 1
    archive.BATCH = 5  # So that even the demo makes a book of several parts.
    hinder(PBKDF2PasswordHasher, "encode", lambda *args: "password")
    hinder(PictureField, "to_python", lambda field, upload: upload and "picture")
    hinder(html_book, "render_entries", lambda viewer, _: "book" if viewer.user else "guest-book")


request_started.connect(hinder_the_site)  # By then the apps are loaded.
hinder(http, "_getMultiPartArgs", lambda *args: "twisted")
hinder(http, "parse_qs", lambda text, *rest: b"in-the-body" in text and "twisted")
cli.main()
