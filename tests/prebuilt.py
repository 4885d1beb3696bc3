"""Test data that is built once through the real actions, and then put back row by row."""

from copy import deepcopy

from django.db import connection, transaction


def stored_rows():
    """Every table's rows, as the database gives them."""
    rows = {}
    with connection.cursor() as cursor:
        for table in connection.introspection.django_table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)} ORDER BY 1")
            rows[table] = cursor.fetchall()
    return rows


class Prebuilt:
    """What `build` returns, and the rows that it adds to tables that were empty."""

    def __init__(self, build):
        with transaction.atomic():
            before = stored_rows()
            self._built = build()
            self._rows = {
                table: rows for table, rows in stored_rows().items() if rows != before[table]
            }
            transaction.set_rollback(True)

    def restore(self):
        """For a test's own transaction, in which foreign keys are checked only at the end."""
        with connection.cursor() as cursor:
            for table, rows in self._rows.items():
                name, places = connection.ops.quote_name(table), ", ".join(["%s"] * len(rows[0]))
                cursor.executemany(f"INSERT INTO {name} VALUES ({places})", rows)
        return deepcopy(self._built)
