"""Every route against every role, and against input that makes no sense."""

import io
import secrets
from datetime import date, timedelta

import pytest
from PIL import Image

from games.actions.scene import casting, spots
from games.actions.versions import Version
from games.forms import sent
from games.models import Campaign, Draft, Membership, Notice, PushSubscription, User
from games.table.actions import pairing, screens
from tests.cast import Browser, Person, wound
from tests.chat_services import WEBHOOK
from tests.options import fix_options
from tests.pictures import encoded
from tests.promises.roles import ACCESS
from tests.promises.world import ROLES, Watch, World
from tests.push_service import Device

pytestmark = pytest.mark.slow

FIELDS = """key title place body text name reason message role until verdict agree hide character
    seat moment target_id seq draft scene spot field found_by link login username password
    section command row action _selected_action whisper_to skills-TOTAL_FORMS ruleset next
    """.split()  # noqa: SIM905
FIELDS += ["endpoint", "p256dh", "auth", "device", "what", "amount", "condition", "choice", "up"]
FIELDS += ["find", "page", "shelf", "for", "player", "scenes", "came_true", "stakes-TOTAL_FORMS"]
FIELDS += ["gm_part", "audience", "parent", "under", "heroes", "target", "x", "y", "arc", "preview"]
FIELDS += ["service", "address", "channel", "code", "size", "filled", "forward", "name0"]
FIELDS += ["formula0", "preset", "edit", "stats-0-id", "outcomes-0-low", "check", "stat", "seats"]
FIELDS += ["account", "host", "port", "token", "which", "ask", "offset"]
FIELDS += ["way", "reaction", "answers", "mode", "new_npc", "turn_to", "offered", "narrating"]
PNG = encoded(Image.new("RGB", (9, 9)), "PNG")
SERVICE = "http://127.0.0.1:9"  # Nothing is sent: no test here runs the queue.


class Reread(io.BytesIO):
    """A file that every role can send in turn."""

    def read(self):
        return self.getvalue()


@pytest.fixture
def world(db, settings):
    settings.ACCOUNT_RATE_LIMITS = False
    settings.PUSH_SERVICES = [SERVICE]
    fix_options(settings, telegram_token="1:token")
    settings.TELEGRAM_API = SERVICE
    return World().plant()


def sensible(world):
    """Values that most forms would accept from someone who is allowed to send them."""
    return {
        "key": secrets.token_hex(8),
        "title": "T",
        "place": "P",
        "scale": "small",
        "rolls": 1,
        "body": "B",
        "text": "X",
        "reason": "R",
        "role": "spectator",
        "hide": "1",
        "agree": "1",
        "spot": "",
        "until": date.today() + timedelta(days=9),
        "ruleset": "wind",
        "language": "en",
        "character": world.anna.pk,
        "cast": [world.anna.pk],
        "seat": world.anna.pk,
        "moment": "",
        "draft": "post",
        "revision": "a1",
        "audience": "all",
        "stakes-TOTAL_FORMS": 0,
        "stakes-INITIAL_FORMS": 0,
        "with_traits": "1",
        "scene": world.main.pk,
        "found_by": "Law",
        "field": "Forensics",
        "name": "N",
        "colour": "sea",
        "skills-TOTAL_FORMS": 1,
        "skills-INITIAL_FORMS": 0,
        "skills-0-name": "S",
        "skills-0-rating": 5,
        "skills-0-dice": 3,
        "talents-TOTAL_FORMS": 0,
        "talents-INITIAL_FORMS": 0,
        "what": "gain:item",
        "scenes": [world.main.pk],
        "player": world.bo.user.pk,
        "choice": "mute",
        "link": "1",
        "x": 5,
        "y": 5,
        "label": "L",
        "size": 6,
        "filled": 1,
        "forward": "1",
        "follow": "1",
        "heroes": [world.boris.pk],
        "post": "yes",
        "_save": "1",
    }


