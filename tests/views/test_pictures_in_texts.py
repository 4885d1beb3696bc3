import base64
import io
import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from PIL import Image

from games.actions import members
from games.actions.pictures import forget_unsent
from games.models import Picture
from games.moderation.actions import moderation
from tests import props
from tests.cast import Person, fresh
from tests.pictures import encoded

EVERYONE = ("master", "ann", "bo", "watcher", "outsider")


def upload(person, table, size=(60, 40), content=None):
    file = SimpleUploadedFile("a.png", content or encoded(Image.new("RGB", size, "red"), "PNG"))
    return person.post(
        f"{table.home}pictures/new/", {"upload": file}, headers={"HX-Request": "true"}
    )


def seen_by(table, picture):
    address = picture.get_absolute_url()
    shown, whole = (
        " ".join(name for name in EVERYONE if getattr(table, name).get(url).status_code == 200)
        for url in (address, f"{address}whole/")
    )
    assert shown == whole
    return shown


def size_at(person, address):
    return Image.open(io.BytesIO(person.get(address).content)).size


def test_a_large_picture_is_kept_for_the_page_and_whole(wind):
    address = re.search(r"\((.*)\)", upload(wind.ann, wind, (4000, 1000)).text)[1]
    assert size_at(wind.ann, address) == (1600, 400)
    assert size_at(wind.ann, f"{address}whole/") == (4000, 1000)
    wind.ann.submit(wind.url, "post", body=f"![A coast]({address})")
    assert 'alt="A coast" width="1600" height="400" loading="lazy"' in wind.bo.page(wind.url).source


def test_with_no_script_the_markup_is_given_to_copy(wind):
    file = SimpleUploadedFile("a.png", encoded(Image.new("RGB", (9, 9)), "PNG"))
    answer = wind.ann.post(f"{wind.home}pictures/new/", {"upload": file, "description": "A [dot]"})
    assert f'value="![A (dot)]({Picture.objects.get().get_absolute_url()})"' in answer.text


def test_what_is_no_picture_is_refused_in_words(wind):
    answer = upload(wind.ann, wind, content=b"GIF89a")
    assert (answer.status_code, answer.text[:18]) == (422, "That is not a JPEG")


@pytest.mark.parametrize(
    ("send", "readers"),
    [
        (lambda t, text: None, "ann"),
        (lambda t, text: t.post(t.main, t.anna, text), "master ann bo watcher"),
        (lambda t, text: t.post(t.main, t.anna, "Hi", gm_note=text), "master ann"),
        (
            lambda t, text: t.post(t.main, t.anna, text, whisper_to=frozenset({t.bo.user.pk})),
            "master ann bo",
        ),
        (
            lambda t, text: t.post(t.add_scene("Attic", [t.anna], private=True), t.anna, text),
            "master ann",
        ),
        (lambda t, text: props.note(t, t.ann.user, text), "ann"),
    ],
    ids=["unsent", "post", "note to the GM", "whisper", "private scene", "own note"],
)
def test_a_picture_has_its_owners_audience(wind, send, readers):
    picture = props.picture(wind, wind.ann.user)
    send(wind, props.shown(picture))
    assert seen_by(wind, picture) == readers


def test_it_closes_with_its_post_and_opens_again(wind):
    picture = props.picture(wind, wind.ann.user)
    wind.post(wind.main, wind.anna, props.shown(picture))
    wind.run_action(None, moderation.hide_post, wind.last())
    assert seen_by(wind, picture) == "master ann"
    wind.run_action(None, moderation.restore_post, wind.last())
    assert seen_by(wind, picture) == "master ann bo watcher"
    wind.ann.submit(f"{wind.at(wind.last())}edit/", "edit", body="Gone")
    assert seen_by(wind, picture) == "master ann"


def test_a_clues_picture_follows_the_clue(wind):
    picture = props.picture(wind)
    clue = wind.prepare(props.shown(picture, "A boot"))
    assert seen_by(wind, picture) == "master"
    wind.examine()
    assert seen_by(wind, picture) == "master ann"
    wind.ann.share(clue)
    assert seen_by(wind, picture) == "master ann bo watcher"


def test_posting_a_secret_pictures_address_does_not_open_it(wind, refusals):
    picture = props.picture(wind)
    props.page(wind, "Plot", props.shown(picture), audience="gms")
    answer = wind.bo.attempt(wind.url, "post", body=f"Look {props.shown(picture)}")
    assert (answer.status_code, refusals) == (422, ["no_picture"])
    assert "Look ![]" in answer.text
    assert seen_by(wind, picture) == "master"


def test_a_full_campaign_takes_no_more_until_its_gm_deletes_one(wind, settings):
    settings.CAMPAIGN_STORAGE_BYTES = 2**20
    picture = props.picture(wind, wind.ann.user, bytes(2**20))
    wind.post(wind.main, wind.anna, props.shown(picture))
    assert "uses 1.0 MB of 1.0 MB" in wind.master.page(f"{wind.home}pictures/").text
    assert "1 MB are used up" in upload(wind.bo, wind).text
    wind.master.submit(f"{picture.get_absolute_url()}delete/")
    assert upload(wind.bo, wind).status_code == 200


