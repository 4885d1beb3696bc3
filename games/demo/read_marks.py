"""The demo's people have been reading along, so a scene opens at its end and not at a recap."""

from games.models import ReadMark, Scene


def mark_as_read(scene: Scene, up_to: int) -> None:
    members = scene.campaign.memberships.values_list("user", flat=True)
    ReadMark.objects.bulk_create(ReadMark(user_id=user, scene=scene, seq=up_to) for user in members)
