"""Single requests, one at a time."""

import itertools
import re

from games.demo.filler import post_text, word_of_rank
from tests.bench.client import Client
from tests.bench.open_page import OpenPage
from tests.bench.timing import FLOOR, interleave, report

OUR_POST, THEIR_POST = b'data-kind="post"', b'class="post-content"'


def page(client, path, marker=b"", count=0):
    """A case that gets a page, and checks that it is a full one."""

    async def case():
        answer = await client.request(path() if callable(path) else path)
        assert not marker or answer.body.count(marker) == count, (path, answer.body.count(marker))
        return answer.ms

    return case


def floor(peer):
    return {FLOOR: page(Client(peer.port, peer.session), "/floor/")}


async def reads(site, peer, rounds):
    reader, forum = Client(site.ports[0], site.reader), Client(peer.port, peer.session)
    _short, long = site.long_scenes.values()
    seqs, length = site.seqs_of(long), site.length

    def scene(path):
        return page(reader, path, OUR_POST, 50)

    def search(words, hits=20):
        return page(reader, f"{site.campaign}?q={words}", b'class="tile hit"', hits)

    await reader.request(long)  # Or it would open at the first unread, wherever a case left that.
    cases = {
        **floor(peer),
        f"Newest page, {length:,} posts": scene(long),
        f"Middle page, {length:,} posts": scene(f"{long}?from={seqs[length // 2]}"),
        "A scene in mid-conflict, with a roll waiting": page(
            reader, site.scene, b'data-draft="roll-', 1
        ),
        "Search, one common word": search("дракона"),
        "Search, three common words": search("дракона+холодная+мельницы"),
        "Search, one rare word": search(word_of_rank(max(50, length // 200))),
        "Search, a common word and an absent one": search("дракона+зебра", 0),
        **{
            f"machina: last page, {int(size):,} posts": page(forum, urls["last"], THEIR_POST, 50)
            for size, urls in peer.threads.items()
        },
    }
    report("Reading", await interleave(cases, rounds))


async def writes(site, peer, rounds):
    forum = Client(peer.port, peer.session)
    texts = map(post_text, itertools.count())
    long = list(site.long_scenes.values())[-1]
    writer = OpenPage(Client(site.ports[0], site.reader), long)
    await writer.load()

    async def post():
        return (await writer.submit(writer.form("post"), body=next(texts))).ms

    async def reply():
        form = {"subject": "Re", "content": next(texts)}
        return (await forum.request(peer.threads["10000"]["reply"], form, 302)).ms

    cases = {
        **floor(peer),
        f"Posting, {site.length:,} posts": post,
        "machina: replying, 10,000 posts": reply,
    }
    report("Writing", await interleave(cases, rounds))


async def first_load(site):
    reader = Client(site.ports[0], site.reader)
    pending, sizes = [next(iter(site.long_scenes.values()))], {}
    while pending:
        answer = await reader.request(path := pending.pop())
        sizes[path], text = answer.size, answer.body.decode(errors="replace")  # Icons too.
        assert not re.search(r'(?:src|<link[^>]*href)="(?:https?:)?//', text), path
        found = re.findall(r'"(/static/[^"]+)"', text)
        found += [f"/static/js/{name}" for name in re.findall(r'from "\./([^"]+)"', text)]
        pending += set(found) - sizes.keys() - set(pending)
    print(f"\nFirst load of a scene: {sum(sizes.values()) / 1000:.0f} KB in {len(sizes)} files.")