def waiting_for_decisions(world):
    """For routes that would otherwise refuse everyone: an address and fields that can succeed."""
    application = world.ann.submit(f"{world.home}scenes/new/", title="Wish", place="P")
    sheet = world.ann.submit_sample(world.home, name="Vi")
    asker = Membership.objects.create(
        campaign=world.campaign, user=Person("asker").user, status="asking"
    )
    world.run_action(world.bo.user, casting.ask_to_move, world.main, world.boris)
    world.run_action(None, spots.open_spot, world.main, "well")
    key = {"key": secrets.token_hex(8)}
    wound(world.anna)
    draft = world.add_scene("Later", [], as_draft=True).get_absolute_url()
    thread = world.campaign.scenes.get(status="talk").get_absolute_url()
    log = world.campaign.pages.get(title="Log")
    world.ann.submit(f"{log.get_absolute_url()}edit/", body=f"{log.body} Day one")
    setting = world.campaign.pages.earliest("pk").get_absolute_url()
    world.ann.post("/me/push/", Device(SERVICE).fields)
    world.run_action(None, screens.put_on_table, f"map-{world.campaign.maps.earliest('pk').pk}")
    Notice.objects.all().delete()
    unsent = Draft.objects.get(user=world.ann.user)
    User.objects.filter(username="owner").update(telegram_chat=1)
    return {
        "discard_draft": (f"/drafts/{unsent.pk}/discard/", {"revision": "a1", "sure": "1"}),
        "draft_state": (f"{world.url}drafts/?draft=post", {}),
        "own_draft_state": ("/me/drafts/?draft=campaign-0", {}),
        "chats": (f"{world.home}chats/", {**key, "service": "discord", "address": WEBHOOK}),
        "admin:send_test": ("/admin/site/test/", {"channel": "telegram"}),
        "admin:reset_link": ("/admin/site/reset-link/", {"account": world.ann.user.pk}),
        "admin:options": (
            "/admin/site/settings/",
            {"name": "N", "language": "en", "time_zone": "UTC"}
            | dict.fromkeys(("open_signup", "anyone_founds"), "True"),
        ),
        "choose_channel": ("/me/notices/", {"channel": "none"}),
        "push_on": ("/me/push/", Device(SERVICE).fields),
        "push_off": ("/me/push/off/", {"device": PushSubscription.objects.get().pk}),
        "cure": (f"{world.anna.get_absolute_url()}cure/", {**key, "condition": "wounds"}),
        "move_draft": (f"{draft}order/", {**key, "up": "1"}),
        "move_in_story": (f"{world.url}place/", {**key, "up": "0"}),
        "remark": (f"{world.at(world.open_post)}remark/", {**key, "ooc": "O"}),
        "move_page": (f"{setting}order/", {**key, "up": "0"}),
        "hide_page_history": (f"{log.get_absolute_url()}history/hide/", {}),
        "new_map": (f"{world.home}maps/new/", {**key, "title": "T", "upload": Reread(PNG)}),
        "upload_picture": (f"{world.home}pictures/new/", {"upload": Reread(PNG)}),
        "rename_thread": (f"{thread}rename/", {}),
        "decide_scene": (f"{application}decide/", {**key, "verdict": "open"}),
        "decide_character": (f"{sheet}decide/", {}),
        "decide_member": (f"/members/{asker.pk}/decide/", {}),
        "answer_move": (
            f"{world.url}cast/answer/",
            {**key, "character": world.boris.pk, "agree": "0"},
        ),
        "change_spot": (f"{world.url}spot/change/", {**key, "spot": "well", "close": "1"}),
        "withdraw_application": (f"{application}withdraw/", {}),
        "delete_character": (f"{sheet}delete/", {}),
        "open_spot": (f"{world.url}spot/", {**key, "spot": "door"}),
        "pair_screen": (f"{world.home}screens/pair/", {**key, "text": pairing.new_pairing().code}),
        "admin:queue": (
            "/admin/queue/",
            {**key, "section": "joining", "command": "approve", "row": asker.pk},
        ),
    }


def copy_of(person):
    """A client whose signing out does not outlast the request."""
    client = Browser()
    client.handler = person.handler  # A new one would load the middleware again.
    client.cookies.update(person.cookies)
    return client


@pytest.mark.once
def test_who_may_read_and_who_may_change(world, monkeypatch):
    # With no check of versions in the way, only a permission can refuse a stranger's form.
    monkeypatch.setattr(sent, "version", lambda *form: Version())
    special = waiting_for_decisions(world)
    watch, found = Watch(), {}
    for name, addresses in world.addresses().items():
        address, extra = special.get(name, (addresses[0], {}))
        readers, writers = [], []
        for role in ROLES:
            with watch():
                status = copy_of(world.people[role]).get(address).status_code
            assert not watch.changed, f"a GET of {name} changed something"
            with watch():
                copy_of(world.people[role]).post(address, extra or sensible(world))
            readers += [role] * (status == 200)
            writers += [role] * watch.changed
        found[name] = (" ".join(readers), " ".join(writers))
    assert found == ACCESS


@pytest.mark.parametrize("role", ["gm", "ann", "owner"])
def test_nonsense_causes_no_failure_and_no_change(world, role):
    watch, other = Watch(), Campaign.objects.get(title="Other")
    foreign = {
        "character": 10**6,
        "seat": world.boris.pk,
        "scene": other.scenes.get().pk,
        "whisper_to": world.outsider.user.pk,
    }
    for name, addresses in world.addresses().items():
        address = addresses[0]
        huge = "/".join("9" * 30 if piece.isdigit() else piece for piece in address.split("/"))
        requests = [
            *((method, address, {}) for method in ("put", "delete", "patch", "post")),
            *(
                (
                    "get",
                    address,
                    dict.fromkeys(
                        [*FIELDS, "q", "before", "since", "from", "campaign", "p", "o"], junk
                    ),
                )
                for junk in ("9" * 30, "\0", "-1")
            ),
            ("post", address, dict.fromkeys(FIELDS, "9" * 200)),
            ("post", address, {**sensible(world), "body": "a\0b"}),
            ("get", huge, {}),
            ("get", address + "%00/", {}),
        ]
        if name in ("post", "move", "examine", "ask_to_move", "new_clue", "edit_clue", "evening"):
            requests.append(("post", address, {**sensible(world), **foreign}))
        for method, path, data in requests:
            with watch():
                status = getattr(copy_of(world.people[role]), method)(path, data).status_code
            sent = (name, method, path, str(data)[:80], status)
            assert status < 500, sent
            assert not watch.changed, sent
