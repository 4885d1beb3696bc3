"""A campaign with one of everything, and every address that the URL configuration gives it."""

import base64
import itertools
import re
from contextlib import contextmanager

from django.apps import apps
from django.db import connection, transaction
from django.urls import URLResolver, get_resolver

from games.actions import (
    advances,
    campaigns,
    characters,
    chats,
    clues,
    conditions,
    members,
    ready_heroes,
)
from games.actions.change import IdempotencyKey
from games.actions.drafts import Unsent, save_draft
from games.actions.names import add_former_name
from games.actions.pictures import Redrawn, store_picture
from games.actions.scene import post_edits, reactions, scenes
from games.actions.scene.free_rolls import TypedRolls, name_rolls
from games.actions.scene.post_texts import Text
from games.clocks import actions
from games.models import (
    Advance,
    Campaign,
    Character,
    Clue,
    Draft,
    Entry,
    Membership,
    News,
    Note,
    Pin,
    Place,
    Reaction,
    Role,
    Scene,
    Stake,
    User,
)
from games.moderation.actions import moderation
from games.moderation.admin import site
from games.notice_channels.registry import CHAT_SERVICES
from games.table.actions import screens
from games.world.actions import notes, places
from tests import props
from tests.cast import Person, Table, fresh
from tests.chat_services import WEBHOOK
from tests.importing import imported, unzipped

ROLES = ("gm", "cogm", "ann", "bo", "watcher", "outsider", "rival", "owner", "nobody")


def marker(name):
    """A secret's text. Searching for its first word asks for every secret at once."""
    return f"planted {name}marker"


