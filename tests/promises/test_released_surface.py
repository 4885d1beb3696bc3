"""A program written against release 0.1.0 keeps working.

surface-0.1.json was recorded from that release. Never edit it; a later release gets its own file.

routes   What a GET of each address gave each role, where it gave anything but a 404.
forms    By the address that each posts to: its name, and the fields that it had.
export   The keys of version 1, and their types.
sockets  The words that each says. test_frozen_site.py listens for them, as it has a server.
"""

import io
import json
import re
from contextlib import ExitStack
from copy import deepcopy
from datetime import date, timedelta

import pytest
from django.core import signing
from django.db import transaction
from PIL import Image

from games.accounts.views.signup import owner_link
from games.notify.queue import deliver
from tests.cast import PASSWORD, Person, Table, fresh
from tests.promises.outside import SURFACE, Controls, card, export, faces, number, one, read
from tests.promises.program import Program, released_form, released_request

pytestmark = pytest.mark.slow

pytestmark = pytest.mark.django_db

NEW_PASSWORD = "another long phrase"


@pytest.fixture(scope="module", autouse=True)
def tables(django_db_setup, django_db_blocker):
    """Made once, in a transaction around those of the tests."""
    with ExitStack() as stack:
        with django_db_blocker.unblock():
            stack.enter_context(transaction.atomic())
            made = {"wind": Table("wind"), "enigma": Table("enigma", prefix="e")}
        yield made
        with django_db_blocker.unblock():
            transaction.set_rollback(True)
            stack.close()


@pytest.fixture
def old(tables):
    return Program(deepcopy(tables["wind"]))


@pytest.fixture
def mystery(tables):
    return Program(deepcopy(tables["enigma"]))


@pytest.fixture(params=["wind", "enigma"])
def either(request, tables):
    return Program(deepcopy(tables[request.param]))


def picture():
    file = io.BytesIO()
    Image.new("RGB", (9, 9)).save(file, "PNG")
    file.name = "picture.png"
    file.seek(0)
    return file


def signed_in(person):
    return person.get("/inbox/").status_code == 200


def sign_in(name, password):
    guest = Person()
    Program().send(guest, "/accounts/login/", login=name, password=password)
    return guest


def unsubscribe_token(person):
    """As in the letters that the release sent."""
    return signing.Signer(salt="openphase.unsubscribe").sign(str(person.user.pk))


# Routes and the export


def furnish(old, dice):
    """Give the campaign one of everything, and return the ids for its addresses."""
    gm, ann, home = old.gm, old.ann, old.home
    old.configure(pace_hours=24)
    dice.queue([4])
    post = old.post(roll="d6", roll_label="Luck")
    old.send(ann, f"{post}edit/", body="Hello again")
    old.send(old.bo, f"{post}report/", reason="Rude")
    old.send(ann, f"/characters/{old.anna}/edit/", case="approved", gear="Rope", upload=picture())
    old.send(gm, f"{old.url}edit/", upload=picture())
    old.send(gm, f"{home}members/", f"{home}invites/new/")
    old.send(gm, f"{home}screens/", f"{home}screens/new/")
    clue = old.new_clue()
    old.move(ann, "examine", text="Anything")
    old.move(ann, "examine", text="Anything else")
    old.start(tempo="combo")
    dice.queue([7, 8, 9], [7, 8])
    old.declare(at_lock="on", repeat="roll:Sword", second_repeat="stop")
    pages = read(gm, f"{home}members/").source + read(gm, f"{home}screens/").source
    listed = ("membership", "logrecord", "roll", "entry", "report")
    return {
        **{model: old.row(model) for model in listed},
        "campaign": number(home),
        "scene": number(old.url),
        "seq": number(post),
        "character": old.anna,
        "user": ann.user.pk,
        "clue": clue,
        "page": number(old.send(gm, f"{home}pages/new/", title="Setting", body="A town")),
        "member": re.search(r"/members/(\d+)/role/", pages)[1],
        "invite": re.search(r"/invites/(\d+)/revoke/", pages)[1],
        "screen": re.search(r"/screens/(\d+)/revoke/", pages)[1],
        "inquiry": old.offers(gm, "inquiry").action.split("/")[-2],
        "join": old.link("members/", "join").split("/")[2],
        "table": old.link("screens/", "table").split("/")[2],
        "unsubscribe": unsubscribe_token(ann),
    }


def visitors(old):
    owner = Person("owner", is_superuser=True)
    return {"gm": old.gm, "player": old.ann, "guest": Person(), "owner": owner}


