from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Case, Exists, F, IntegerField, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Coalesce

from games.access.viewer import Viewer
from games.access.visibility import STORY_STATUSES, entries_open_to_player, scenes_open_to_player
from games.models import Entry, Follower, Membership, News, Presence, ReadMark, Scene, Wait
from games.queries.following import Joined, followed_by, played_by, subscribed_by
from games.queries.prepared import prepared
from games.queries.story import PROSE
from games.rules.frame.narration import Narrate
from games.rules.frame.posting import TakeTurn

MOST_UNREAD = 100
MOST_NEWS = 50
MOST_SCENES = 100
MOST_AWAITED = 500
MOST_MENTIONS = 30

# The news list loads only these columns, as whole rows of four joined tables take twice as long.
_FOR_WORDING = (
    *("kind", "values", "reason", "created", "actor__username", "character__name"),
    *("campaign__title", "campaign__ruleset", "campaign__rule_settings", "campaign__state_tick"),
    *("entry__data", "entry__character"),
)
_TO_QUOTE = Entry.objects.only(
    "scene", "seq", "kind", "public", "html", "ooc_html", "data"
).annotate(
    character_name=F("character__name"), signed=Coalesce("author__username", "former_author")
)


class _Count(Subquery):
    template = "(SELECT count(*) FROM (%(subquery)s) AS counted)"
    output_field = IntegerField()


class Reader(NamedTuple):
    """Whose inbox it is."""

    user: int
    memberships: tuple[Joined, ...]
    following: tuple[int, ...] = ()  # The campaigns that they follow as a whole.

    @property
    def scenes(self) -> QuerySet[Scene]:
        """Those that they may see, in all their campaigns."""
        joined = [member.campaign_id for member in self.memberships]
        running = [member.campaign_id for member in self.memberships if member.is_gm]
        seen = (Q(campaign__in=running) | scenes_open_to_player(self.user)) & Q(campaign__in=joined)
        if self.following:
            seen |= Q(campaign__in=self.following, private=False, status__in=STORY_STATUSES)
        return Scene.objects.filter(seen)


def _inbox_line(pk: int, kind: str, url: str, scene: int | None) -> object:
    """A key that groups waits into inbox lines: those that one post settles share a line."""
    if kind in (TakeTurn.kind, "reply"):
        return "post", scene
    return url if kind == Narrate.kind else pk


@prepared
def _waits(user: int) -> QuerySet[Wait]:
    rows = Wait.objects.filter(user=user).annotate(
        campaign_title=F("campaign__title"),
        ruleset=F("campaign__ruleset"),
        scene_title=F("scene__title"),
    )
    return rows.order_by(F("due").asc(nulls_last=True), "urgency", "since")


def waits(user: int) -> list[Wait]:
    lines: dict[object, Wait] = {}
    for wait in _waits(user):
        soonest = lines.setdefault(_inbox_line(wait.pk, wait.kind, wait.url, wait.scene_id), wait)
        if wait.about not in soonest.about:
            soonest.about = "; ".join(filter(None, (soonest.about, wait.about)))
    return list(lines.values())


def counts_by_scene(users: Collection[int]) -> dict[int, Counter[int | None]]:
    """For each user, how many lines of their inbox each scene has, or None for no scene."""
    # Raw SQL: every request runs this, and the ORM takes ten times as long to build it as to run
    # it.
    listed = ", ".join(["%s"] * len(users))
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT user_id, id, kind, url, scene_id FROM games_wait WHERE user_id IN ({listed}) "
            "UNION ALL SELECT n.user_id, -n.id, '', '', e.scene_id FROM games_news n "
            "LEFT JOIN games_entry e ON e.id = n.entry_id "
            f"WHERE n.user_id IN ({listed}) AND NOT n.read",
            [*users, *users],
        )
        lines = {(user, _inbox_line(*row), row[-1]) for user, *row in cursor.fetchall()}
    counts = {user: Counter[int | None]() for user in users}
    for user, _line, scene in lines:
        counts[user][scene] += 1
    return counts


