from dataclasses import dataclass

from games.access.viewer import Viewer


@dataclass(frozen=True)
class Notices:
    campaign_id: int
    muted: bool
    reason: str
    away: bool
    return_to: str


def notices(viewer: Viewer, return_to: str = "") -> Notices | None:
    member = viewer.member
    if not (member and (member.muted or member.away)):
        return None
    reason = member.verdict if member.muted else ""
    return Notices(viewer.campaign.pk, member.muted, reason, member.away, return_to)
