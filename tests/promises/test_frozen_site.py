"""A site that release 0.1.0 stored in the middle of everything opens whole, and plays on.

frozen-0.1-rich.zip was made by that release's own actions and `openphase backup`, with the clock
at January 2025. Never make it again. Its .json has the password, the ids and the paths. Each scene
has heroes of its own, so the tests share a server and may run in any order. It holds:

wind    A duel in which one side has rolled; a wind roll owed, and one failed; a wounded hero before
        the second repeat; standing orders; a question; a talent awaiting the GM, and one confirmed;
        a finished step; narration owed by players, and by the GM; drafts of a post and of a
        declaration; a whisper with a roll, a note, a quote, a mention with its letter still queued,
        and an edited, a hidden and a reported post; a portrait and a scene's picture; a submitted,
        a returned and a draft sheet; an application, and a returned one.
enigma  A duel in which one lead has rolled; a talent awaiting the GM; talents confirmed and paid
        for a check, for a step, by a helper, and for nothing; a proposed check with an order; a
        rolled check; a finished step; "Stealth" called from a sheet with "stealth"; clues shared,
        found and unfound; a search for an "ask me first" clue; the spots "The Desk" and "the desk";
        two investigations; a private scene pinned to the table.
over    `direction: over` with a locked step, and a request to join.
paced   24 hours for a move: a running deadline, and one extended to nine days. cy missed a
        deadline, dee is away until 2125, and eve until two days after the backup.

Wind heroes have Sword 6 and Talk 5 with three dice each, and 5 wind. Enigma's have Sword 2, Talk 4
and 3 effort. All have the talent Luck, which adds two dice, and in Enigma costs 1 effort.
"""

import email.policy
import io
import json
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from aiosmtpd.controller import Controller
from PIL import Image

from tests.promises.outside import card, export, faces, number, one
from tests.server import Remote, Server, eventually, free_port, new_postgres, openphase

pytestmark = pytest.mark.slow

ARCHIVE = Path(__file__).with_name("frozen-0.1-rich.zip")
FROZEN = json.loads(ARCHIVE.with_suffix(".json").read_text())
CAMPAIGNS, POSTS, SHEETS, USERS = (FROZEN[k] for k in ("campaigns", "posts", "sheets", "users"))


class Site:
    def __init__(self):
        self.server, self.letters, self._people, self._exports = None, [], {}, {}

    async def handle_DATA(self, server, session, envelope):
        self.letters.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def __getitem__(self, name):
        if name not in self._people:
            person = Remote(self.server.url, event_hooks={"request": [self._forget_exports]})
            self._people[name] = person.sign_in(name, FROZEN["password"])
        return self._people[name]

    def _forget_exports(self, request):
        if request.method == "POST":
            self._exports.clear()

    def export(self, campaign):
        if campaign not in self._exports:
            self._exports[campaign] = export(self["gm"], CAMPAIGNS[campaign])
        return self._exports[campaign]

    def text(self, name, path):
        return self[name].page(path).text

    def press(self, name, path, action, **values):
        """POST to `action` with the key of a form on the page at `path`."""
        keyed = next(form for form in self[name].page(path).forms if "key" in form.fields)
        keys = {field: keyed.fields[field] for field in ("key", "csrfmiddlewaretoken")}
        assert self[name].post(action, {**keys, **values}).status_code == 302

    def is_away(self, name):
        forms = self[name].page(CAMPAIGNS["paced"]).forms
        return any(form.action == f"{CAMPAIGNS['paced']}back/" for form in forms)


