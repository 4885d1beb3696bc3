"""The demo's scenes are marked as read, so that they open at the end and not at a recap."""

from games.models import ReadMark, Scene


def mark_as_read(scene: Scene, up_to: int) -> None:
    members = scene.campaign.memberships.values_list("user", flat=True)
    ReadMark.objects.bulk_create(ReadMark(user_id=user, scene=scene, seq=up_to) for user in members)
