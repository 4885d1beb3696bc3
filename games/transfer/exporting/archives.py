"""A campaign archive: a zip of its JSON, with the state of play, and of its pictures."""

from collections.abc import Iterable, Iterator

from django.db.models import QuerySet

from games.access.viewer import Viewer
from games.models import Character, Picture, Scene
from games.queries.pictures import read_picture
from games.transfer.exporting.zips import Content
from games.transfer.queries.archive import campaign_json, file_key
from games.transfer.sources.ours import picture_path


def picture_files(
    in_texts: QuerySet[Picture], characters: Iterable[Character], scenes: Iterable[Scene]
) -> Iterator[tuple[str, Content]]:
    files = {picture.key: picture.whole or picture.file for picture in in_texts}
    for own in (*(c.portrait for c in characters), *(scene.picture for scene in scenes)):
        files |= {file_key(own): own} if own else {}
    for key, file in files.items():
        if content := read_picture(file):
            yield picture_path(key), content


def archive_files(viewer: Viewer) -> Iterator[tuple[str, Content]]:
    campaign = viewer.campaign
    yield "campaign.json", campaign_json(viewer, in_archive=True)
    yield from picture_files(
        campaign.pictures.filter(sent=True),
        campaign.characters.exclude(status=Character.Status.DRAFT).only("campaign", "portrait"),
        campaign.scenes.only("campaign", "picture"),
    )