def answer(person, address):
    response = person.get(address)
    kind = response.headers.get("Content-Type", "").partition(";")[0]
    return f"200 {kind}" if response.status_code == 200 else str(response.status_code)


def test_every_route_answers_as_it_did(old, dice):
    ids, people, changed = furnish(old, dice), visitors(old), []
    for route, answers in SURFACE["routes"].items():
        for role, then in answers.items():
            now = answer(people[role], route.format(**ids))
            # An address that refused a GET may gain a page.
            if now != then and not (then in ("403", "405") and now == "200 text/html"):
                changed.append((route, role, then, now))
    assert changed == []


def keys(value, path=""):
    """Each key's path, such as `scenes[].title`, and its type."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from keys(inner, f"{path}.{key}".lstrip("."))
    elif isinstance(value, list):
        for inner in value:
            yield from keys(inner, f"{path}[]")
    yield path, type(value).__name__


def test_the_export_has_every_key_of_version_1(old, dice):
    furnish(old, dice)
    exported = old.export()
    found = set(keys(exported))
    assert (exported["format"], exported["version"]) == ("openphase-campaign", 1)
    assert set(SURFACE["export"].items()) - found == set()


# Accounts


def test_signing_up_out_and_in(settings):
    settings.OPEN_SIGNUP = True
    old, guest = Program(), Person()
    old.send(guest, "/accounts/signup/", username="zed", password1=PASSWORD)
    assert signed_in(guest)
    old.send(guest, "/me/", "/accounts/logout/")
    assert not signed_in(guest)
    assert signed_in(sign_in("zed", PASSWORD))


def test_creating_the_owner():
    guest, link = Person(), re.search(r"/setup/.+", owner_link())[0]
    Program().send(guest, link, username="zed", password1=PASSWORD, password2=PASSWORD)
    assert guest.get("/admin/games/user/").status_code == 200


def test_playing_the_demo(old, settings, tmp_path):
    settings.DEMO, settings.DATA_DIR, guest = True, tmp_path, Person()
    table = {"gm": "gm", "players": ["ann"], "campaign": old.home, "scene": old.url, "table": "/"}
    (tmp_path / "demo.json").write_text(json.dumps({"wind": table}))
    assert old.send(guest, "/", "/demo/play/", username="ann") == old.url
    assert signed_in(guest)


def test_changing_a_password():
    new = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    Program().send(Person("zed"), "/accounts/password/change/", oldpassword=PASSWORD, **new)
    assert signed_in(sign_in("zed", NEW_PASSWORD))


def test_resetting_a_password(settings, mailoutbox):
    settings.EMAIL_ON, old, guest = True, Program(), Person()
    Person("zed", email="zed@example.test")
    old.send(guest, "/accounts/password/reset/", email="zed@example.test")
    deliver("email")
    page = guest.get(re.search(r"/accounts/\S+", mailoutbox[0].body)[0]).headers["Location"]
    form = next(form for form in read(guest, page).forms if "password1" in form.controls)
    fields = released_form("/accounts/password/reset/key/{}/", form)
    new = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    guest.post(page, {name: value for name, value in (form.fields | new).items() if name in fields})
    assert signed_in(sign_in("zed", NEW_PASSWORD))


def test_the_profile_and_the_link_that_stops_mail():
    old, zed = Program(), Person("zed")
    old.send(
        zed, "/me/", language="ru", time_zone="Asia/Tokyo", notify_posts="on", notify_moves=None
    )
    saved = read(zed, "/me/").form().fields
    assert (saved["language"], saved["time_zone"]) == (["ru"], ["Asia/Tokyo"])
    assert {"notify_posts", "notify_by_email"} <= saved.keys()
    assert "notify_moves" not in saved
    old.send(Person(), f"/unsubscribe/{unsubscribe_token(zed)}/", status=200)
    assert "notify_by_email" not in read(zed, "/me/").form().fields


def test_language_and_theme():
    old, guest = Program(), Person()
    assert old.send(guest, "/help/", "/preferences/", theme="dark") == "/help/"
    old.send(guest, "/help/", "/preferences/", language="ru")
    assert re.search(r'<html lang="ru"[^>]*dark', read(guest, "/help/").source)


def test_asking_for_a_telegram_link(settings):
    settings.TELEGRAM_TOKEN, zed = "1:token", Person("zed")
    Program().send(zed, "/me/", "/me/telegram/", link=1)
    assert fresh(zed.user).telegram_code


def test_deleting_an_account(old):
    old.send(old.bo, "/me/delete/", password=PASSWORD)
    assert not signed_in(old.bo)
    assert "bo" not in old.roles()


# Campaigns and their members


def test_starting_a_campaign():
    zed = Person("zed")
    typed = {"title": "Fog", "ruleset": "enigma", "language": "ru", "description": "Grey"}
    home = Program().send(zed, "/c/new/", public="on", **typed)
    assert (typed | {"public": True}).items() <= export(zed, home)["campaign"].items()


def test_settings(either):
    rule, sent, kept = (
        ("untrained", "True", True) if either.prefix else ("direction", "over", "over")
    )
    plain = {"title": "Epic", "description": "Long", "pace_hours": 48}
    either.configure(
        **plain,
        **{f"rule_{rule}": sent},
        auto_lock=None,
        carry_terms="on",
        skill_list="Row, Sail",
        knowledge_list="Tides",
        limit_skills=5,
    )
    saved = either.export()["campaign"]
    assert (plain | {"auto_lock": False, "carry_terms": True}).items() <= saved.items()
    assert (saved["skill_list"], saved["knowledge_list"]) == (["Row", "Sail"], ["Tides"])
    assert (saved["rule_settings"][rule], saved["limits"]["skills"]) == (kept, 5)


def test_a_new_investigation(old):
    old.send(old.gm, f"{old.home}investigations/new/", title="The sequel")
    assert one(old.export()["investigations"], title="The sequel")


def test_pinned_pages(old):
    page = old.send(old.gm, f"{old.home}pages/new/", title="Setting", body="A town")
    old.send(old.gm, f"{page}edit/", body="A city")
    assert one(old.export()["pages"], title="Setting")["body"] == "A city"
    old.send(old.gm, f"{page}delete/")
    assert old.export()["pages"] == []


def test_invitations(old):
    members = f"{old.home}members/"
    old.send(old.gm, members, f"{old.home}invites/new/", role="spectator")
    link = old.link("members/", "join")
    old.send(old.table.outsider, link)
    assert old.roles()["outsider"] == "spectator"
    old.send(old.gm, members, r"/invites/\d+/revoke/")
    assert Person().get(link).status_code == 404


def test_a_request_to_join(old):
    old.ask_to_join()
    assert "May I?" in read(old.gm, f"{old.home}members/").text
    old.send(old.gm, f"{old.home}members/", r"/members/\d+/decide/", agree=1, reason="Welcome")
    assert old.roles()["outsider"] == "player"


def test_changing_a_role_and_leaving(old):
    old.send(old.gm, f"/members/{old.row('membership', '>bo<')}/role/", role="co_gm")
    old.send(old.ann, f"{old.home}leave/")
    assert old.roles() == {"gm": "gm", "bo": "co_gm", "watcher": "spectator"}


def test_going_away_and_coming_back(old):
    old.go_away(old.ann)
    old.send(old.ann, old.home, f"{old.home}back/")
    assert f"{old.home}back/" not in read(old.ann, old.home).source


def test_table_screens(old):
    screens, tv = f"{old.home}screens/", Person()
    old.table.add_scene("A later scene", [])
    old.send(old.gm, screens, f"{screens}new/")
    old.send(old.gm, screens, f"{screens}evening/", scene=number(old.url), in_person="on")
    link = old.link("screens/", "table")
    assert "The gate" in read(tv, link).text
    assert "in_person" in read(old.gm, screens).form("evening").fields
    old.send(old.gm, screens, r"/screens/\d+/revoke/")
    assert tv.get(link).status_code == 404


def test_pairing_a_tv(old):
    screens, tv = f"{old.home}screens/", Person()
    code = re.search(r">\s*([A-Z0-9]{3} [A-Z0-9]{3})\s*<", read(tv, "/tv/").source)[1]
    old.send(old.gm, screens, f"{screens}pair/", text=code)
    assert "The gate" in read(tv, tv.get("/tv/").headers["Location"]).text


# Sheets


def test_a_new_sheet_and_its_approval(either):
    prose = {"appearance": "Tall", "biography": "Born", "gear": "Rope", "secret": "A spy"}
    talent = {"talents-0-name": "Nose", "talents-0-text": "Smells rain", "talents-0-dice": 1}
    pk = either.new_sheet(known="Law", other="Tides", upload=picture(), **prose, **talent)
    either.send(either.gm, f"/characters/{pk}/", f"/characters/{pk}/decide/", agree=1)
    sheet = either.hero(pk)
    assert (prose | {"name": "Vi", "status": "approved"}).items() <= sheet.items()
    assert one(sheet["skills"], name="Sail")["rating"] == 4
    assert one(sheet["talents"], name="Nose", text="Smells rain")["dice"] == 1
    assert sorted(sheet["knowledge"]) == ["Law", "Tides"]
    assert answer(either.bo, f"/characters/{pk}/portrait/") == "200 image/webp"


def test_a_draft_sheet_is_sent_later(old):
    pk = old.new_sheet(draft=1, upload=picture())
    assert answer(old.gm, f"/characters/{pk}/") == "404"
    old.send(old.ann, f"/characters/{pk}/edit/", case="a draft", remove_picture="on")
    assert old.hero(pk)["status"] == "submitted"
    assert answer(old.gm, f"/characters/{pk}/portrait/") == "404"


def test_editing_an_approved_sheet(either):
    path = f"/characters/{either.anna}/edit/"
    either.send(either.ann, path, case="approved", gear="Rope")
    either.send(either.gm, path, case="by the GM", reason="Trained", **{"skills-0-rating": 3})
    sheet = either.hero()
    assert (sheet["gear"], sheet["skills"][0]["rating"]) == ("Rope", 3)
    assert one(sheet["changes"], field="skills")["reason"] == "Trained"


def test_npcs(old):
    old.send(old.gm, old.home, f"{old.home}npcs/new/", text="Ghost, pale", hidden="on")
    npc = one(old.export()["characters"], name="Ghost", appearance="pale", hidden=True)
    old.send(old.gm, f"/characters/{npc['id']}/edit/", case="an NPC", hidden=None)
    assert not old.hero(npc["id"])["hidden"]


# Scenes and posts


def test_a_scene_from_its_draft_to_its_reopening(old):
    plan = {"title": "Cellar", "place": "Inn", "scale": "large", "rolls": 2, "risk": "Rats"}
    plan |= {"goal": "Wine", "likely_conflicts": "A brawl"}
    more = {"cast": old.anna, "private": "on", "as_draft": "on"}
    path = old.send(old.gm, f"{old.home}scenes/new/", case="by the GM", **plan, **more)
    stored = plan | {"cast": [old.anna], "private": True, "status": "draft"}
    assert stored.items() <= old.scene(path).items()
    old.send(old.gm, path, f"{path}decide/", case="a draft", verdict="open")
    old.send(old.gm, f"{path}edit/", title="Attic", cast=old.boris, upload=picture())
    assert {"title": "Attic", "cast": [old.boris]}.items() <= old.scene(path).items()
    assert answer(old.bo, f"{path}picture/") == "200 image/webp"
    old.send(old.gm, f"{path}edit/", case="with a picture", remove_picture="on")
    assert answer(old.bo, f"{path}picture/") == "404"
    old.send(old.gm, f"{path}close/")
    assert old.scene(path)["status"] == "closed"
    old.send(old.gm, path, f"{path}decide/", case="closed", verdict="reopen")
    assert old.scene(path)["status"] == "open"


def test_deciding_on_applications(old):
    for verdict, status in (("open", "open"), ("return", "returned"), ("reject", "rejected")):
        path = old.apply()
        form = card(old.gm, path, "decide")
        old.submit(old.gm, form, form.action, verdict=verdict, reason="So be it")
        assert old.scene(path)["status"] == status
        assert "So be it" in read(old.ann, path).text


def test_changing_an_application(old):
    path = old.apply()
    old.send(old.ann, f"{path}edit/", case="an application", risk="The flood")
    assert old.scene(path)["risk"] == "The flood"


def test_closing_despite_narration_and_a_key_clue(old):
    old.new_clue(is_key="on")
    old.start()
    old.declare()
    old.move(old.ann, "stop")
    old.send(old.gm, f"{old.url}close/", case="unfinished", waive="on", despite_clues="on")
    assert old.scene()["status"] == "closed"


def test_asking_to_leave_a_scene(old):
    old.move(old.bo, "move_cast")
    old.move(old.gm, "cast", agree=1)
    assert old.scene()["cast"] == [old.anna]


def test_a_nudge_and_a_later_deadline(old):
    old.configure(pace_hours=24)
    old.start()
    old.send(old.gm, old.url, f"{old.url}remind/")
    assert old.event("nudged")
    day = date.today() + timedelta(days=9)
    old.send(old.gm, f"{old.url}deadline/", until=f"{day}T12:00")
    assert f'datetime="{day}T12:00' in read(old.ann, "/inbox/").source


def test_a_post_with_everything(old, dice):
    dice.queue([3, 4])
    bo, asides = old.bo.user.pk, {"ooc": "Late", "gm_note": "A lie"}
    old.post(whisper_to=bo, awaits=bo, roll="2d6+1", roll_label="Hands", **asides)
    post, [roll] = old.entry("Hello"), old.rolls()
    assert (asides | {"character": old.anna, "public": False}).items() <= post.items()
    assert bo in post["readers"]
    assert (roll["label"], roll["result"]) == ("Hands", 8)
    assert re.search(rf'href="{old.url}[e?#]', read(old.bo, "/inbox/").source)


def test_a_secret_roll(old, dice):
    dice.queue([5])
    old.move(old.gm, "post", case="by the GM", roll="d6", roll_label="Fate", secret_roll="on")
    assert [faces(roll) for roll in old.rolls(public=False)] == [[5]]


def test_a_preview_posts_nothing(old):
    form = old.offers(old.ann, "post")
    shown = old.submit(old.ann, form, f"{old.url}preview/", body="**Bold**", status=200)
    assert "<strong>Bold</strong>" in shown.text
    assert not read(old.bo, old.url).count("post")


def test_saving_a_draft(old):
    old.call(old.ann, f"{old.url}draft/", draft="post", body="Half", ooc="Soon", status=204)
    typed = old.offers(old.ann, "post").fields
    assert (typed["body"], typed["ooc"]) == (["Half"], ["Soon"])


def test_marking_a_post_as_read(old):
    keys = old.offers(old.bo, "post").fields
    post = old.post("Look, @bo")
    assert post in read(old.bo, "/inbox/").source
    sent = {"csrfmiddlewaretoken": keys["csrfmiddlewaretoken"], "seq": number(post)}
    assert sent.keys() == released_request("/s/{}/read/")
    assert old.bo.post(f"{old.url}read/", sent).status_code == 204
    assert post not in read(old.bo, "/inbox/").source


def test_editing_a_post(old):
    old.send(old.ann, f"{old.post()}edit/", body="Goodbye", ooc="Late", gm_note="A lie")
    post = old.entry("Goodbye")
    assert (post["ooc"], post["gm_note"], post["revisions"][0]["body"]) == (
        "Late",
        "A lie",
        "Hello",
    )


def test_removing_and_restoring_a_post(old):
    path = f"{old.post()}visibility/"
    for person, typed in ((old.ann, {}), (old.gm, {"case": "by the GM", "reason": "Rude"})):
        for hidden in (True, False):
            old.send(person, path, **typed)
            assert old.entry("Hello")["hidden"] is hidden


# Clues


def test_preparing_editing_and_deleting_a_clue(old):
    pk = old.new_clue(found_by="Law, Art", spot="Desk", is_key="on", ask_first="on")
    old.send(old.gm, f"/clues/{pk}/edit/", text="A pin")
    stored = {"found_by": ["Law", "Art"], "spot": "Desk", "is_key": True, "ask_first": True}
    assert stored.items() <= old.clue("A pin").items()
    old.send(old.gm, f"/clues/{pk}/delete/")
    assert old.export()["clues"] == []


def test_finding_a_clue_at_a_spot_and_sharing_it(old):
    pk = old.new_clue(spot="Desk")
    old.move(old.gm, "spot", spot="Desk")
    old.move(old.ann, "examine", spot="Desk", field="Forensics", text="Inside")
    assert (old.clue()["finders"], old.clue()["shared"]) == ([old.anna], False)
    assert old.call(old.ann, f"/clues/{pk}/share/", case="in a scene", in_scene=1) == old.url
    assert old.clue()["shared"]


def test_revealing_a_clue(old):
    old.call(old.gm, f"/clues/{old.new_clue()}/share/")
    assert old.clue()["shared"]


def test_answering_a_search(old):
    pk = old.new_clue(ask_first="on")
    old.move(old.ann, "examine", field="Forensics", text="Anything")
    old.move(old.gm, "inquiry", agree=1, give=pk, text="A smell", as_clue="on")
    assert old.clue()["finders"] == old.clue("A smell")["finders"] == [old.anna]


# Moves of both rule sets


def test_starting_shifting_and_calling_off(either):
    either.start(tempo="combo", own_action="haggling")
    started = {"heroes": [either.anna], "tempo": "combo", "action": "haggling", "text": "The guard"}
    assert started.items() <= either.event("started").items()
    either.move(either.ann, "shift", tempo="action")
    assert either.event("shifted")["tempo"] == "action"
    either.move(either.gm, "call_off")
    assert not either.offers(either.ann, "declare")


def test_starting_against_an_npc_in_a_scene_with_no_goal(old):
    npc = old.table.npc("Ghost", hidden=True).pk
    old.send(old.gm, f"{old.url}edit/", goal="", cast=[old.anna, old.boris, npc])
    typed = {"about": "A haunting", "heroes": old.anna, "npcs": npc, "scene_goal": "Sleep"}
    old.move(old.gm, "start", case="with NPCs and no goal", **typed)
    assert old.scene()["goal"] == "Sleep"
    assert not old.hero(npc)["hidden"]


def test_joining_and_leaving_a_conflict(either):
    gm, bo = either.gm, either.bo
    either.start()
    for wish, inside in (("ask_to_join", True), ("ask_to_leave", False)):
        either.move(bo, wish)
        either.move(gm, "petition", agree=1)
        assert bool(either.offers(bo, "declare")) is inside
    for order, inside in (("enlist", True), ("dismiss", False)):
        either.move(gm, order, hero=either.boris)
        assert bool(either.offers(bo, "declare")) is inside


def test_joining_a_side_of_a_duel(old):
    gm, cy = old.gm, old.table.outsider
    old.table.join(cy.user)
    cyril = old.table.add_hero(cy, "Cyril").pk
    old.send(gm, f"{old.url}edit/", cast=[old.anna, old.boris, cyril])
    old.duel()
    old.move(cy, "ask_to_join", case="a duel", side=1)
    old.move(gm, "petition", agree=0)
    old.move(gm, "enlist", case="a duel", hero=cyril, side=1)
    old.move(cy, "consent", agree=1)
    old.move(gm, "dismiss", hero=old.boris)
    assert old.offers(cy, "declare")
    assert old.offers(old.ann, "declare")


def test_a_question_and_its_answer(either):
    either.start()
    either.move(either.ann, "ask", text="How wide?")
    either.move(either.gm, "answer", text="Three yards")
    assert [either.event(e)["text"] for e in ("asked", "answered")] == ["How wide?", "Three yards"]


def test_conceding_and_fighting_on(either):
    either.start(either.anna, either.boris)
    either.move(either.ann, "concede")
    either.move(either.ann, "fight_on")
    assert either.offers(either.ann, "concede")
    assert not either.offers(either.ann, "fight_on")


def test_locking_without_the_silent_stopping_and_rewinding(either):
    either.start(either.anna, either.boris)
    either.declare(case="with allies")
    either.move(either.gm, "lock", case="without the silent")
    either.move(either.ann, "stop")
    assert either.offers(either.gm, "narrate")
    either.move(either.gm, "rewind", reason="Again")
    assert either.event("rewound")["text"] == "Again"
    assert either.offers(either.bo, "declare")


def test_locking_by_hand_and_deciding_for_a_silent_side(either):
    either.start()
    either.declare(ready=None)
    either.move(either.gm, "lock")
    either.go_away(either.ann)
    either.move(either.gm, "forfeit")
    assert either.offers(either.gm, "narrate")


def win(program, dice):
    program.start()
    program.declare()
    dice.queue([6, 6] if program.prefix else [1, 2, 3])
    program.move(program.ann, "roll")


def test_narrating(either, dice):
    win(either, dice)
    either.move(either.ann, "narrate", body="I slip past")
    assert either.entry("I slip past")["character"] == either.anna
    assert not either.offers(either.ann, "narrate")


def test_passing_and_waiving_narration(either, dice):
    win(either, dice)
    either.move(either.ann, "pass_narration")
    assert either.offers(either.gm, "narrate")
    either.move(either.gm, "waive")
    assert not either.offers(either.gm, "narrate")


def test_a_talent(either, dice):
    either.start()
    either.move(either.ann, "use_talent", text="A coin")
    either.move(either.gm, "confirm_talent", agree=1, dice=2)
    either.declare()
    dice.queue([6] * (4 if either.prefix else 5))
    either.move(either.ann, "roll")
    assert either.event("talent_used")["text"] == "A coin"
    assert len(either.rolls()) == 1


def test_wind_terms_and_orders_given_after_the_lock(old, dice):
    old.start()
    old.move(old.gm, "terms", need=3, stake=2, own_action="haggling")
    assert {"need": 3, "stake": 2, "action": "haggling"}.items() <= old.event("terms").items()
    old.declare()
    dice.queue([7, 8, 9], [7, 8, 9])
    old.move(old.ann, "orders", at_lock="on", repeat="roll:Talk", second_repeat="stop")
    assert [roll["label"] for roll in old.rolls()] == ["Sword", "Talk"]
    assert old.offers(old.gm, "narrate")


def test_a_wind_duel(old, dice):
    old.duel()
    old.move(old.gm, "terms", case="a duel", need=1, rival_need=3)
    dice.queue([1, 8, 9], [1, 2, 9])
    for person in (old.ann, old.bo):
        old.declare(person, case="a duel", at_lock="on")
    assert old.event("duel_terms")["rival_need"] == 3
    assert old.offers(old.ann, "narrate")


def test_the_wind_roll_and_death(old, dice):
    old.fall(dice, stake=2)
    dice.queue([9])
    old.move(old.ann, "wind_roll")
    assert old.hero()["wind"] == 3
    old.move(old.ann, "die")
    assert old.hero()["status"] == "retired"


def test_enigma_terms_with_a_named_lead_a_helper_and_orders(mystery, dice):
    mystery.start(mystery.anna, mystery.boris)
    mystery.move(mystery.gm, "terms", need=2, gear=1, lead=mystery.boris)
    mystery.declare(case="with allies", helps="on")
    mystery.declare(mystery.bo, case="with allies")
    dice.queue([6, 6, 1, 1, 1])
    mystery.move(mystery.bo, "orders", at_lock="on", effort=1)
    assert mystery.rolls(character=mystery.boris)[0]["verdict"] == "success"
    assert mystery.hero(mystery.boris)["effort"] == 2


def test_an_enigma_duel(mystery, dice):
    mystery.duel()
    mystery.move(mystery.gm, "terms", case="a duel", gear=1, rival_gear=2)
    dice.queue([6, 6, 6, 6], [6, 1, 1, 1])
    mystery.declare(case="a duel", at_lock="on", effort=1)
    mystery.declare(mystery.bo, case="a duel", at_lock="on")
    assert mystery.offers(mystery.ann, "narrate")


def test_a_proposed_check_with_an_order(mystery, dice):
    typed = {"skill": "Talk", "difficulty": 2, "gear": 1, "at_once": "on", "effort": 1}
    mystery.move(mystery.ann, "propose", text="Charm", **typed)
    dice.queue([1, 2, 3, 4])
    mystery.move(mystery.gm, "agree")
    assert [(roll["label"], roll["verdict"]) for roll in mystery.rolls()] == [("Talk", "success")]


def test_a_called_check_with_help_and_its_rewind(mystery, dice):
    gm, ann, bo = mystery.gm, mystery.ann, mystery.bo
    typed = {"skill": "Talk", "difficulty": 3, "gear": 1, "helpers": mystery.boris}
    mystery.move(gm, "call", heroes=mystery.anna, text="A porter", **typed)
    mystery.move(bo, "help", answer="scene")
    dice.queue([1, 1, 1, 1, 3, 3])
    mystery.move(ann, "roll", case="a lone check", effort=2)
    assert (mystery.rolls()[0]["verdict"], mystery.hero()["effort"]) == ("trouble", 1)
    mystery.move(gm, "rewind_check", reason="Again")
    assert len(mystery.rolls(struck=True)) == 1
    mystery.move(gm, "cancel_check")
    mystery.move(bo, "end_help")
    assert not mystery.offers(ann, "roll")
    assert not mystery.offers(bo, "end_help")


# The admin


def decide(old, place, section, row, name):
    """Give a command from the queue, or from the row's own page."""
    if place == "queue":
        having = {"section": [section], "row": [str(row)]}
        old.send(old.gm, "/admin/", "/admin/queue/", having=having, command=name, reason="So")
    else:
        models = {"scenes": "scene", "sheets": "character", "joining": "membership"}
        old.command(models.get(section, "report"), row, name, reason="So")


