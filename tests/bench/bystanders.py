"""What other people's slow requests cost a bystander, and what large pictures leave behind."""

import asyncio
import secrets
import time

from PIL import Image

from tests.bench.alone import OUR_POST, page
from tests.bench.client import Client, multipart
from tests.bench.timing import WARM_UP
from tests.bench.usage import megabytes
from tests.pages import Page
from tests.pictures import encoded, photo

PAUSE = 0.05  # Between a bystander's requests.
PARTS_PER_PIXEL = 1 / 235  # At full size, 14 MB of parts: just within the limit on uploads.
MEMORY_TARGET = 250


async def worst(request, work):
    waits = []
    while not work.done():
        waits.append(await request())
        await asyncio.sleep(PAUSE)
    return max(waits)


async def bystanders(site):
    """One opens a scene, and the other posts in another campaign. Both are warmed up."""
    port, scene = site.servers[0].port, next(iter(site.long_scenes.values()))
    read = page(Client(port, site.reader), scene, OUR_POST, 50)
    writer = Client(port, site.four["sessions"][0])
    form = Page((await writer.request(site.four["scene"])).body.decode()).form("post")

    async def post():
        fields = {"key": secrets.token_hex(16), "version": form.fields["version"]}
        return (await writer.request(form.action, fields | {"body": "Тем временем"}, 302)).ms

    for _ in range(WARM_UP):
        await read()
        await post()
    return read, post


async def measure(site, photo_size):
    server = site.servers[0]
    pixels = photo_size[0] * photo_size[1]
    jpeg = photo(photo_size, quality=80)
    # A PNG is decoded whole, where a JPEG is decoded at a fraction of its size.
    png = encoded(Image.linear_gradient("L").resize(photo_size).convert("RGBA"), "PNG")
    parts = multipart([("a", "b")] * int(pixels * PARTS_PER_PIXEL))
    edit = f"{site.scene}edit/"

    async def send(session, path, form, status=302, address="127.0.0.1"):
        client = Client(server.port, session, address)
        try:
            return await client.request(path, form, status)
        finally:
            client.close()

    async def upload(picture, status=302):
        form = Page((await send(site.gm, edit, None, 200)).body.decode()).form()
        fields = [(name, value) for name, values in form.fields.items() for value in values]
        await send(site.gm, edit, multipart(fields, picture), status)

    def sign_ins():
        # From an address each, or the limit on attempts would turn most away unhashed.
        return asyncio.gather(
            *(
                send("", "/accounts/login/", form, address=f"127.0.1.{number}")
                for number, form in enumerate(site.sign_ins, 1)
            )
        )

    def join():
        return send(site.sprawl["newcomer"], site.sprawl["invite"], {"key": secrets.token_hex(16)})

    sized = f"{pixels / 10**6:g} megapixels"
    cases = {
        "Nothing": lambda: asyncio.sleep(1),
        f"A photo of {sized}, {len(jpeg) / 10**6:.1f} MB": lambda: upload(jpeg),
        f"{len(parts) / 10**6:.1f} MB of small parts": lambda: send(site.gm, edit, parts, 400),
        f"{len(site.sign_ins)} sign-ins at once": sign_ins,
        f"A join to a campaign with {site.sprawl['scenes']} open scenes": join,
        # Once one is saved the other forms are stale, but each picture has been decoded by then.
        f"Four PNGs of {sized} at once": lambda: asyncio.gather(
            *(upload(png, (302, 422)) for _ in range(4))
        ),
    }
    read, post = await bystanders(site)
    print("\nOne player keeps opening a scene and another keeps posting, while others do this\n")
    print("| Meanwhile | Seconds | Worst page, ms | Worst post, ms | Memory after, MB |")
    print("|---|--:|--:|--:|--:|")
    for name, case in cases.items():
        start, work = time.monotonic(), asyncio.ensure_future(case())
        pages, posts, _ = await asyncio.gather(worst(read, work), worst(post, work), work)
        print(
            f"| {name} | {time.monotonic() - start:.1f} | {pages:.0f} | {posts:.0f} "
            f"| {megabytes(server):.0f} |",
            flush=True,
        )
    print(f"\nMemory left after the pictures: {megabytes(server):.0f} MB (target {MEMORY_TARGET}).")
