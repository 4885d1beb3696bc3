"""Importing over HTTP, with the background's work done in the test's own process."""

import io
import json
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile

from games.models import Campaign, Import
from games.transfer.importing.work import work


def finish(url):
    job = Import.objects.get(pk=url.split("/")[2])
    work(job)
    return job


def bring(person, content, home="/", name="game.json"):
    """Gives the import once its files are read."""
    file = SimpleUploadedFile(name, content)
    return finish(person.submit(f"{home}import/", "import", files=file))


def confirm(person, job, **answers):
    job = finish(person.submit(job.get_absolute_url(), "confirm", **answers))
    assert (job.state, job.fault, job.report.get("unread")) == ("done", "", None)
    return job


def imported(person, content, home="/", **answers):
    job = bring(person, content, home)
    assert job.fault == ""
    return confirm(person, job, **answers)


def downloaded(person, url):
    return b"".join(person.get(url))


def exported(person, campaign):
    return json.loads(downloaded(person, f"{campaign.get_absolute_url()}export.json"))


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def claim(person, job, name):
    link = Campaign.objects.get(pk=job.campaign_id).invites.get(character__name=name)
    return person.submit(link.get_absolute_url(), "join")
