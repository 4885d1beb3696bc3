"""Backs up or restores an installed site through its pages, for .ci/blank-server."""

import socket
import sys
from pathlib import Path
from unittest.mock import patch

from tests.server import Remote, eventually

PASSWORD = "correct horse battery"


def back_up(client, first_page, archive):
    client.submit(first_page, username="owner", password1=PASSWORD, password2=PASSWORD)
    client.submit("/c/new/", title="Saga")
    assert "no https" not in client.page("/admin/site/").text
    download = client.attempt("/admin/site/backups/", "backup", own_password=PASSWORD)
    archive.write_bytes(download.content)


def restore(client, first_page, archive):
    form = client.page(first_page).form("restore")
    sent = client.post(form.action, form.fields, files={"files": archive.read_bytes()})
    eventually(lambda: client.get(sent.headers["Location"]).status_code == 302, 120)
    assert "Saga" in client.sign_in("owner", PASSWORD).page("/inbox/").text


if __name__ == "__main__":
    verb, link, file = sys.argv[1:]
    site, _setup, token = link.partition("/setup/")
    look_up = socket.getaddrinfo
    # Not every resolver knows that names under .localhost are this machine.
    with patch("socket.getaddrinfo", lambda host, *rest: look_up("127.0.0.1", *rest)):
        {"back-up": back_up, "restore": restore}[verb](Remote(site), f"/setup/{token}", Path(file))
    print(f"{verb}: done")
