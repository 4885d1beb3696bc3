"""Wording a notice at the moment that it is sent, from what its reader may then see."""

from dataclasses import dataclass

from django.conf import settings
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from games.access.viewer import look
from games.access.visibility import campaign_entries
from games.models import Notice, User, Wait
from games.queries.search import plain
from games.queries.timeline import read_up_to
from games.templatetags.wording import wait_label


@dataclass(frozen=True)
class Message:
    subject: str
    body: str
    link: str


def compose(notice: Notice, user: User) -> Message | None:
    """None if they have acted or read since, or may no longer see it."""
    return _about_post(notice, user) if notice.entry else _about_wait(notice, user)


def _about_wait(notice: Notice, user: User) -> Message | None:
    wait = (
        Wait.objects.filter(pk=notice.wait_id or 0, user=user)
        .select_related("campaign", "scene")
        .first()
    )
    if wait is None:
        return None
    heading = {
        "move": _("Your move"),
        "reminder": _("A reminder"),
        "overdue": _("The table is still waiting"),
        "nudge": _("A nudge from the GM"),
    }[notice.kind]
    lines = [
        " · ".join(
            filter(
                None,
                (wait_label(wait.campaign.ruleset, wait.kind), wait.subject, str(wait.scene or "")),
            )
        )
    ]
    if wait.due and notice.kind != "overdue":
        lines.append(
            _("The deadline is %(time)s.")
            % {"time": date_format(timezone.localtime(wait.due), "j E, H:i T")}
        )
    return Message(
        f"{heading}: {wait.campaign.title}", "\n".join(lines), settings.SITE_URL + wait.url
    )


def _about_post(notice: Notice, user: User) -> Message | None:
    assert notice.entry is not None
    viewer = look(notice.entry.scene.campaign, user)
    entry = (
        campaign_entries(viewer).filter(pk=notice.entry.pk, hidden=False).first()
        if viewer.member
        else None
    )
    if entry is None or entry.seq <= (read_up_to(viewer, entry.scene) or 0):
        return None
    heading = _("You are mentioned") if notice.kind == "mention" else _("A new post")
    text = Truncator(plain(entry.html or entry.ooc_html)).chars(600)
    speaker = entry.character or entry.author or ""
    return Message(
        f"{heading}: {viewer.campaign.title} · {entry.scene}",
        f"{speaker}: {text}",
        settings.SITE_URL + entry.get_absolute_url(),
    )
