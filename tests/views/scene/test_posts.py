import io

import pillow_heif
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

from games.models import Draft, Entry, Roll
from tests.cast import PASSWORD, fresh
from tests.pages import Page


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"ooc": "[private]x[/private]"}, "Whisper"),
        ({"roll": "999999d6", "roll_label": "x"}, "1 to 100 dice"),
        ({"roll": "2d6"}, "what the roll is for"),
        ({"gm_note": "я" * 50_001}, "50000 characters"),
    ],
)
def test_a_refused_post_keeps_its_text(wind, fields, message):
    response = wind.ann.attempt(wind.url, "post", body="My <words>", **fields)
    assert response.status_code == 422
    assert message in response.text
    assert Page(response.text).form("post").fields["body"] == ["My <words>"]
    assert not Entry.objects.filter(kind="post").exists()


def test_one_key_makes_one_post_and_other_text_with_it_is_not_lost(wind):
    form = wind.ann.page(wind.url).form("post")
    assert [wind.ann.send(form, body="One").status_code for _ in range(2)] == [302, 302]
    again = Page(wind.ann.send(form, body="Two").text).form("post")
    wind.ann.send(again)
    assert [entry.body for entry in wind.main.entries.filter(kind="post").order_by("seq")] == [
        "One",
        "Two",
    ]


def test_a_free_roll_is_made_once_whatever_happens_to_its_post(wind, dice):
    form = wind.ann.page(wind.url).form("post")
    typed = {"body": "Hop", "roll": "2к6+1", "roll_label": "Jump"}
    assert "2d6+1" in wind.ann.post(f"{wind.url}preview/", {**form.fields, **typed}).text
    dice.queue([3, 4])
    wind.ann.send(form, **typed)
    post = wind.at(wind.last(kind="post"))
    wind.ann.submit(f"{post}edit/", "edit", body="Leap")
    wind.ann.submit(f"{post}visibility/", "visibility")
    assert Roll.objects.get().result == 8
    assert "Jump · 2d6+1" in wind.bo.page(f"{wind.home}dice/").text


def test_edits_are_marked_and_their_history_is_kept(wind):
    wind.post(wind.main, wind.anna, "First")
    post = wind.at(wind.last())
    assert wind.bo.get(f"{post}edit/").status_code == 404
    wind.ann.submit(f"{post}edit/", "edit", gm_note="Quietly")
    assert "edited" not in wind.bo.page(wind.url).text
    wind.ann.submit(f"{post}edit/", "edit", body="Second")
    assert "edited" in wind.bo.page(wind.url).text
    assert "First" in wind.master.page(f"{post}history/").text


def test_a_quote_leaves_out_the_note_and_keeps_a_whisper_whispered(wind):
    wind.post(
        wind.main, wind.anna, "Hush", gm_note="I lie", whisper_to=frozenset({wind.bo.user.pk})
    )
    fields = wind.master.page(f"{wind.at(wind.last())}quote/").form("post").fields
    assert fields["body"][0].strip() == "[quote=Anna]Hush[/quote]"
    assert fields["whisper_to"] == [str(wind.ann.user.pk), str(wind.bo.user.pk)]


def test_a_draft_follows_its_author_with_its_audience_and_never_comes_back(wind):
    form = wind.ann.page(wind.url).form("post")
    draft = form.fields | {"revision": "a1", "body": "Half a tho", "whisper_to": wind.bo.user.pk}
    wind.ann.save_draft(wind.url, "post", **draft)
    elsewhere = wind.ann.page(wind.url).form("post").fields
    assert (elsewhere["body"], elsewhere["whisper_to"]) == (["Half a tho"], [str(wind.bo.user.pk)])
    wind.ann.send(form, body="Half a thought", draft_revisions="a1")
    assert wind.ann.save_draft(wind.url, "post", **draft).status_code == 410
    assert not Draft.objects.exists()


def test_a_declaration_has_a_draft_too(wind):
    wind.start()
    wind.ann.save_draft(wind.url, f"declare-{wind.anna.pk}-0", intention="I was about to")
    assert wind.ann.page(wind.url).form("declare").fields["intention"] == ["I was about to"]


