from collections import defaultdict

from django.db import migrations
from django.db.models import Count

FORMER_READERS = "former_readers"


def record_open_claims(apps, schema_editor):
    Claim, Invite = (
        apps.get_model("games", name).objects.using(schema_editor.connection.alias)
        for name in ("Claim", "Invite")
    )
    for link in Invite.exclude(character=None).order_by("pk"):
        Claim.create(character_id=link.character_id, former_player=link.former_player)


def record_held_claims(apps, schema_editor):
    """Works out who holds each imported hero's past, so that earlier claims can be undone too."""
    Character, Claim, Entry, Import = (
        apps.get_model("games", name).objects.using(schema_editor.connection.alias)
        for name in ("Character", "Claim", "Entry", "Import")
    )
    for job in Import.filter(state="done").exclude(campaign=None):
        imported = Entry.filter(scene__campaign=job.campaign_id, origin__isnull=False)
        is_archive = job.found.get("kind") == "openphase-campaign"
        former_names = {}
        heroes = Character.filter(pk__in=job.made["characters"], is_npc=False, claim=None)
        for hero in heroes.order_by("pk"):
            spoken = imported.filter(character=hero).exclude(author=None)
            top = spoken.values("author").annotate(n=Count("pk")).order_by("-n").first()
            player = top["author"] if top else hero.player_id
            theirs = (imported if is_archive else spoken).filter(author=player or 0)
            secrets = imported.filter(data__has_key=FORMER_READERS, readers__contains=f",{player},")
            if not (top or (is_archive and (theirs.exists() or secrets.exists()))):
                Claim.create(character=hero)
                continue
            # The claim erased the name that they had, so the hero's stands in for it.
            name, posts = f"({hero.name})", defaultdict(list)
            if not (is_archive and player in former_names):
                posts[name].extend(theirs.values_list("pk", flat=True))
                for secret in secrets if is_archive else ():
                    secret.data[FORMER_READERS].append(name)
                    secret.save(update_fields=["data"])
            former = former_names.setdefault(player, name) if is_archive else ""
            Claim.create(character=hero, former_player=former, player_id=player, posts=dict(posts))


def mark_players_edits(apps, schema_editor):
    """Roles of the time are unknown, so an edit of an open page by no present GM is a player's."""
    Membership, PageVersion = (
        apps.get_model("games", name).objects.using(schema_editor.connection.alias)
        for name in ("Membership", "PageVersion")
    )
    gms = set(Membership.filter(role__in=("gm", "co_gm")).values_list("campaign", "user"))
    versions = PageVersion.order_by("page", "saved", "-is_original").values_list(
        "pk", "page", "page__campaign", "author", "audience"
    )
    open_page = None  # The page whose previous version players could edit.
    for pk, page, campaign, author, audience in list(versions):
        if page == open_page and audience == "open" and (campaign, author) not in gms:
            PageVersion.filter(pk=pk).update(by_player=True)
        open_page = page if audience == "open" else None


class Migration(migrations.Migration):
    dependencies = [("games", "0020_claims")]

    operations = [
        migrations.RunPython(record_open_claims, migrations.RunPython.noop),
        migrations.RunPython(record_held_claims, migrations.RunPython.noop),
        migrations.RunPython(mark_players_edits, migrations.RunPython.noop),
    ]