def queued(old):
    return [form for form in read(old.gm, "/admin/").forms if "section" in form.fields]


from_both_places = pytest.mark.parametrize("place", ["queue", "row"])


@from_both_places
def test_moderating_applications(old, place):
    for name, status in (("approve", "open"), ("return", "returned"), ("reject", "rejected")):
        path = old.apply()
        decide(old, place, "scenes", number(path), name)
        assert old.scene(path)["status"] == status


@from_both_places
def test_moderating_sheets(old, place):
    for name, status in (("return", "returned"), ("approve", "approved")):
        pk = old.new_sheet()
        decide(old, place, "sheets", pk, name)
        assert old.hero(pk)["status"] == status


@from_both_places
def test_moderating_requests_to_join(old, place):
    for name, role in (("reject", None), ("approve", "player")):
        old.ask_to_join()
        decide(old, place, "joining", old.row("membership", ">outsider<"), name)
        assert old.roles().get("outsider") == role
        assert not queued(old)


@from_both_places
def test_moderating_reports(old, place):
    for name, hidden in (("dismiss", False), ("hide", True)):
        old.send(old.bo, f"{old.post(name)}report/", reason=f"Please {name}")
        decide(old, place, "reports", old.row("report", f"Please {name}"), name)
        assert old.entry(name)["hidden"] is hidden
        assert not queued(old)


