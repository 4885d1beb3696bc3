"""A long chat's import through the site: its time, its memory, and what it costs other players."""

import asyncio
import json
import secrets
import time

from games.demo.filler import post_text
from tests.bench.bystanders import bystanders, worst
from tests.bench.client import Client, multipart
from tests.bench.usage import importer_peak, megabytes
from tests.pages import Page
from tests.transfer.sources.files import discord, said

MEMORY_TARGET = 100
PIECE_BYTES = 8 * 2**20
SPEAKERS = ("Мастер", "Ася", "Лев", "Мира", "Тим")


def chat(posts):
    messages = (said(n, SPEAKERS[n % len(SPEAKERS)], post_text(n)) for n in range(posts))
    return discord(*messages)


async def upload(gm, content):
    """As static/js/transfer/import.js does it."""
    url = json.loads((await gm.request("/import/", {"in_pieces": 1})).body)["url"]
    for offset in range(0, len(content), PIECE_BYTES):
        piece = content[offset : offset + PIECE_BYTES]
        await gm.request(f"{url}piece/", multipart([("offset", str(offset))], piece, "files"))
    await gm.request(f"{url}piece/", {})
    return url


async def until_it_rests(gm, url):
    while b"<progress" in (body := (await gm.request(url)).body):
        await asyncio.sleep(0.5)
    return Page(body.decode())


async def carry_out(gm, content):
    url = await upload(gm, content)
    answers = (await until_it_rests(gm, url)).form("confirm").fields
    await gm.request(url, answers | {"key": secrets.token_hex(16)}, 302)
    await until_it_rests(gm, url)


async def most_memory(server, work):
    """The server's growth, and the whole of the process that it starts for an import."""
    before, growth, child = megabytes(server), 0, 0
    while not work.done():
        growth = max(growth, megabytes(server) - before)
        child = max(child, importer_peak(server))
        await asyncio.sleep(0.1)
    return growth, child


async def measure(site, most_posts):
    server = site.servers[0]
    gm, (read, post) = Client(server.port, site.gm), await bystanders(site)
    count = "SELECT count(*) FROM games_entry WHERE origin IS NOT NULL"
    print(f"\nImporting a chat while two others play (target: {MEMORY_TARGET} MB more)\n")
    print(
        "| Posts | File, MB | Seconds | ms a post | Server grows, MB | Its importer, MB "
        "| Worst page, ms | Worst post, ms |\n|--:|--:|--:|--:|--:|--:|--:|--:|"
    )
    for posts in (most_posts // 10, most_posts):
        content, [(before,)] = chat(posts), server.sql(count)
        start, work = time.monotonic(), asyncio.ensure_future(carry_out(gm, content))
        (growth, child), page_ms, post_ms, _ = await asyncio.gather(
            most_memory(server, work), worst(read, work), worst(post, work), work
        )
        seconds = time.monotonic() - start
        assert server.sql(count) == [(before + posts,)]
        print(
            f"| {posts:,} | {len(content) / 10**6:.0f} | {seconds:.0f} "
            f"| {seconds * 1000 / posts:.1f} | {growth:.0f} | {child:.0f} "
            f"| {page_ms:.0f} | {post_ms:.0f} |",
            flush=True,
        )