class Scene:
    def __init__(self, site, name):
        self.site, self.campaign = site, name.partition(":")[0]
        self.path, self.heroes = (FROZEN["scenes"][name][key] for key in ("path", "heroes"))

    def offers(self, name, kind):
        return card(self.site[name], self.path, kind)

    def move(self, name, kind, *rolls, **values):
        """The server fails unless it asks for just as many dice as each of `rolls` has."""
        form = self.offers(name, kind)
        assert form, f"{name} is not offered {kind}: {self.site.text(name, self.path)[-900:]}"
        self.site.server.script(*rolls)
        assert self.site[name].send(form, **values).status_code == 302, self.site.server.log
        assert not self.site.server.dice_file.read_text(), "scripted rolls were left over"

    def stored(self):
        return one(self.site.export(self.campaign)["scenes"], id=number(self.path))

    def rolls(self, **wanted):
        entries = self.stored()["entries"]
        return [e["roll"] for e in entries if e["roll"] and wanted.items() <= e.items()]

    def hero(self, name="ann"):
        return one(self.site.export(self.campaign)["characters"], id=self.heroes[name])

    def clue(self, text):
        return one(self.site.export(self.campaign)["clues"], scene=number(self.path), text=text)

    def post(self, name):
        return one(self.stored()["entries"], seq=number(POSTS[name]))

    def deadline(self):
        times = re.findall(r'<time datetime="([^"]+)"', self.site["gm"].page(self.path).source)
        return max(map(datetime.fromisoformat, times))


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def site(request, tmp_path_factory):
    env = {"DATABASE_URL": new_postgres()} if request.param == "postgresql" else {}
    site, folder = Site(), tmp_path_factory.mktemp("frozen")
    restored = openphase("restore", ARCHIVE, "--data-dir", folder, **env)
    assert (restored.returncode, restored.stderr) == (0, "")
    assert openphase("mark_real", "--data-dir", folder, **env).returncode == 0
    mail = Controller(site, hostname="127.0.0.1", port=free_port())
    site.started = datetime.now(UTC)
    site.server = Server(
        folder,
        "serve",
        fork=True,
        OPENPHASE_SMTP_URL=f"smtp://127.0.0.1:{mail.port}",
        OPENPHASE_MAIL_FROM="site@example.test",
        **env,
    )
    mail.start()
    try:
        site.server.start()
        yield site
    finally:
        site.server.kill()
        mail.stop()
    assert "Traceback" not in site.server.log


@pytest.fixture
def scene(site):
    site.server.script()
    return lambda name: Scene(site, name)


def test_a_stored_step_is_one_card_with_its_terms_and_declarations(site):
    paths = [stored["path"] for stored in FROZEN["scenes"].values()]
    pages = " ".join(site["gm"].page(f"{path}?newest").source for path in paths)
    cards = re.compile(r'<section\s+id="(live|step)-.*?</section>', re.S)
    assert {card[1] for card in cards.finditer(pages) if "declares:" in card[0]} == {"live", "step"}
    assert "declares:" not in cards.sub("", pages)


def test_a_stored_scene_is_at_risk_of_health_and_in_its_heros_biography(site, scene):
    won = scene("wind: players narrate")
    assert "Risk Health" in site.text("ann", won.path)
    road = site["ann"].page(f"/characters/{won.heroes['ann']}/").source.partition('id="road"')[2]
    assert re.findall(r'<li class="(scene|won|lost)"', road) == ["scene", "won"]
    assert road.count(f'href="{won.path}e/') == 2


def test_the_dice_log_counts_the_stored_rolls(site):
    entries = (entry for stored in site.export("wind")["scenes"] for entry in stored["entries"])
    dice = [die for entry in entries if entry["roll"] for die in entry["roll"]["dice"]]
    tens = [die["face"] for die in dice if die["sides"] == 10]
    summary = "; ".join(f"{face} × {tens.count(face)}" for face in range(1, 11))
    assert tens
    assert f"d10: {summary}" in site["gm"].page(f"{CAMPAIGNS['wind']}dice/").source


def test_a_wind_duel_remembers_the_side_that_has_rolled(scene):
    duel = scene("wind: duel")
    assert not duel.offers("ann", "roll")
    duel.move("bo", "roll", [1, 8, 9])
    assert [faces(roll) for roll in duel.rolls()] == [[1, 2, 9], [1, 8, 9]]
    assert duel.offers("ann", "narrate")
    assert not duel.offers("bo", "narrate")


def test_an_enigma_duel_remembers_the_lead_who_has_rolled(scene):
    duel = scene("enigma: duel")
    assert not duel.offers("ann", "roll")
    duel.move("bo", "roll", [6, 1])
    assert [roll["result"] for roll in duel.rolls()] == [2, 1]
    assert duel.offers("ann", "narrate")
    assert not duel.offers("bo", "narrate")
    assert duel.hero()["effort"] == 2


