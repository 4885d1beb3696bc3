from django.conf import settings

from config import identity
from config.commands import scratch, stored_pictures, upgrade
from games.moderation.actions import restoring
from games.notify import duties
from games.transfer.importing import jobs

INTERVAL = 3600


def start() -> None:
    stored_pictures.note_each_upload()
    duties.repeat("pruning", prune, INTERVAL)


def prune() -> None:
    upgrade.remove_old_copies()
    if not restoring.is_under_way():
        for key in identity.waiting_keys(settings.DATA_DIR):
            key.unlink(missing_ok=True)
    scratch.remove_abandoned()
    jobs.forget_unfinished()
    stored_pictures.delete_unused()  # Clean up pictures last, as their storage may be down.
