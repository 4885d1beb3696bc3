"""An import's preview and report, in words."""

from typing import Any

from django.utils import translation

from games.markup.prose import unplaced
from games.markup.rendered import plain
from games.models import Import
from games.transfer.forms.preview import kinds_for, roles_for
from games.transfer.importing import plans
from games.transfer.presentation.days import days_of
from games.transfer.sources.messages import one_line
from games.transfer.sources.report import REASONS, UNCOUNTED

LONGEST_SAMPLE = 80


@translation.override("en")
def tell_plan(job: Import, plan: dict[str, Any]) -> None:
    title = plan.get("campaign", plan)["title"] or job.found["title"]
    print(f"Into “{job.campaign}”." if job.campaign else f"A new campaign, “{title}” (--title).")
    if job.found["kind"] == plans.POSTS:
        _tell_threads(job, plan)
        _tell_speakers(job, plan)
    else:
        counts = (f"{kind}: {count}" for kind, count in job.found["counts"].items() if count)
        print(f"It holds {', '.join(counts)}.")


def _posts(found: dict[str, Any]) -> str:
    return "1 post" if found["count"] == 1 else f"{found['count']} posts"


def _tell_threads(job: Import, plan: dict[str, Any]) -> None:
    print("Threads:")
    for thread in job.found["threads"]:
        about = ", ".join(filter(None, (_posts(thread), days_of(thread))))
        kind = kinds_for(thread)[plan["threads"][thread["key"]]["kind"]]
        print(f"  {thread['title']} ({about}): {kind}")
        for post in thread["samples"]:
            words = one_line(plain(unplaced(post["body"])), LONGEST_SAMPLE)
            print(f"    {post['name'] or '—'}: {words}")


def _tell_speakers(job: Import, plan: dict[str, Any]) -> None:
    print("Speakers:")
    roles, lookalikes, cast = roles_for(job), plans.lookalikes(job), plans.cast_of(job)
    for speaker, chosen in zip(job.found["speakers"], plan["speakers"].values(), strict=False):
        line = f"  {chosen['name']} ({_posts(speaker)}): {roles[chosen['role']]}"
        if other := lookalikes.get(speaker["key"]):
            name = cast[other] if isinstance(other, int) else plan["speakers"][other]["name"]
            line += f". May be the same person as {name}; only the site's preview joins them."
        print(line)
    if rest := len(job.found["speakers"]) - len(plan["speakers"]):
        print(f"  {rest} more keep only their names.")


def tell_report(job: Import) -> None:
    for reason, line in job.report.items():
        print(REASONS[reason] + ("." if reason in UNCOUNTED else f": {line['count']}."))