def test_a_wind_roll_that_was_owed_costs_its_stake(scene):
    fallen = scene("wind: wind roll owed")
    hero = fallen.hero()
    assert (hero["wind"], len(hero["wounds"]), hero["out_in"]) == (5, 1, number(fallen.path))
    fallen.move("ann", "wind_roll", [6])
    assert fallen.hero()["wind"] == 3


def test_death_may_be_chosen_after_a_failed_wind_roll(scene):
    fallen = scene("wind: wind roll failed")
    assert (fallen.hero()["wind"], fallen.hero()["status"]) == (3, "approved")
    fallen.move("ann", "die")
    assert fallen.hero()["status"] == "retired"


def test_a_wound_and_a_failure_each_take_a_die_from_the_second_repeat(scene):
    hurt = scene("wind: wounded")
    assert [wound["passing"] for wound in hurt.hero()["wounds"]] == [False]
    hurt.move("ann", "roll", [1], skill="Sword")
    assert hurt.rolls()[-1]["occasion"] == "second_repeat"
    assert [wound["passing"] for wound in hurt.hero()["wounds"]] == [True]


def test_standing_orders_run_at_the_lock(scene):
    ordered = scene("wind: orders")
    ordered.move("gm", "lock", [7, 8, 9], [7, 8, 9])
    assert [roll["label"] for roll in ordered.rolls()] == ["Sword", "Talk"]
    assert not ordered.offers("ann", "roll")
    assert ordered.offers("gm", "narrate")
    assert (len(ordered.hero()["wounds"]), ordered.hero()["out_in"]) == (1, None)


def test_a_question_is_answered_and_the_declaration_stands(site, scene):
    asked = scene("wind: question")
    assert "How wide is the moat?" in site.text("gm", asked.path)
    asked.move("gm", "answer", text="Three yards")
    assert "Three yards" in site.text("ann", asked.path)
    assert not asked.offers("gm", "answer")
    asked.move("ann", "declare", ready="on", at_lock=None)
    asked.move("ann", "roll", [1, 2, 3])
    assert [roll["label"] for roll in asked.rolls()] == ["Talk"]


def test_a_wind_talent_that_awaited_the_gm_adds_its_dice(scene):
    lucky = scene("wind: talent waiting")
    lucky.move("gm", "confirm_talent", agree=1)
    lucky.move("ann", "roll", [1, 2, 3, 4, 5])
    assert lucky.rolls()[0]["result"] == 5


def test_a_confirmed_wind_talent_adds_its_dice_to_the_initial_roll_alone(scene):
    lucky = scene("wind: talent confirmed")
    lucky.move("ann", "roll", [7, 7, 8, 8, 9])
    lucky.move("ann", "roll", [1, 2], skill="Sword")
    assert [len(roll["dice"]) for roll in lucky.rolls()] == [5, 2]


def test_an_enigma_talent_that_awaited_the_gm_is_paid_for_once(scene):
    lucky = scene("enigma: talent waiting")
    assert lucky.hero()["effort"] == 3
    lucky.move("gm", "confirm_talent", agree=1)
    lucky.move("ann", "roll", [3, 4, 5, 6])
    assert (lucky.rolls()[0]["result"], lucky.hero()["effort"]) == (4, 2)


@pytest.mark.parametrize("name", ["talent confirmed", "talent in a step"])
def test_a_paid_enigma_talent_adds_its_dice_and_is_not_charged_again(scene, name):
    lucky = scene(f"enigma: {name}")
    lucky.move("ann", "roll", [5, 5, 6, 6])
    assert (lucky.rolls()[0]["result"], lucky.hero()["effort"]) == (4, 2)


def test_a_helpers_paid_talent_is_rolled_once_and_not_charged_again(scene):
    """Its two dice may go to the lead, or to the helper's own next check."""
    helped = scene("enigma: helper's talent")
    helped.move("ann", "roll")
    helped.move("gm", "call", heroes=helped.heroes["bo"], skill="Talk")
    helped.move("bo", "roll")
    assert [len(roll["dice"]) for roll in helped.rolls()] in ([5, 2], [3, 4])
    assert (helped.hero("ann")["effort"], helped.hero("bo")["effort"]) == (3, 2)


