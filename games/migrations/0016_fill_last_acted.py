"""Dates each member by their latest entry or, with none, by the soonest that they could have joined."""

from django.db import migrations
from django.db.models import Max


def fill(apps, schema_editor):
    def rows(name):
        return apps.get_model("games", name).objects.using(schema_editor.connection.alias)

    for campaign, created in list(rows("Campaign").values_list("pk", "created")):
        members = rows("Membership").filter(campaign=campaign)
        for pk, signed_up in list(members.values_list("pk", "user__date_joined")):
            members.filter(pk=pk).update(last_acted=max(created, signed_up))
        authors = rows("Entry").filter(scene__campaign=campaign).values_list("author")
        for author, latest in list(authors.annotate(Max("created"))):
            members.filter(user=author).update(last_acted=latest)


class Migration(migrations.Migration):
    dependencies = [("games", "0015_table_chats_and_health")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