def test_commands_on_members(old):
    bo, watcher = (old.row("membership", f">{name}<") for name in ("bo", "watcher"))
    form = old.offers(old.bo, "post")
    for name in ("mute", "unmute"):
        old.command("membership", bo, name)
        old.bo.send(form, body=name)
    assert [entry["body"] for entry in old.scene()["entries"] if entry["body"]] == ["unmute"]
    old.command("membership", bo, "role", role="co_gm")
    assert old.roles()["bo"] == "co_gm"
    old.command("membership", bo, "remove")
    old.command("membership", watcher, "ban")
    assert old.roles().keys() == {"gm", "ann"}
    old.command("membership", watcher, "unban")
    old.send(old.gm, f"{old.home}members/", f"{old.home}invites/new/")
    old.send(old.table.watcher, old.link("members/", "join"))
    assert old.roles()["watcher"] == "player"


def test_commands_on_characters(old, dice):
    old.fall(dice)
    old.command("character", old.anna, "heal")
    old.command("character", old.anna, "revive")
    old.command("character", old.anna, "correct", amount=2)
    old.command("character", old.anna, "hand_over", player=old.bo.user.pk)
    mended = {"wounds": [], "out_in": None, "wind": 2, "player": old.bo.user.pk}
    assert mended.items() <= old.hero().items()