def test_a_talent_paid_for_outside_any_check_is_rolled_or_paid_back(scene):
    lucky = scene("enigma: loose talent")
    lucky.move("gm", "call", heroes=lucky.heroes["ann"], skill="Talk")
    lucky.move("ann", "roll")
    assert (len(lucky.rolls()[0]["dice"]), lucky.hero()["effort"]) in ((4, 2), (2, 3))


def test_a_proposed_check_rolls_by_its_order_once_agreed(scene):
    proposed = scene("enigma: proposed")
    proposed.move("gm", "agree", [1, 2, 3, 4])
    [roll] = proposed.rolls()
    assert (roll["label"], roll["result"], roll["verdict"]) == ("Talk", 2, "success")
    assert proposed.hero()["effort"] == 2


def test_rewinding_a_rolled_check_gives_its_effort_back(scene):
    rolled = scene("enigma: rolled check")
    assert rolled.hero()["effort"] == 1
    rolled.move("gm", "rewind_check", reason="Wrong door")
    assert rolled.hero()["effort"] == 3
    rolled.move("ann", "roll", [3, 1])
    assert [faces(roll) for roll in rolled.rolls(struck=True)] == [[1, 2, 1, 2]]
    assert [roll["verdict"] for roll in rolled.rolls(struck=False)] == ["success"]


def test_rewinding_a_finished_wind_step_takes_its_wound_back(scene):
    step = scene("wind: finished step")
    assert len(step.hero()["wounds"]) == 1
    step.move("gm", "rewind", reason="Wrong door")
    assert (step.hero()["wounds"], len(step.rolls(struck=True))) == ([], 3)
    assert step.offers("ann", "declare").fields["goal"] == ["Get past"]


def test_rewinding_a_finished_enigma_step_gives_its_effort_back(scene):
    step = scene("enigma: finished step")
    assert step.hero()["effort"] == 2
    step.move("gm", "rewind", reason="Wrong door")
    assert (step.hero()["effort"], len(step.rolls(struck=True))) == (3, 1)


def test_either_player_pays_the_narration_that_both_owe(site, scene):
    won = scene("wind: players narrate")
    assert won.offers("ann", "narrate")
    assert not won.offers("gm", "narrate")
    won.move("bo", "narrate", body="The guard steps aside")
    assert "The guard steps aside" in site.text("ann", won.path)
    assert not won.offers("ann", "narrate")


def test_the_gm_pays_the_narration_of_a_lost_step(site, scene):
    lost = scene("wind: gm narrates")
    lost.move("gm", "narrate", body="The gate stays shut")
    assert "The gate stays shut" in site.text("ann", lost.path)
    assert not lost.offers("gm", "narrate")


def test_the_restore_marks_nobody_away_and_keeps_those_who_were(site):
    # eve's return shows that the clocks have been looked at since the start.
    eventually(lambda: not site.is_away("eve"))
    assert [name for name in ("ann", "bo", "cy", "dee") if site.is_away(name)] == ["cy", "dee"]
    site.press("cy", CAMPAIGNS["paced"], f"{CAMPAIGNS['paced']}back/")
    assert not site.is_away("cy")


def test_deadlines_keep_the_time_that_they_had_left(site, scene):
    eventually(lambda: not site.is_away("eve"))
    for name, player, days in (("running", "ann", 1), ("extended", "bo", 9)):
        waiting = scene(f"paced: {name}")
        assert round((waiting.deadline() - site.started) / timedelta(hours=1)) == days * 24
        waiting.move(player, "roll", [1, 2, 3])
    assert site.export("paced")["campaign"]["pace_hours"] == 24


def test_a_campaign_that_rolls_over_keeps_its_direction_and_ratings(site, scene):
    over = scene("over: locked")
    over.move("ann", "roll", [6, 7, 9])
    [roll] = over.rolls()
    assert (roll["hitting"], roll["result"]) == ([7, 9], 2)
    assert site.export("over")["campaign"]["rule_settings"]["direction"] == "over"


def test_a_whisper_and_its_roll_reach_only_their_readers(site, scene):
    posts = scene("wind: posts")
    for words in ("The key is under the mat", "Quiet hands"):
        seen = [words in site.text(name, posts.path) for name in ("gm", "ann", "bo", "cy")]
        assert seen == [True, True, True, False]
    [roll] = posts.rolls(public=False)
    assert (faces(roll), roll["result"]) == ([3, 4], 8)