def test_text_survives_an_expired_sign_in_and_csrf_token(wind):
    browser = Client(enforce_csrf_checks=True, headers={"origin": "http://testserver"})
    browser.force_login(wind.ann.user)
    form = Page(browser.get(wind.url).text).form("post")
    del browser.cookies["sessionid"]
    signed_out = browser.post(form.action, {**form.fields, "body": "A long post"})
    login = Page(browser.get("/accounts/login/").text).form("login")
    browser.post(login.action, {**login.fields, "login": "ann", "password": PASSWORD})
    expired = browser.post(form.action, Page(signed_out.text).form("again").fields)
    sent = browser.post(form.action, Page(expired.text).form("again").fields)
    assert [response.status_code for response in (signed_out, expired, sent)] == [401, 403, 302]
    assert wind.last().body == "A long post"
    foreign = browser.post(form.action, {"body": "Evil"}, headers={"origin": "http://evil.test"})
    assert "Send again" not in foreign.text


def test_names_are_text_everywhere(wind):
    wind.ann.submit(f"{wind.anna.get_absolute_url()}edit/", "sheet", name='"><i id=x>')
    wind.post(wind.main, wind.anna, "Hi")
    wind.start()
    for url in (wind.url, wind.home, "/admin/games/character/", f"{wind.home}?q=hi"):
        page = wind.master.page(url)
        assert '"><i id=x>' in page.text
        assert "x" not in page.by_id
    assert "<i id=x>" not in b"".join(wind.master.get(f"{wind.home}export.html")).decode()


def picture(kind, size=(1200, 600), mode="RGB"):
    pillow_heif.register_heif_opener()
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x0112], exif[0x010F] = 6, "SecretCamera"
    Image.new(mode, size).save(file, kind, exif=exif.tobytes())
    return SimpleUploadedFile("photo.bin", file.getvalue())


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF"])
def test_a_portrait_is_upright_small_stripped_and_guarded(wind, kind):
    wind.ann.submit(f"{wind.anna.get_absolute_url()}edit/", "sheet", upload=picture(kind))
    url = fresh(wind.anna).portrait_url
    content = wind.bo.get(url).content
    assert Image.open(io.BytesIO(content)).size == (240, 480)
    assert b"SecretCamera" not in content
    assert wind.outsider.get(url).status_code == 404


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: picture("PNG", (8000, 8000), "1"), "60 megapixels"),
        (lambda: SimpleUploadedFile("a.png", b"<svg/>"), "not a JPEG"),
        (lambda: SimpleUploadedFile("a.jpg", picture("JPEG").read()[:900]), "damaged"),
        (lambda: SimpleUploadedFile("a.png", bytes(15 * 2**20 + 1)), "15 MB"),
    ],
)
def test_a_bad_picture_is_refused_and_the_text_kept(wind, make, message):
    response = wind.master.attempt(f"{wind.url}edit/", upload=make(), risk="Kept")
    assert response.status_code == 422
    assert message in response.text
    assert "Kept" in response.text


def test_a_whispers_draft_never_turns_public_when_its_addressee_leaves(wind):
    wind.ann.save_draft(wind.url, "post", body="Hush", whisper_to=wind.bo.user.pk)
    wind.bo.submit(f"{wind.home}leave/")
    assert "cannot see this scene" in wind.ann.attempt(wind.url, "post").text


def test_a_dice_tag_rolls_nothing_and_its_writer_is_told_how_to_roll(wind):
    answer = wind.ann.attempt(wind.url, "post", body="I jump [dice]2d6[/dice]")
    assert all(words in answer.text for words in ("choose “Dice”", "I jump [dice]2d6[/dice]"))
    assert not wind.main.entries.exclude(kind="event").exists()


def test_an_old_post_keeps_its_stored_look_until_its_text_is_edited(wind):
    wind.post(wind.main, wind.anna, "[center]Dawn[/center]")
    wind.main.entries.filter(kind="post").update(html="<p>[center]Dawn[/center]</p>")
    url = f"{wind.at(wind.last())}edit/"
    wind.ann.submit(url, "edit", gm_note="Psst")
    assert "[center]Dawn" in wind.bo.page(wind.url).text
    wind.ann.submit(url, "edit", body="[center]Dusk[/center]")
    assert '<div class="to-center"><p>Dusk' in wind.bo.page(wind.url).source