def test_commands_on_scenes(old, dice):
    win(old, dice)
    pk = number(old.url)
    old.command("scene", pk, "rewind", reason="Again")
    assert len(old.rolls(struck=True)) == 1
    old.command("scene", pk, "call_off")
    old.command("scene", pk, "close", waive="on", despite_clues="on")
    assert old.scene()["status"] == "closed"
    old.command("scene", pk, "reopen")
    assert old.scene()["status"] == "open"


def test_a_command_from_a_list(old):
    old.post()
    listing, row = "/admin/games/entry/", old.row("entry")
    typed = {"action": "hide", "_selected_action": row, "index": 0}
    asked = old.send(old.gm, listing, case="the list", status=200, **typed)
    old.submit(old.gm, Controls(asked.text).form("command"), listing, case="hide")
    assert old.entry("Hello")["hidden"]
    old.command("entry", row, "restore")
    assert not old.entry("Hello")["hidden"]


def test_clues_in_the_admin(old):
    typed = {"scene": number(old.url), "found_by": "Law", "_save": "Save"}
    for text in ("A hair", "A pin"):
        old.send(old.gm, "/admin/games/clue/add/", text=text, **typed)
    hair, pin = old.clue()["id"], old.clue("A pin")["id"]
    old.send(old.gm, f"/admin/games/clue/{hair}/change/", spot="Desk", _save="Save")
    old.command("clue", hair, "reveal")
    old.command("clue", pin, "delete")
    assert [(clue["spot"], clue["shared"]) for clue in old.export()["clues"]] == [("Desk", True)]


