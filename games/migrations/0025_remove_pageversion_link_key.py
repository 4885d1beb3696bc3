from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("games", "0024_fill_former_names_and_fudge")]
    operations = [migrations.RemoveField(model_name="pageversion", name="link_key")]
