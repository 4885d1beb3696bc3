from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("games", "0021_earlier_claims")]

    operations = [migrations.RemoveField(model_name="invite", name="former_player")]