def count(user: int) -> int:
    return counts_by_scene([user])[user].total()


def news(user: int) -> list[News]:
    unread = News.objects.filter(user=user, read=False).order_by("-pk")
    joined = unread.select_related("campaign", "actor", "character", "entry").only(*_FOR_WORDING)
    return list(joined[:MOST_NEWS])


@prepared
def memberships(user: int) -> QuerySet[Membership]:
    rows = Membership.objects.filter(user=user).only(
        "campaign", "role", "status", "verdict", "away"
    )
    return rows.annotate(campaign_title=F("campaign__title"), paused=F("campaign__paused"))


@prepared
def _follows(user: int) -> QuerySet[Any]:
    rows = Follower.objects.filter(user=user)
    joined = Membership.objects.filter(user=user, status=Membership.Status.ACTIVE)
    readable = Q(campaign__public=True) | Q(campaign__in=joined.values("campaign"))
    return rows.filter(readable).annotate(title=F("campaign__title"))


def followed_campaigns(user: int) -> dict[int, str]:
    """The titles of the campaigns that a user follows as a whole, by id."""
    return {follow.campaign_id: follow.title for follow in _follows(user)}


def _open_to(user: int, memberships: Sequence[Joined]) -> Q:
    """Matches the entries that a user may read, in scenes that they may."""
    running = [member.campaign_id for member in memberships if member.is_gm]
    return entries_open_to_player(user) | Q(scene__campaign__in=running)


def _unread_posts(user: int, memberships: Sequence[Joined]) -> QuerySet[Entry]:
    """A subquery of a scene's unread posts. The outer query gives the last read tick as `read`."""
    return Entry.objects.filter(
        _open_to(user, memberships),
        ~Q(author=user),
        scene=OuterRef("pk"),
        seq__gt=OuterRef("read"),
        kind=Entry.Kind.POST,
        hidden=False,
    )


def _with_newer_posts(user: int, scenes: QuerySet[Scene]) -> QuerySet[Scene]:
    marks = ReadMark.objects.filter(user=user, scene=OuterRef("pk")).values("seq")
    unmuted = scenes.exclude(subscribed_by(user, muted=True))
    return unmuted.alias(read=Coalesce(Subquery(marks), 0)).filter(last_post__gt=F("read"))


def unread_for(viewer: Viewer, scenes: Collection[int]) -> dict[int, int]:
    """Unread posts by scene, omitting muted ones. The caller checks access to `scenes`."""
    if not (scenes and (user := viewer.user_id)):
        return {}
    memberships = [Joined(viewer.campaign.pk, viewer.member.role)] if viewer.member else []
    posts = _unread_posts(user, memberships).values("pk")[:MOST_UNREAD]
    counted = _with_newer_posts(user, Scene.objects.filter(pk__in=scenes))
    return dict(counted.annotate(unread=_Count(posts)).values_list("pk", "unread"))


@prepared
def _stirred_scenes(reader: Reader) -> QuerySet[Any]:
    user, memberships = reader.user, reader.memberships
    followed = followed_by(user, memberships, reader.following)
    # A player's inbox counts unread posts in any open scene; a GM's, only in scenes they follow.
    playing = [member.campaign_id for member in memberships if not member.is_gm]
    stirred = (
        _with_newer_posts(user, reader.scenes)
        .annotate(
            followed=Case(When(played_by(user), then=2), When(followed, then=1), default=0),
            unread=_Count(_unread_posts(user, memberships).values("pk")[:MOST_UNREAD]),
        )
        .filter(Q(followed__gt=0) | Q(status=Scene.Status.OPEN, campaign__in=playing))
    )
    over = Case(When(status=Scene.Status.CLOSED, then=1), default=0)
    ordered = stirred.only("campaign", "status").order_by(over, "-followed", "-last_public")
    return ordered[:MOST_SCENES]


