"""Sites after their first start, each made once in a run, for servers to start from copies of."""

from config import data_dir, locks
from tests.server import Server, new_postgres

# What filling the demo rolls, for each language. With these, Wind's first step is won.
DEMO_DICE = ([3, 7, 9], [9, 9, 8], [2, 8, 9], [1, 7, 9], [3, 8, 8], [4, 5], [2, 5]) * 2


class Originals:
    def __init__(self, root):
        self.root = root

    def folder(self, command="demo", postgres=False):
        """What `openphase COMMAND` leaves in an empty folder."""
        folder = self.root / f"original-{command}-{'postgres' if postgres else 'sqlite'}"
        note = folder.with_suffix(".database")
        with locks.take(folder.with_suffix(".lock"), alone=True, wait=True):
            if not note.exists():
                env = {"DATABASE_URL": new_postgres()} if postgres else {}
                server = Server(folder, command, **env)
                server.script(*DEMO_DICE)
                try:
                    server.start()
                finally:
                    server.kill()
                (folder / data_dir.KEY_FILE).unlink()  # Copies with one key would share a Redis.
                note.write_text(env.get("DATABASE_URL", ""))
        return folder

    def database(self, command="demo"):
        """The address of a new copy of that site's PostgreSQL database."""
        address = self.folder(command, postgres=True).with_suffix(".database").read_text()
        return new_postgres(template=address.rpartition("/")[2])