class World(Table):
    """`rival` runs another campaign, and `owner` owns the site."""

    def __init__(self, **fields):
        super().__init__(**fields)
        self.people = {
            "gm": self.master,
            "cogm": Person("cogm"),
            "ann": self.ann,
            "bo": self.bo,
            "watcher": self.watcher,
            "outsider": self.outsider,
            "rival": Person("rival"),
            "owner": Person("owner", is_superuser=True),
            "nobody": Person(),
        }
        self.join(self.people["cogm"].user, Role.CO_GM)
        campaigns.create_campaign(
            self.people["rival"].user, {"title": "Other", "ruleset": "wind", "language": "en"}
        )
        self.run_action(None, members.create_invite, Role.PLAYER)
        self.run_action(None, screens.create_screen)
        self.run_action(None, chats.connect_chat, CHAT_SERVICES["discord"], WEBHOOK)
        props.page(self, "Setting", "A town")
        self.run_action(None, places.save_place, Place(), "Town", "Walled")

    def plant(self):
        ann, bo, main, anna = self.ann.user, self.bo.user, self.main, self.anna
        self.post(main, anna, marker("open") + " @bo", gm_note=marker("note"))
        self.open_post = self.last()
        self.import_a_table()
        self.run_action(bo, moderation.report_post, fresh(self.open_post), marker("report"))
        roll = TypedRolls("d6", marker("whisperroll"))
        self.post(
            main,
            anna,
            marker("whisper") + " @bo @watcher",
            whisper_to=frozenset({bo.pk}),
            roll=roll,
        )
        self.plant_around_a_whisper()
        self.post(main, anna, marker("revision"))
        self.run_action(
            ann, post_edits.edit_post, self.last(), Text.render(self.campaign, "Rewritten")
        )
        self.post(main, anna, marker("hidden"))
        self.run_action(None, moderation.hide_post, self.last())
        ghost = self.npc(marker("npc"), hidden=True)
        ready_made = characters.SheetEdit({"name": "Spare", "secret": marker("ready")})
        self.run_action(None, ready_heroes.create, ready_made)
        self.run_action(
            None,
            scenes.edit_scene,
            main,
            scenes.SceneEdit({}, frozenset({anna.pk, self.boris.pk, ghost.pk})),
        )
        self.post(main, ghost, "", roll=TypedRolls("d6", marker("secretroll"), secret=True))
        for name, field in (("unfound", "Law"), ("unshared", "Forensics")):
            self.run_action(
                None,
                clues.save_clue,
                Clue(),
                {"scene": main, "text": marker(name), "found_by": [field]},
            )
        self.run_action(ann, clues.examine, main, anna, "Forensics", "", "")
        self.run_action(ann, clues.examine, main, anna, "Forensics", "", marker("inquiry"))
        self.run_action(
            ann, characters.save_sheet, anna, characters.SheetEdit({"secret": marker("sheet")})
        )
        self.run_action(None, conditions.correct, anna, 4, reason=marker("news"))
        unsent = Unsent("post", {"body": [marker("draft")]}, IdempotencyKey("some-key"), "a1")
        save_draft(self.viewer(ann), main, unsent)
        self.run_action(
            ann,
            characters.create_character,
            characters.SheetEdit({"name": marker("draft")}, submit=False),
        )
        town = self.campaign.places.get()
        hopes = [
            [Stake(character=anna, kind="item", name=marker(n))] for n in ("draftscene", "private")
        ]
        self.add_scene(marker("draftscene"), [anna], as_draft=True, stakes=hopes[0], location=town)
        private = self.add_scene(
            marker("privatetitle"), [anna], private=True, stakes=hopes[1], location=town
        )
        wish = Advance(kind="item", name=marker("advance"), message=marker("advance"))
        self.run_action(ann, advances.ask_for_advance, anna, wish, [main.pk, private.pk])
        self.post(private, anna, marker("private") + " @bo", awaits=frozenset({self.gm.pk}))
        self.move(private, None, "start", heroes=(anna.pk,), about=marker("private"))
        self.move(private, None, "call_off")
        for scene, name in ((main, "clock"), (private, "private")):
            clock = {"name": marker(name), "size": 4, "filled": 1, "secret": scene == main}
            self.run_action(None, actions.start_clock, scene, clock, False)
        self.run_action(ann, name_rolls, anna, {marker("sheet"): "d6"})
        self.plant_in_the_world()
        for scene, name in ((main, "open"), (private, "private")):
            file = store_picture(self.viewer(), Redrawn(props.marked(marker(name)), 4, 3), "scenes")
            Scene.objects.filter(pk=scene.pk).update(picture=file)
        self.post(main, anna, marker("open"))
        self.post(main, anna, marker("whisper"), whisper_to=frozenset({bo.pk}))
        self.start()
        self.declare(anna, repeat="roll:Talk", second_repeat="stop")
        return self

    def plant_around_a_whisper(self):
        """A remark and a reaction, and a post that was open until its author narrowed it."""
        whisper = self.last(kind="post")
        self.post(self.main, self.boris, "", ooc=marker("remark"), answers=whisper.seq)
        Reaction.objects.create(entry=whisper, kind="fire", former_author=marker("reaction"))
        self.run_action(self.bo.user, reactions.react, self.main, whisper, "fire")
        self.post(self.main, self.anna, marker("narrowed"))
        text = Text.render(self.campaign, marker("narrowed"))
        address = post_edits.Address(self.anna.pk, frozenset())
        self.run_action(self.ann.user, post_edits.edit_post, self.last(), text, address)

    def import_a_table(self):
        row = f"Keeper,Long ago [hide]{marker('imported')}[/hide]"
        imported(
            self.master, f"speaker,text\n{row}".encode(), self.home, **{"speaker-0-as": "name"}
        )

    def secret_text(self, name, user=None):
        """Words, a link that gives the page a backlink, and a picture whose file is a marker."""
        picture = props.picture(self, user, props.marked(marker(f"{name}picture")))
        return f"{marker(name)} [[Setting]] {props.shown(picture)}"

    def plant_in_the_world(self):
        ann, main = self.ann.user, self.main
        body, gm_part = self.secret_text("open"), self.secret_text("gmpart")
        log = props.page(self, "Log", body, gm_part=gm_part, audience="open")
        add_former_name(log, f"Once {marker('gmpage')}", for_gms=True)
        plot = props.page(self, marker("gmpage"), self.secret_text("gmpage"), audience="gms")
        whisper = self.secret_text("whisper", ann)
        self.post(main, self.anna, whisper, whisper_to=frozenset({self.bo.user.pk}))
        props.picture(self, ann, props.marked(marker("draft")))
        self.run_action(None, notes.save_prep, main, self.secret_text("prep"))
        props.handout(self, marker("ungiven"), self.secret_text("ungiven"), scene=main)
        props.give(self, props.handout(self, marker("given"), self.secret_text("given")), self.anna)
        coast = props.world_map(self, content=props.marked("coast"))
        props.pin(
            self, coast, marker("pin"), secret=True, target=f"place-{self.campaign.places.get().pk}"
        )
        props.pin(self, coast, marker("gmpage"), target=f"page-{plot.pk}")
        props.world_map(self, marker("map"), props.marked(marker("map")), secret=True)
        props.note(self, ann, f"{marker('partynote')} [[Setting]]", shared=True)
        props.note(self, ann, f"{marker('ownnote')} [[Setting]]")

    def arguments(self, route):
        """Every set of values that this campaign has for a route's parameters."""
        names = re.findall(r"<(?:\w+:)?(\w+)>", route)
        campaign, head = self.campaign, route.split("/")[0]
        if "seq" in names:
            return [
                {"pk": e.scene_id, "seq": e.seq}
                for e in Entry.objects.filter(scene__campaign=campaign, kind="post").order_by("seq")
            ]
        if head == "admin" and names and names not in (["app_label"], ["pk"]):
            model = next((m for m in site._registry if f"/{m._meta.model_name}/" in route), None)
            rows = self.rows_of(model) if model else []
            return [dict.fromkeys(names, row.pk) for row in rows] or [dict.fromkeys(names, "x")]
        rows = {
            "c": [campaign],
            "s": campaign.scenes.exclude(status="talk").order_by("pk"),
            "news": News.objects.filter(user=self.ann.user).order_by("pk"),
            "drafts": Draft.objects.filter(user=self.ann.user),
            "games": [campaign],
            "places": campaign.places.all(),
            "pages": campaign.pages.order_by("pk"),
            "maps": campaign.maps.order_by("pk"),
            "pins": Pin.objects.order_by("label"),
            "handouts": campaign.handouts.order_by("created"),
            "notes": Note.objects.order_by("created"),
            "members": [Membership.objects.get(user=self.bo.user)],
            "invites": campaign.invites.all(),
            "characters": campaign.characters.all(),
            "table": campaign.characters.all(),
            "clues": Clue.objects.all(),
            "screens": campaign.screens.all(),
            "chats": campaign.chats.order_by("pk"),
            "admin": [campaign]
            if "health" in route
            else campaign.scenes.filter(status="open").order_by("pk"),
        }
        tokens = {"join": campaign.invites.get().token, "table": campaign.screens.get().token}
        values = {
            "pk": lambda: [row.pk for row in rows[head]],
            "token": lambda: [tokens.get(head, "x")],
            "channel": lambda: ["telegram", "email", "push"],
            "kind": lambda: ["concede"],
            "inquiry": lambda: [self.main.inquiries.get().pk],
            "scene_id": lambda: [scene.pk for scene in rows["s"]],
            "advance_id": lambda: Advance.objects.values_list("pk", flat=True),
            "picture_key": lambda: campaign.pictures.order_by("created").values_list(
                "pk", flat=True
            ),
            "clock_id": lambda: campaign.progress_clocks.values_list("pk", flat=True),
            "job_id": lambda: campaign.imports.values_list("pk", flat=True),
            "part": lambda: ["pace" if "settings" in route else "sheet"],
            "key": lambda: ["wind"],
            "uidb36": lambda: ["1"],
            "app_label": lambda: ["games"],
        }
        return [
            dict(zip(names, chosen, strict=True))
            for chosen in itertools.product(*(values[name]() for name in names))
        ]

    def rows_of(self, model):
        if model is User:
            return [self.ann.user]
        rows = model.objects.alias(owner=site._registry[model].campaign_of_each)
        rows = rows.filter(owner=self.campaign.pk).order_by("pk")
        rows = rows.exclude(status="draft") if model is Character else rows
        return list(
            rows.filter(kind="post")
            if model is Entry
            else rows.exclude(status="talk")
            if model is Scene
            else rows[:4]
        )

    def addresses(self):
        """Each route's name or pattern, with its addresses: the most ordinary one first."""
        return {
            name: [
                "/" + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", route).format(**chosen)
                for chosen in self.arguments(route)
            ]
            for name, route in routes()
        }