def unfinished_scenes(reader: Reader) -> list[Any]:
    """A user's scenes with unread posts: those they play in or follow first, closed ones last."""
    if not (reader.memberships or reader.following):
        return []
    return [scene for scene in _stirred_scenes(reader) if scene.unread]


@prepared
def _others_waits(reader: Reader) -> QuerySet[Wait]:
    rows = Wait.objects.filter(shown=True, scene__in=reader.scenes.filter(status="open"))
    rows = rows.exclude(campaign__in=Wait.objects.filter(user=reader.user).values("campaign"))
    own = Presence.objects.filter(
        scene=OuterRef("scene"), inside=True, character__player=reader.user
    )
    ordered = rows.annotate(username=F("user__username")).order_by(
        Exists(own).desc(), "-scene__last_public", "pk"
    )
    return ordered.only("campaign", "scene", "kind", "subject", "since")[:MOST_AWAITED]


def awaited_others(reader: Reader) -> dict[int, list[Wait]]:
    """For each campaign that does not await the user, the public waits of one scene: the user's own
    that is the most active.
    """
    if not (reader.memberships or reader.following):
        return {}
    found: dict[int, list[Wait]] = {}
    for wait in _others_waits(reader):
        of_campaign = found.setdefault(wait.campaign_id, [])
        if not of_campaign or of_campaign[0].scene_id == wait.scene_id:
            of_campaign.append(wait)
    return found


def _may_quote(reader: Reader) -> Q:
    return _open_to(reader.user, reader.memberships) & Q(hidden=False)


@prepared
def _latest_prose(reader: Reader, scenes: tuple[int | None, ...]) -> QuerySet[Entry]:
    told = Entry.objects.filter(_may_quote(reader), PROSE, scene=OuterRef("pk"))
    latest = told.order_by("-seq").values("pk")[:1]
    return _TO_QUOTE.filter(
        pk__in=Scene.objects.filter(pk__in=scenes).values_list(Subquery(latest))
    )


@prepared
def _posts_at(reader: Reader, places: tuple[tuple[int | None, int], ...]) -> QuerySet[Entry]:
    scenes, seqs = zip(*places, strict=True)
    return _TO_QUOTE.filter(_may_quote(reader), scene__in=scenes, seq__in=seqs)


def passages(reader: Reader, waits: Sequence[Wait]) -> dict[int, Entry]:
    """The text that leads to each wait, by its id: the post to reply to, or the story's latest."""
    moves = {wait.pk: wait.scene_id for wait in waits if wait.scope.startswith("moves:")}
    replies = {wait.pk: (wait.scene_id, int(wait.token)) for wait in waits if wait.kind == "reply"}
    found: dict[int, Entry] = {}
    if moves:
        by_scene = {entry.scene_id: entry for entry in _latest_prose(reader, (*moves.values(),))}
        found |= {pk: by_scene[scene] for pk, scene in moves.items() if scene in by_scene}
    if replies:
        asking = _posts_at(reader, (*replies.values(),))
        by_place = {(entry.scene_id, entry.seq): entry for entry in asking}
        found |= {pk: by_place[place] for pk, place in replies.items() if place in by_place}
    return found


@prepared
def _mentioning(reader: Reader) -> QuerySet[Entry]:
    user = reader.user
    read = ReadMark.objects.filter(user=user, scene=OuterRef("scene"), seq__gte=OuterRef("seq"))
    seen = reader.scenes.filter(pk=OuterRef("scene"))
    unread = Entry.objects.filter(
        ~Exists(read), Exists(seen), mentions__user=user, mentions__seen=False, hidden=False
    )
    shown = unread.only("scene", "seq", "created", "public").annotate(
        scene_title=F("scene__title"), username=F("author__username")
    )
    return shown.order_by("-mentions__pk")[:MOST_MENTIONS]


def mentions(reader: Reader) -> list[Entry]:
    """The posts with the user's unread @mentions, even in scenes that they muted.

    Private posts need no filter here, as a mention is stored only for those who may read the post.
    """
    return _mentioning(Reader(reader.user, reader.memberships)) if reader.memberships else []
