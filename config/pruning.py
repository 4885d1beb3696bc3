"""The background duty that deletes files which the site no longer needs."""

from config import database, scratch, stored_pictures
from games.notify import duties
from games.transfer import jobs

INTERVAL = 3600


def start() -> None:
    stored_pictures.note_each_upload()
    duties.repeat("pruning", prune, INTERVAL)


def prune() -> None:
    database.remove_old_copies()
    scratch.remove_abandoned()
    jobs.forget_unfinished()
    stored_pictures.delete_unused()  # Last, as a storage can be down.