def test_a_text_whose_picture_was_deleted_can_still_be_edited(wind):
    picture = props.picture(wind)
    page = props.page(wind, "Coast", props.shown(picture))
    wind.master.submit(f"{picture.get_absolute_url()}delete/")
    wind.master.submit(f"{page.get_absolute_url()}edit/", body=f"{page.body} More")
    assert "More" in wind.ann.page(page.get_absolute_url()).text


def test_only_a_picture_that_nothing_holds_is_forgotten(wind):
    sent, drafted, _abandoned = (props.picture(wind, wind.ann.user) for _ in range(3))
    wind.post(wind.main, wind.anna, props.shown(sent))
    wind.ann.save_draft(wind.url, "post", body=props.shown(drafted))
    forget_unsent(timezone.now() + timedelta(days=6))
    assert Picture.objects.count() == 3
    forget_unsent(timezone.now() + timedelta(days=8))
    assert set(Picture.objects.all()) == {sent, drafted}


def test_a_book_carries_pictures_pages_maps_and_handouts(wind):
    wind.post(wind.main, None, props.shown(props.picture(wind, content=b"in a post")))
    props.page(
        wind, "Lore", "# Gods\n\n[[Anna]]" + props.shown(props.picture(wind, content=b"on a page"))
    )
    props.pin(wind, props.world_map(wind, content=b"a map"), "The cove")
    props.give(wind, props.handout(wind, "Letter", "Come at once"), wind.anna)
    book = b"".join(wind.ann.get(f"{wind.home}export.html?secrets")).decode()
    embedded = [base64.b64decode(each) for each in re.findall(r'base64,([^"]+)"', book)]
    assert embedded == [b"a map", b"on a page", b"in a post"]
    assert all(words in book for words in ("<span>Gods</span>", "The cove", "Come at once"))
    assert not re.search(r'(src|href)="/', book)


def test_one_person_cannot_fill_the_campaign_with_unsent_pictures(wind, settings, hours_pass):
    settings.CAMPAIGN_STORAGE_BYTES = 2**20
    props.picture(wind, wind.watcher.user, bytes(2**17))
    assert "sent none of them" in upload(wind.watcher, wind).text
    assert upload(wind.ann, wind).status_code == 200
    hours_pass(2)
    assert upload(wind.watcher, wind).status_code == 200


def test_a_picture_that_is_repeated_does_not_multiply_a_book(wind):
    wind.post(wind.main, None, props.shown(props.picture(wind)) * 50)
    assert b"".join(wind.ann.get(f"{wind.url}export.html")).count(b"base64,") == 3


def test_a_gms_story_has_none_of_the_worlds_secrets(wind):
    props.page(wind, "Plot", "hushed", audience="gms")
    props.page(wind, "Lore", "known", gm_part="hushed")
    props.handout(wind, "Letter", "hushed")
    wind.master.submit(f"{wind.url}prep/", text="hushed")
    whole, story = (
        b"".join(wind.master.get(f"{wind.home}export.html{q}")) for q in ("?secrets", "?story")
    )
    assert (whole.count(b"hushed"), story.count(b"hushed"), story.count(b"<p>known")) == (4, 0, 1)


def test_a_browser_asks_again_for_a_picture_and_is_refused_a_deleted_one(wind):
    picture = props.picture(wind)
    wind.post(wind.main, None, props.shown(picture))
    first = wind.ann.get(address := picture.get_absolute_url())
    held = {"If-None-Match": first["ETag"]}
    assert first["Cache-Control"] == "private, no-cache"
    assert wind.ann.get(address, headers=held).status_code == 304
    wind.master.submit(f"{address}delete/")
    assert wind.ann.get(address, headers=held).status_code == 404


def test_a_deleted_picture_leaves_the_pages_that_are_open(wind):
    picture = props.picture(wind)
    wind.post(wind.main, None, f"Look: {props.shown(picture, 'the mill')}")
    props.give(wind, props.handout(wind, "Letter", props.shown(picture, "the seal")))
    cursor = wind.ann.page(wind.url).by_id["entries"]["data-cursor"]
    wind.master.submit(f"{picture.get_absolute_url()}delete/")
    update = wind.ann.page(f"{wind.url}update/?since={cursor}")
    assert ("Look: the mill" in update.text, "the seal" in update.text) == (True, True)
    assert picture.key not in update.source


def test_the_invitation_and_the_pitch_show_their_own_pictures_and_no_others(wind):
    described, pitched, posted = (props.picture(wind) for _ in range(3))
    wind.post(wind.main, None, props.shown(posted))
    texts = {"description": props.shown(described), "pitch": props.shown(pitched)}
    wind.master.configure(wind.home, free_seats=1, **texts)
    wind.run_action(None, members.create_invite, "player")
    invite, game = wind.campaign.invites.get().get_absolute_url(), f"/games/{wind.campaign.pk}/"
    for url, own in ((invite, described), (game, pitched)):
        assert f'src="{url}pictures/{own.key}/"' in Person().page(url).source
        for picture in (described, pitched, posted):
            status = Person().get(f"{url}pictures/{picture.key}/").status_code
            assert status == (200 if picture == own else 404)
    assert fresh(pitched).sent
    wind.master.configure(wind.home, free_seats=0)
    assert Person().get(f"{game}pictures/{pitched.key}/").status_code == 404