def routes(resolver=None, prefix="", namespace=""):
    for entry in (resolver or get_resolver()).url_patterns:
        piece = re.sub(r"\(\?P<(\w+)>[^)]*\)", r"<\1>", str(entry.pattern)).strip("^$")
        if isinstance(entry, URLResolver):
            yield from routes(
                entry, prefix + piece, f"{entry.namespace}:" if entry.namespace else namespace
            )
        else:
            yield (namespace + entry.name if entry.name else prefix + piece), prefix + piece


def body_of(response):
    content = b"".join(response) if response.streaming else response.content
    if content.startswith(b"PK"):
        content = b" ".join(unzipped(content).values())
    embedded = map(base64.b64decode, re.findall(rb"data:image/webp;base64,([\w+/=]+)", content))
    return b" ".join([content, *embedded]).decode(errors="replace") + str(response.headers)


def _stored():
    """The app's rows, less what a mere visit may change."""
    rows = []
    with connection.cursor() as cursor:
        for model in apps.get_app_config("games").get_models():
            if model.__name__ not in ("Receipt", "Pairing", "ReadMark", "News"):
                columns = ", ".join(
                    f'"{field.column}"'
                    for field in model._meta.fields
                    if not (model is Campaign and field.name.endswith("_tick"))
                )
                cursor.execute(f"SELECT {columns} FROM {model._meta.db_table} ORDER BY 1")
                rows.append(cursor.fetchall())
    return rows


class Watch:
    """Tells whether a request changed anything, and then undoes it."""

    def __init__(self):
        self.before, self.changed = _stored(), False

    @contextmanager
    def __call__(self):
        wrote = []

        def spy(execute, sql, *rest):
            wrote.append(sql.startswith(("INSERT", "UPDATE", "DELETE")))
            return execute(sql, *rest)

        with transaction.atomic(), connection.execute_wrapper(spy):
            yield self
            self.changed = any(wrote) and _stored() != self.before
            transaction.set_rollback(True)