def test_a_sheet_in_the_admin(either):
    typed = {"gear": "Rope", "skills-0-rating": 3, "talents-0-DELETE": "on", "_save": "Save"}
    either.send(either.gm, f"/admin/games/character/{either.anna}/change/", **typed)
    sheet = either.hero()
    assert (sheet["gear"], sheet["skills"][0]["rating"], sheet["talents"]) == ("Rope", 3, [])


def test_the_owner_opens_a_campaign(old):
    owner, sheet = Person("owner", is_superuser=True), f"/admin/games/character/{old.anna}/change/"
    assert answer(owner, sheet) != "200 text/html"
    old.command("campaign", number(old.home), "oversee", person=owner, reason="A complaint")
    assert answer(owner, sheet) == "200 text/html"


def test_the_owner_manages_an_account():
    old, owner, users = Program(), Person("owner", is_superuser=True), "/admin/games/user/"
    first, second = (dict.fromkeys(("password1", "password2"), p) for p in (PASSWORD, NEW_PASSWORD))
    old.send(owner, f"{users}add/", username="zed", _save="Save", **first)
    zed = f"{users}{old.row('user', '>zed<', owner)}/"
    old.send(owner, f"{zed}password/", **second)
    session = sign_in("zed", NEW_PASSWORD)
    assert signed_in(session)
    old.send(owner, f"{zed}change/", is_active=None, _save="Save")
    assert not signed_in(session)
    old.send(owner, f"{zed}delete/")
    assert f"{zed}change/" not in read(owner, users).source
