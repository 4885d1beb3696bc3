"""The preview says what will happen, and its defaults are safe."""

import pytest
from PIL import Image

from games.models import Entry, Picture
from tests.importing import bring, confirm, downloaded, imported
from tests.pictures import encoded
from tests.transfer.sources.files import as_json, discord, said, zipped

SAMS = discord(
    said(1, "Sam", "I row.", author={"id": "41", "name": "sam.north"}),
    said(2, "Sam", "I steer.", author={"id": "42", "name": "sam.south"}),
)
NORTH = "discord:41:sam.north"
MONTHS = zipped(
    {
        "a.json": discord(said(1, "Mira", "It is warm.", 90 * 24 * 60), channel="May"),
        "b.json": discord(said(2, "Mira", "It thaws.", 0), channel="March"),
        "c.json": as_json(
            {
                "channel": {"id": "3", "type": "GuildPrivateThread", "name": "April"},
                "messages": [said(3, "Mira", "Psst.", 40 * 24 * 60), said(4, "Tom", "Eh?", 60_000)],
            }
        ),
    }
)


def speakers(job):
    entries = Entry.objects.filter(scene__in=job.made["scenes"]).order_by("seq")
    return [entry.character and entry.character.name for entry in entries]


def chapters(job):
    return [s.title for s in job.campaign.scenes.exclude(title="").order_by("story_place")]


def test_namesakes_are_offered_for_joining_and_stay_two_unasked(wind):
    job = bring(wind.outsider, SAMS)
    assert "The same person as Sam (sam.north)" in wind.outsider.page(job.get_absolute_url()).text
    assert speakers(confirm(wind.outsider, job)) == ["Sam (sam.north)", "Sam (sam.south)"]
    joined = imported(wind.outsider, SAMS, **{"speaker-0-name": "Sam", "speaker-1-same": NORTH})
    assert speakers(joined) == ["Sam", "Sam"]


@pytest.mark.parametrize(("is_asked", "name"), [(False, "Anna (2)"), (True, "Anna")])
def test_a_speaker_is_a_character_of_their_name_only_if_asked(wind, is_asked, name):
    content = discord(said(1, "Anna", "Hi", author={"name": "Anna"}))
    answers = {"speaker-0-same": wind.anna.pk} if is_asked else {}
    assert speakers(imported(wind.master, content, wind.home, **answers)) == [name]


def test_a_stale_tick_does_not_join_a_speaker_to_a_character_who_has_come_since(wind):
    url = bring(wind.master, SAMS, wind.home).get_absolute_url()
    assert f'value="{NORTH}"' in wind.master.page(url).source
    wind.npc("Sam")
    refused = wind.master.attempt(url, "confirm", **{"speaker-1-same": NORTH})
    assert (refused.status_code, "have changed meanwhile" in refused.text) == (422, True)


def test_each_thread_has_its_start_its_dates_and_its_readers(wind):
    page = wind.outsider.page(bring(wind.outsider, MONTHS).get_absolute_url())
    assert "March 1 post · March 1, 2024 Mira It thaws." in page.text
    assert "April private at the source 2 posts · April 10, 2024 – April 12, 2024" in page.text
    fields = page.form("confirm").fields
    assert (fields["title"], fields["thread-1-as"]) == (["Salt"], ["private"])


@pytest.mark.parametrize(
    ("answers", "order"),
    [
        ({}, "March April May"),
        ({"thread-2-place": 1}, "May March April"),
        ({"thread-0-place": 2}, "April March May"),
    ],
)
def test_threads_go_by_their_first_posts_and_can_be_moved(wind, answers, order):
    assert chapters(imported(wind.outsider, MONTHS, **answers)) == order.split()


def test_the_order_follows_the_answer_about_dates(wind):
    table = b"scene,speaker,date,text\nA,Ann,01/02/2024,Hi\nB,Ann,02/01/2024,Ho"
    assert chapters(imported(wind.outsider, table, order="month")) == ["A", "B"]
    assert chapters(imported(wind.outsider, table, order="day")) == ["B", "A"]


def test_a_gm_is_the_narrator_by_name_or_by_role(wind):
    roles = {"roles": [{"name": "Game Master"}]}
    content = discord(said(1, "Marta (GM)", "Rain."), said(2, "Jo", "Wind.", author=roles))
    assert speakers(imported(wind.outsider, content)) == [None, None]


def test_a_reply_quotes_no_spoiler_and_nobody_who_was_left_out(wind):
    def reply(number, to):
        return said(number, "Tom", "So.", type="Reply", reference={"messageId": str(1000 + to)})

    content = discord(
        said(1, "Mira", "It is ||Bo||."), said(2, "Zed", "Rude"), reply(3, 1), reply(4, 2)
    )
    job = imported(wind.outsider, content, **{"speaker-1-name": "Vale", "speaker-2-as": "out"})
    assert [
        entry.body for entry in Entry.objects.filter(character__name="Tom").order_by("seq")
    ] == [
        "[quote=Vale]It is \\[…].[/quote]\n\nSo.",
        "So.",
    ]
    assert job.report["unwanted"]["count"] == 1


def test_a_gif_comes_as_a_still_picture(wind):
    message = said(1, "Mira", "", attachments=[{"url": "g.json_Files/a.gif"}])
    gif = encoded(Image.new("P", (30, 20)), "GIF")
    job = imported(wind.outsider, zipped({"g.json": discord(message), "g.json_Files/a.gif": gif}))
    assert Picture.objects.get().get_absolute_url() in Entry.objects.get(origin__isnull=False).html
    assert job.report["gif"]["places"] == ["a.gif"]


def test_the_story_only_has_no_dice_bot_and_no_order_to_one(wind):
    rolled = (said(1, "Mira", "!roll 1d20"), said(2, "Dicer", "1d20 = 7", author={"isBot": True}))
    job = imported(wind.outsider, discord(*rolled, said(3, "Mira", "I miss.")))
    book = f"{job.campaign.get_absolute_url()}export.html"
    whole, story = (downloaded(wind.outsider, book + way).decode() for way in ("", "?story"))
    assert (whole.count("1d20"), story.count("1d20"), "I miss." in story) == (2, 0, True)
