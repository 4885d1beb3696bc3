"""Building a notice's text at sending time, from what its recipient may see then."""

from django.conf import settings
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from games.access.viewer import viewer_for
from games.access.visibility import campaign_entries
from games.markup.rendered import plain, without_spoilers
from games.models import Entry, News, Notice, User, Wait
from games.notice_channels.base import Message, trial_message
from games.presentation.excerpts import last_lines
from games.presentation.people import speaker_name
from games.queries.story import PROSE
from games.queries.timeline import read_up_to
from games.rules.frame.posting import TakeTurn
from games.templatetags.news import news_line
from games.templatetags.openphase import unmarked
from games.templatetags.wording import wait_label

MOST_QUOTED = 600


def compose(notice: Notice, user: User) -> Message | None:
    """Builds a notice's message, or None if the user has acted on, read or lost access to it."""
    if notice.kind == "test":
        return trial_message()
    if notice.news:
        return None if notice.news.read else _about_news(notice.news)
    return _about_post(notice, user) if notice.entry else _about_wait(notice, user)


def _about_news(news: News) -> Message:
    source = " · ".join(filter(None, (str(news.actor or ""), news.values.get("scene"))))
    lines = (plain(news_line(news)), unmarked(news.reason), source)
    return Message(
        f"{_('News')}: {news.campaign.title}",
        "\n".join(filter(None, lines)),
        settings.SITE_URL + news.get_absolute_url(),
    )


def _about_wait(notice: Notice, user: User) -> Message | None:
    waits = Wait.objects.select_related("campaign", "scene")
    wait = waits.filter(pk=notice.wait_id or 0, user=user).first()
    if wait is None:
        return None
    heading = {
        "move": _("Your move"),
        "reminder": _("A reminder"),
        "overdue": _("The table is still waiting"),
        "nudge": _("A nudge from the GM"),
    }[notice.kind]
    is_turn = wait.kind == TakeTurn.kind
    if is_turn and notice.kind == "move":
        heading = _("Your turn")
    label = wait_label(wait.campaign.ruleset, wait.kind)
    lines = [" · ".join(filter(None, (label, wait.subject, wait.about, str(wait.scene or ""))))]
    told = Entry.objects.filter(PROSE, scene=wait.scene_id or 0, public=True, hidden=False)
    if is_turn and (latest := told.order_by("seq").last()):
        excerpt = last_lines(latest, MOST_QUOTED)
        lines.append(f"{excerpt.speaker}: {excerpt.text}")
    if wait.due and notice.kind != "overdue":
        due = date_format(timezone.localtime(wait.due), "j E, H:i T")
        lines.append(_("The deadline is %(time)s.") % {"time": due})
    subject = f"{heading}: {wait.campaign.title}"
    return Message(subject, "\n".join(lines), settings.SITE_URL + wait.url)


def _about_post(notice: Notice, user: User) -> Message | None:
    assert notice.entry is not None
    viewer = viewer_for(notice.entry.scene.campaign, user)
    if not (viewer.member or viewer.campaign.public):
        return None
    entry = campaign_entries(viewer).filter(pk=notice.entry.pk, hidden=False).first()
    if entry is None or entry.seq <= (read_up_to(viewer, entry.scene) or 0):
        return None
    its_turns = Wait.objects.filter(scene=entry.scene_id, kind=TakeTurn.kind, since=entry.created)
    if user.notify_moves and its_turns.filter(user=user).exists():
        return None  # The notice of their turn quotes this post.
    heading = _("You are mentioned") if notice.kind == "mention" else _("A new post")
    text = Truncator(plain(without_spoilers(entry.html or entry.ooc_html))).chars(MOST_QUOTED)
    speaker = speaker_name(entry, entry.character)
    return Message(
        f"{heading}: {viewer.campaign.title} · {entry.scene}",
        f"{speaker}: {text}",
        settings.SITE_URL + entry.get_absolute_url(),
    )
