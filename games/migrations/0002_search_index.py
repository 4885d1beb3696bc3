"""The index over SearchText.terms, which the ORM cannot express.

SQLite drops a table's triggers when a migration rebuilds it, so a later change to SearchText
must create them again.
"""

from django.db import migrations

CREATE = {
    "sqlite": [
        """CREATE VIRTUAL TABLE games_search USING fts5(
            terms, content='games_searchtext', content_rowid='id', tokenize='ascii',
            detail=none, columnsize=0)""",
        """CREATE TRIGGER games_search_add AFTER INSERT ON games_searchtext BEGIN
            INSERT INTO games_search(rowid, terms) VALUES (new.id, new.terms); END""",
        """CREATE TRIGGER games_search_drop AFTER DELETE ON games_searchtext BEGIN
            INSERT INTO games_search(games_search, rowid, terms)
            VALUES ('delete', old.id, old.terms); END""",
    ],
    "postgresql": [
        "CREATE INDEX games_search ON games_searchtext USING gin (string_to_array(terms, ' '))"
    ],
}
DROP = {
    "sqlite": [
        "DROP TRIGGER games_search_add",
        "DROP TRIGGER games_search_drop",
        "DROP TABLE games_search",
    ],
    "postgresql": ["DROP INDEX games_search"],
}


def running(statements):
    def run(apps, editor):
        for statement in statements[editor.connection.vendor]:
            editor.execute(statement)

    return run


class Migration(migrations.Migration):
    dependencies = [("games", "0001_initial")]
    operations = [migrations.RunPython(running(CREATE), running(DROP))]