def test_a_note_reaches_only_the_gm(site):
    gm, bo = (site.text(name, POSTS["note"]) for name in ("gm", "bo"))
    assert "I mean to rob him" in gm
    assert "I mean to rob him" not in bo
    assert "Late today" in bo


def test_an_edited_post_keeps_its_old_version(site):
    assert "<strong>red</strong>" in site["bo"].page(POSTS["edited"]).source
    assert "The lantern is green" not in site.text("bo", POSTS["edited"])
    assert "The lantern is green" in site.text("ann", f"{POSTS['edited']}history/")


def test_a_hidden_post_stays_hidden_until_it_is_restored(site, scene):
    path = scene("wind: posts").path
    assert "Keep it civil" in site.text("bo", path)
    assert "A word too many" not in site.text("ann", path)
    site["gm"].submit(f"{POSTS['hidden']}visibility/", "visibility")
    assert "A word too many" in site.text("ann", path)


def test_an_open_report_can_be_upheld(site, scene):
    queue = site["gm"].page("/admin/")
    assert "It went too far" in queue.text
    form = next(form for form in queue.forms if form.fields.get("section") == ["reports"])
    assert site["gm"].send(form, command="hide").status_code == 302
    assert scene("wind: posts").post("reported")["hidden"]


def test_a_quote_is_still_drawn_as_one(site):
    source = site["ann"].page(POSTS["quote"]).source
    assert re.search(r"<blockquote(?:(?!</blockquote).)*I wave at the guard", source, re.S)


def test_old_posts_are_found_by_search(site):
    found = site["bo"].page(f"{CAMPAIGNS['wind']}?q=lanterns")
    assert found.count("post") == 1
    assert "red" in found.text


def test_a_mention_is_in_the_inbox(site):
    assert POSTS["mention"] in site["dee"].page("/inbox/").source


def test_a_queued_notice_is_sent(site):
    [letter] = eventually(lambda: site.letters)
    assert letter["To"] == "dee@example.test"
    assert "Are you coming" in letter.get_body().get_content()


def test_pictures_keep_their_size_and_colour(site, scene):
    shown = scene("wind: pictures")
    for path, size, strongest in (
        (f"/characters/{shown.heroes['ann']}/portrait/", (12, 16), 0),
        (f"{shown.path}picture/", (32, 18), 2),
    ):
        with Image.open(io.BytesIO(site["bo"].get(path).content)) as picture:
            assert picture.size == size
            assert picture.getpixel((5, 5))[strongest] > 240


def test_a_sheets_secret_stays_secret(site, scene):
    sheet = f"/characters/{scene('wind: pictures').heroes['ann']}/"
    assert ["Born a spy" in site.text(name, sheet) for name in ("gm", "bo")] == [True, False]


def test_the_draft_of_a_post_can_be_sent(scene):
    drafts = scene("wind: drafts")
    drafts.move("ann", "post")
    post = one(drafts.stored()["entries"], kind="post")
    assert (post["body"], post["ooc"]) == ("Half a letter, ещё не всё", "Back soon")


def test_the_draft_of_a_declaration_is_in_its_form(scene):
    typed = scene("wind: drafts").offers("ann", "declare").fields
    assert (typed["goal"], typed["intention"]) == (["Reach the tower"], ["Talk my way in"])


def sheet_status(site, name):
    return one(site.export("wind")["characters"], id=SHEETS[name])["status"]


def test_a_submitted_sheet_can_be_approved(site):
    site["gm"].submit(f"/characters/{SHEETS['submitted']}/", "decide", agree=1)
    assert sheet_status(site, "submitted") == "approved"


def test_a_returned_sheet_has_its_reason_and_can_be_sent_again(site):
    path = f"/characters/{SHEETS['returned']}/"
    assert sheet_status(site, "returned") == "returned"
    assert "Give her a past" in site.text("bo", path)
    site["bo"].submit(f"{path}edit/", "sheet")
    assert sheet_status(site, "returned") == "submitted"


def test_a_draft_sheet_is_its_authors_alone_until_it_is_sent(site):
    path = f"/characters/{SHEETS['draft']}/"
    assert site["gm"].get(path).status_code == 404
    site["bo"].submit(f"{path}edit/", "sheet")
    sheet = one(site.export("wind")["characters"], id=SHEETS["draft"], status="submitted")
    assert sheet["biography"] == "Dora was born at sea"
    assert one(sheet["skills"], name="Sword", dice=3)["rating"] == 4


