"""Imported pictures are re-encoded like any upload, and count against the campaign's quota."""

import io

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from PIL import Image

from games.actions.pictures import IN_TEXTS, Redrawn, keep_picture
from games.forms.pictures import PAGE_SIDE, PictureField
from games.markup.addresses import picture_size
from games.models import Campaign, Picture
from games.transfer.importing.budget import Budget, memory_uncapped
from games.transfer.sources.bundle import Bundle, File
from games.transfer.sources.limits import MOST_PICTURES
from games.transfer.sources.messages import origin_of
from games.transfer.sources.ours import picture_path
from games.transfer.sources.report import note


class Pictures:
    def __init__(self, budget: Budget, bundle: Bundle, staging: Campaign) -> None:
        self.job, self.budget, self.bundle, self.staging = budget.job, budget, bundle, staging
        self.taken: dict[tuple[str, str], Picture | None] = {}

    def take(self, path: str, folder: str = IN_TEXTS) -> Picture | None:
        # A picture that a page holds within itself has all its bytes for a path.
        key = (str(origin_of(path)), folder)
        if key not in self.taken:
            self.taken[key] = self._take(self.bundle.at(path), folder)
        return self.taken[key]

    def of_ours(self, key: str, folder: str = IN_TEXTS) -> Picture | None:
        """Imports the picture that an Openphase archive or adventure refers to by `key`."""
        beside = self.bundle.at(self.job.found["file"])
        if path := self.bundle.picture(picture_path(key), beside):
            return self.take(path, folder)
        if (key, folder) not in self.taken:
            self.taken[key, folder] = None
            note(self.job.report, "no_picture", picture_path(key))
        return None

    def blank(self, key: str) -> Picture:
        """A placeholder for a map whose picture is missing, so that its pins are kept."""
        drawn = Image.new("RGB", [min(side, PAGE_SIDE) for side in picture_size(key)], "#e9e0d0")
        drawn.save(file := io.BytesIO(), "WEBP")
        return self._keep(Redrawn(file.getvalue(), *drawn.size), IN_TEXTS)

    def _take(self, file: File, folder: str) -> Picture | None:
        self.budget.check()
        if len(self.taken) >= MOST_PICTURES or self.budget.room_for_pictures <= 0:
            note(self.job.report, "no_room", file.name)
            return None
        try:
            with file.open() as stream, memory_uncapped():
                field = PictureField(zoomable=folder == IN_TEXTS, takes_gif=True)
                redrawn = field.clean(UploadedFile(stream, "picture", size=file.size))
        except ValidationError:
            note(self.job.report, "bad_picture", file.name)
            return None
        if redrawn.size > self.budget.room_for_pictures:
            note(self.job.report, "no_room", file.name)
            return None
        note(self.job.report, "gif", file.name, count=file.path.lower().endswith(".gif"))
        return self._keep(redrawn, folder)

    def _keep(self, redrawn: Redrawn, folder: str) -> Picture:
        self.budget.spend_on_picture(redrawn.size)
        return keep_picture(redrawn, folder, campaign=self.staging, sent=folder == IN_TEXTS)
