from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, date

import pytest

from games.markup.prose import render
from games.transfer.sources import settling
from games.transfer.sources.bundle import Bundle
from games.transfer.sources.dates import Calendar
from games.transfer.sources.reading import Reader
from games.transfer.sources.report import messages_reported
from games.transfer.sources.spool import Spool


@dataclass
class Read:
    reader: Reader

    @property
    def posts(self):
        spool = self.reader.spool
        return [post for thread in spool.threads() for post in spool.new_posts(thread["key"])]

    @property
    def lines(self):
        return [(post.name, post.text.body.strip()) for post in self.posts]

    @property
    def html(self):
        return "".join(render(post.text.body).html for post in self.posts)

    @property
    def quotes(self):
        return [post.quote and (post.quote.name, post.quote.markup) for post in self.posts]

    @property
    def threads(self):
        spool = self.reader.spool
        return {
            thread["title"]: [post.text.body for post in spool.new_posts(thread["key"])]
            for thread in spool.threads()
        }

    @property
    def roles(self):
        return {speaker["name"]: speaker["role"] for speaker in self.reader.spool.speakers()}

    @property
    def times(self):
        calendar = Calendar(False, UTC, date(2024, 5, 10))
        return [f"{calendar.moment(post.date):%F %R}" for post in self.posts]

    @property
    def skipped(self):
        return {reason: line["count"] for reason, line in self.reader.spool.report.items()}


@pytest.fixture
def read(tmp_path):
    """Takes one file's content, or several by name, and checks that nothing vanishes from them."""

    def read_files(files, **options):
        files = files if isinstance(files, dict) else {"file": files}
        for place, content in enumerate(files.values()):
            (tmp_path / str(place)).write_bytes(content)
        named = ((name, tmp_path / str(place)) for place, name in enumerate(files))
        spool = Spool(":memory:")
        reader = Reader(stack.enter_context(Bundle(named)).load(), spool, **options)
        reader.read()
        settling.report_changes(spool)
        found = Read(reader)
        assert len(found.posts) + messages_reported(spool.report) == spool.messages
        assert "unread" not in spool.report
        return found

    with ExitStack() as stack:
        yield read_files
