"""What happened in a scene while one reader was away, built from the entries that they may see."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, Min, Q, Sum
from django.db.models.functions import Length
from django.utils import timezone
from django.utils.html import strip_tags
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from games.access.viewer import Viewer
from games.access.visibility import scene_entries
from games.markup.inline import AT_NAME
from games.models import Entry, Scene
from games.presentation.people import Person, person, speaker_name
from games.presentation.scene.situation import scene_waits
from games.queries import timeline
from games.queries.roster import roster
from games.rules.frame.steps import CONFLICT_OVER, STEP_ENDS
from games.rules.names import fold
from games.templatetags import wording
from games.templatetags.openphase import unmarked

# A recap is shown if a few entries have been unread for this long, or if many posts are unread.
ABSENCE, FEW_ENTRIES, MANY_POSTS = timedelta(days=2), 3, 10
MOST_EVENTS, MOST_FACES, MOST_MENTIONS = 12, 5, 5
CHARACTERS_A_MINUTE, QUOTED = 1200, 110

_STARTS = ("started", "duel_started")
_CLUES = ("clue_found", "clue_shared", "clue_revealed")
_ICONS = {
    **dict.fromkeys((*_STARTS, *CONFLICT_OVER), "flag"),
    **dict.fromkeys((*STEP_ENDS, "round_started"), "dices"),
    "clock_filled": "chart-pie",
    **dict.fromkeys(_CLUES, "eye"),
    **dict.fromkeys(wording.GIVING_EVENTS, "scroll-text"),
    "closed": "book-check",
    "took_away": "gift",
}


@dataclass(frozen=True)
class Line:
    seq: int
    url: str
    icon: str
    text: SafeString | str
    quote: str = ""
    face: Person | None = None


@dataclass(frozen=True)
class Recap:
    first_visit: bool
    days: int
    posts: int
    minutes: int
    lines: tuple[Line, ...]
    untold: int
    summary: SafeString
    summary_url: str


def recap(viewer: Viewer, scene: Scene, read: int) -> Recap | None:
    unread = scene_entries(viewer, scene).filter(seq__gt=read).exclude(author=viewer.user)
    oldest = list(unread.order_by("seq").values_list("created", flat=True)[:MANY_POSTS])
    away = timezone.now() - oldest[0] if oldest else timedelta()
    if len(oldest) < (FEW_ENTRIES if away >= ABSENCE else MANY_POSTS):
        return None
    posts = timeline.unread_posts(viewer, scene, read)
    size = posts.aggregate(count=Count("pk"), length=Sum(Length("body") + Length("ooc"), default=0))
    if away < ABSENCE and size["count"] < MANY_POSTS:
        return None
    events, untold = _events(viewer, scene, read)
    told = [*events, *_new_faces(viewer, scene, read), *_mentions(viewer, scene, read)]
    summary = posts.filter(data__summary=True).order_by("seq").last()
    return Recap(
        first_visit=not read,
        days=away.days,
        posts=size["count"],
        minutes=reading_minutes(size["length"]),
        lines=(*sorted(told, key=lambda line: line.seq), *_awaited(viewer, scene)),
        untold=untold,
        summary=mark_safe(summary.html if summary else ""),
        summary_url=summary.get_absolute_url() if summary else "",
    )


def reading_minutes(characters: int) -> int:
    return max(1, round(characters / CHARACTERS_A_MINUTE))


def _short(text: str) -> str:
    return Truncator(" ".join(text.split())).chars(QUOTED)


def _events(viewer: Viewer, scene: Scene, read: int) -> tuple[list[Line], int]:
    rules, characters = viewer.campaign.rules, roster(viewer.campaign).characters
    events = scene_entries(viewer, scene).filter(kind=Entry.Kind.EVENT, struck=False)
    notable = events.filter(seq__gt=read, data__event__in=[*_ICONS, *rules.harms])
    under_way = events.filter(seq__lte=read, data__event__in=_STARTS).order_by("seq").last()
    about, lines = under_way.data["text"] if under_way else "", []
    for entry in notable.order_by("seq"):
        event, quote = entry.data["event"], ""
        text: SafeString | str = mark_safe(strip_tags(wording.event_line(entry, rules, characters)))
        if event in _STARTS:
            text, about = _("A conflict begins"), entry.data["text"]
        if event in (*_STARTS, *CONFLICT_OVER):
            quote = about
        elif event in (*_CLUES, "round_started"):
            quote = unmarked(entry.data.get("text", ""))
        elif event in wording.GIVING_EVENTS:
            quote = entry.data["title"]
        icon = _ICONS.get(event, "droplet")
        lines.append(Line(entry.seq, entry.get_absolute_url(), icon, text, _short(quote)))
    # A recap that is too long drops its lines about steps first, and then its oldest lines.
    kept = sorted(lines, key=lambda line: (line.icon != _ICONS["step_won"], line.seq))[
        -MOST_EVENTS:
    ]
    return kept, len(lines) - len(kept)


def _new_faces(viewer: Viewer, scene: Scene, read: int) -> Iterator[Line]:
    characters = roster(viewer.campaign).characters
    entries = scene_entries(viewer, scene).filter(hidden=False, character__isnull=False)
    firsts = entries.values_list("character").annotate(
        first=Min("seq"),
        came=Min("seq", filter=Q(data__event="entered")),
        went=Min("seq", filter=Q(data__event="left")),
    )
    # A recap introduces NPCs on first appearance, and heroes only if they joined mid-scene.
    others = [
        (pk, first)
        for pk, first, came, went in firsts.filter(first__gt=read).order_by("first")
        if pk in characters and (characters[pk].is_npc or (came and came < (went or came + 1)))
    ]
    others = [(pk, seq) for pk, seq in others if not viewer.owns(characters[pk].player_id)]
    for pk, seq in others[-MOST_FACES:]:
        text = _("New in the scene: %(name)s") % {"name": characters[pk].name}
        url = Entry(scene=scene, seq=seq).get_absolute_url()
        yield Line(seq, url, "", text, face=person(characters[pk]))


def _mentions(viewer: Viewer, scene: Scene, read: int) -> Iterator[Line]:
    assert viewer.user is not None
    me = viewer.user.username_key
    posts = timeline.unread_posts(viewer, scene, read).filter(mentions__user=viewer.user)
    for post in posts.select_related("character", "author").order_by("-seq")[:MOST_MENTIONS]:
        # The post's own HTML shows a hero's name in the place of an @name, so read its source.
        prose = f"{unmarked(post.body)} {unmarked(post.ooc)}"
        sentences = re.split(r"(?<=[.!?…])\s+(?!@\S+$)", prose)
        said = next((s for s in sentences if me in map(fold, AT_NAME.findall(s))), "")
        text = _("%(name)s mentions you") % {"name": speaker_name(post, post.character)}
        yield Line(post.seq, post.get_absolute_url(), "message-square", text, _short(said))


def _awaited(viewer: Viewer, scene: Scene) -> Iterator[Line]:
    mine = {w.url: w for w in scene_waits(viewer.campaign, scene) if w.user_id == viewer.user_id}
    for url, wait in mine.items():
        move = wording.wait_label(viewer.campaign.ruleset, wait.kind)
        text = _("Awaiting you: %(move)s") % {"move": move}
        yield Line(0, url, "hourglass", f"{text} · {wait.subject}" if wait.subject else text)
