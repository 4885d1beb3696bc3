"""Indexes for a large wiki. The ORM cannot express the one over WorldText.terms.

SQLite drops a table's triggers when a migration rebuilds it, so a later change to WorldText
must create them again.
"""

from django.db import migrations, models

# The campaign's tag keeps other campaigns' texts out of a search's matches.
_ADD = """INSERT INTO games_worldsearch(rowid, terms)
    VALUES (new.id, '§g' || new.campaign_id || ' ' || new.terms);"""
_REMOVE = """INSERT INTO games_worldsearch(games_worldsearch, rowid, terms)
    VALUES ('delete', old.id, '§g' || old.campaign_id || ' ' || old.terms);"""
CREATE = {
    "sqlite": [
        """CREATE VIRTUAL TABLE games_worldsearch USING fts5(
            terms, content='', tokenize='ascii', detail=none)""",
        """INSERT INTO games_worldsearch(rowid, terms)
            SELECT id, '§g' || campaign_id || ' ' || terms FROM games_worldtext""",
        f"CREATE TRIGGER games_worldsearch_add AFTER INSERT ON games_worldtext BEGIN {_ADD} END",
        f"""CREATE TRIGGER games_worldsearch_drop AFTER DELETE ON games_worldtext
            BEGIN {_REMOVE} END""",
        f"""CREATE TRIGGER games_worldsearch_edit AFTER UPDATE OF terms, campaign_id
            ON games_worldtext BEGIN {_REMOVE} {_ADD} END""",
    ],
    "postgresql": [
        # The planner takes a bare string_to_array to be cheap, and would split every long text.
        """CREATE FUNCTION games_stems(terms text) RETURNS text[] IMMUTABLE PARALLEL SAFE COST 1000
            LANGUAGE plpgsql AS $$ BEGIN RETURN string_to_array(terms, ' '); END $$""",
        """CREATE INDEX games_worldsearch ON games_worldtext USING gin (games_stems(terms))
            WITH (fastupdate = off)""",
    ],
}
DROP = {
    "sqlite": [
        "DROP TRIGGER games_worldsearch_add",
        "DROP TRIGGER games_worldsearch_drop",
        "DROP TRIGGER games_worldsearch_edit",
        "DROP TABLE games_worldsearch",
    ],
    "postgresql": ["DROP INDEX games_worldsearch", "DROP FUNCTION games_stems"],
}


def running(statements):
    def run(apps, editor):
        for statement in statements[editor.connection.vendor]:
            editor.execute(statement)

    return run


class Migration(migrations.Migration):
    dependencies = [("games", "0033_clues_in_use")]
    operations = [
        migrations.RemoveIndex("worldtext", "games_world_campaig_531c86_idx"),
        migrations.AddIndex(
            "worldtext",
            models.Index(
                fields=[
                    *("campaign", "link_key", "is_secret_part", "page", "character", "place"),
                    *("map", "pin", "handout", "clue", "prep", "note", "world"),
                ],
                name="games_text_owners",
            ),
        ),
        migrations.AddIndex(
            "page",
            models.Index(
                fields=["campaign", "position", "parent", "audience"], name="games_page_tree"
            ),
        ),
        migrations.RunPython(running(CREATE), running(DROP)),
    ]
