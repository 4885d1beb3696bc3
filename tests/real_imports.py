"""Importing on a real server, which does the work itself."""

from tests.server import eventually


def preview_over_http(gm, content, home="/"):
    """Gives the import's address."""
    fields = gm.page(f"{home}import/").form("import").fields
    url = gm.post(f"{home}import/", fields, files={"files": content}).headers["Location"]
    eventually(lambda: gm.page(url).has_form("confirm"), 120)
    return url


def import_over_http(gm, content, home="/", **answers):
    url = gm.submit(preview_over_http(gm, content, home), "confirm", **answers)
    eventually(lambda: "It is all here" in gm.page(url).text, 120)
    return url