def test_an_application_can_be_approved(scene):
    wish = scene("wind: application")
    wish.move("gm", "decide", verdict="open")
    stored = wish.stored()
    assert (stored["status"], stored["goal"]) == ("open", "Find the miller")
    assert stored["cast"] == [wish.heroes["ann"]]


def test_a_returned_application_has_its_reason_and_can_be_sent_again(site, scene):
    wish = scene("wind: returned application")
    assert wish.stored()["status"] == "returned"
    assert "Say what is at risk" in site.text("ann", wish.path)
    site["ann"].submit(f"{wish.path}edit/", risk="The flood")
    assert (wish.stored()["status"], wish.stored()["risk"]) == ("applied", "The flood")


def test_a_request_to_join_can_be_approved(site):
    page = site["gm"].page(f"{CAMPAIGNS['over']}members/")
    assert "I have played before" in page.text
    form = next(form for form in page.forms if (form.action or "").endswith("/decide/"))
    assert site["gm"].send(form, agree=1).status_code == 302
    assert one(site.export("over")["members"], username="fay")["role"] == "player"


def test_clues_are_shared_kept_or_unfound_as_they_were_and_play_on(site, scene):
    room, board = scene("enigma: clues"), f"{CAMPAIGNS['enigma']}board/"
    shared, kept, unfound = "The ink is fresh", "The seal is broken", "A hair on the sill"

    def known(name):
        text = site.text(name, board)
        return [clue for clue in (shared, kept, unfound) if clue in text]

    assert (known("ann"), known("bo")) == ([shared, kept], [shared])
    assert room.clue(unfound)["is_key"]
    share = f"/clues/{room.clue(kept)['id']}/share/"
    site["ann"].send(next(form for form in site["ann"].page(board).forms if form.action == share))
    assert known("bo") == [shared, kept]
    room.move("bo", "examine", field="Forensics", text="Anything else")
    assert room.clue(unfound)["finders"] == [room.heroes["bo"]]


def test_a_pending_search_is_answered_with_its_held_clue(site, scene):
    room, clue = scene("enigma: search"), "The lease has lapsed"
    assert room.clue(clue)["ask_first"]
    assert clue not in site.text("ann", room.path)
    assert "Who owns the house?" in site.text("gm", room.path)
    room.move("gm", "inquiry", agree=1)
    assert room.clue(clue)["finders"] == [room.heroes["ann"]]


def test_spots_that_differ_only_in_case_both_give_their_clues(scene):
    room = scene("enigma: spots")
    for spot, field, clue in (
        ("The Desk", "Forensics", "A false drawer"),
        ("the desk", "Law", "An unpaid fine"),
    ):
        room.move("ann", "examine", spot=spot, field=field, text="Inside")
        assert room.clue(clue)["finders"] == [room.heroes["ann"]]


def test_a_check_for_a_skill_spelt_otherwise_on_the_sheet_can_be_rolled(scene):
    sneak = scene("enigma: stealth")
    sneak.move("ann", "roll", [1, 2])
    [roll], [skill] = sneak.rolls(), sneak.hero()["skills"]
    assert (roll["label"].lower(), roll["verdict"]) == ("stealth", "trouble")
    assert (skill["name"].lower(), skill["rating"]) == ("stealth", 4)


def test_each_investigation_keeps_its_own_board(site, scene):
    board, first = f"{CAMPAIGNS['enigma']}board/", FROZEN["first_investigation"]
    old, new = site.text("bo", f"{board}?arc={first}"), site.text("bo", board)
    assert "The will was forged" in old
    assert "The ink is fresh" not in old
    assert "The second case" in new
    assert "The will was forged" not in new
    closed = scene("enigma: old case").stored()
    assert (closed["investigation"], closed["status"]) == (first, "closed")


def test_a_pinned_private_scene_is_on_the_table_and_closed_to_other_players(site, scene):
    assert "Alone in the cellar" in Remote(site.server.url).page(FROZEN["table"]).text
    assert site["bo"].get(scene("enigma: private").path).status_code == 404
