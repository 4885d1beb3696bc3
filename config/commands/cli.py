import argparse
import gc
import io
import os
import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack
from datetime import date
from functools import partial
from importlib.metadata import version
from pathlib import Path

import django
from django.conf import settings
from django.core.management import execute_from_command_line

from config import addresses, data_dir
from config.launch import CannotStart, launch

_ABOUT_A_COPY = (
    "A restored site counts as a copy: it sends no mail, pushes or chat messages, and polls no "
    "bot.\nIf it is now the real site, run `openphase mark_real` with the same settings, or press "
    "“This is the real site” at /admin/site/."
)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "openphase",
        description="Play-by-post role-playing that referees the game.",
        epilog="Any other word goes to Django's commands: try `openphase help`.",
    )
    parser.add_argument("--version", action="version", version=f"Openphase {version('openphase')}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary in (
        ("serve", "run a real site"),
        ("demo", "try ready-made campaigns on this machine"),
        ("backup", "copy the whole site into FILE, while people play"),
        ("restore", "check FILE, then make the site what it holds"),
        ("import", "make a campaign from chats, saved forum pages, a CSV or our own export"),
    ):
        command = commands.add_parser(name, help=summary, description=summary)
        command.add_argument("--data-dir", type=Path, help="the site's folder")
        if name in ("serve", "demo"):
            command.add_argument("--host", default="127.0.0.1", help="the address to listen on")
            command.add_argument("--port", type=int, default=8000)
        elif name == "import":
            _add_import_flags(command)
        else:
            command.add_argument("file", type=Path, metavar="FILE")
    add_to_demo = partial(
        commands.choices["demo"].add_argument, type=int, action="append", default=[], metavar="N"
    )
    add_to_demo("--long-scene", help="add a scene of N posts")
    add_to_demo(
        "--world",
        choices=range(1, 101),
        help="add a campaign of N × 30 members, 100 characters, 200 scenes and 10,000 rolls",
    )
    commands.choices["restore"].add_argument(
        "--replace", action="store_true", help="overwrite existing data"
    )
    return parser


def _add_import_flags(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("files", type=Path, nargs="+", metavar="FILE", help="or a zip, or a folder")
    add("--gm", required=True, metavar="NAME", help="the account that will run it")
    add("--into", type=int, metavar="N", help="add to the campaign at /c/N/")
    add("--preview", action="store_true", help="say what would happen, and add nothing")
    add("--title", default="", help="of the new campaign")
    add("--rules", help="its rule set; by default one with no checks")
    add("--language", choices=("en", "ru"), help="its language; by default the GM's")
    add("--chat", action="append", default=[], metavar="NAME", help="of a Telegram account")
    add("--dates", choices=("day-first", "month-first"), help="how to read 01/02/2024")
    add("--zone", help="of times that name none; by default the GM's")
    add("--saved", type=date.fromisoformat, metavar="YYYY-MM-DD", help="what “Today” means")


def main() -> None:
    if sys.argv[1:2] and sys.argv[1] not in (*_COMMANDS, "-h", "--help", "--version"):
        run_django()
        return
    arguments = _parser().parse_args()
    launch.data_dir = arguments.data_dir
    _run_or_explain(lambda: _COMMANDS[arguments.command](arguments))


def run_django() -> None:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--data-dir", type=Path)
    ours, theirs = parser.parse_known_args()
    launch.data_dir = ours.data_dir
    if [word for word in theirs if word not in ("--noinput", "--no-input")] == ["migrate"]:
        _run_or_explain(_migrate)
    else:
        _run_or_explain(lambda: execute_from_command_line([sys.argv[0], *theirs]))


def _migrate() -> None:
    """Replaces Django's `migrate`, which can stop halfway and keeps no copy of the database."""
    django.setup()
    from config.commands import upgrade
    from config.server import assets

    assets.check_upload_storage()  # After migrating, it would be too late to keep the old release.
    with data_dir.lock_for_set_up(settings.DATA_DIR):
        upgrade.run()
    print("The database is up to date.")


def _run_or_explain(run: Callable[[], None]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    try:
        run()
    except CannotStart as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_status)


def _claim_port(host: str, port: int) -> None:
    """Checks that the port is free before the slow start-up work. Port 0 picks a free port."""
    try:
        family, *_, address = socket.getaddrinfo(
            host, None, socket.AF_INET6 if ":" in host else socket.AF_INET
        )[0]
        with socket.create_server((address[0], port), family=family) as probe:
            launch.host, launch.port = probe.getsockname()[:2]
    except (OSError, OverflowError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        reason = os.strerror(number) if number > 0 else error
        raise CannotStart(
            f"Cannot listen on {host}:{port} ({reason}): choose another --port or --host."
        ) from None


def _run_site(arguments: argparse.Namespace, prepare: Callable[[], list[str]]) -> None:
    _claim_port(arguments.host, arguments.port)
    launch.serving = True
    django.setup()
    from django.db import connections

    from config.commands import importer, moving_in, nightly, pruning, upgrade
    from config.server import assets, daphne_server
    from games.actions.copies import is_copy
    from games.notify import duties

    assets.check_upload_storage()
    with ExitStack() as while_serving:
        with data_dir.lock_for_set_up(settings.DATA_DIR):
            upgrade.run()
            advice = (
                "stop it first, or give both the same REDIS_URL, so that they share live updates"
            )
            alone = not settings.PROCESSES_SHARE_UPDATES
            while_serving.enter_context(
                data_dir.lock_for_use(settings.DATA_DIR, alone=alone, advice=advice)
            )
            assets.collect()
            notes = prepare()
        if is_copy():
            notes.append(_ABOUT_A_COPY)
        lines = [f"Openphase is running at {settings.SITE_URL}/ (Ctrl+C stops it).", *notes]
        connections.close_all()

        def ready() -> None:
            duties.start()
            pruning.start()
            importer.start()
            nightly.start()
            moving_in.start()
            gc.freeze()  # Objects made at start-up last for good, so the collector can skip them.
            # Collect garbage less often: by default it rescans all open sockets every few seconds.
            gc.set_threshold(10_000)
            print("\n".join(lines), flush=True)

        if not daphne_server.run(launch.host, launch.port, ready):
            raise CannotStart(f"Cannot listen on port {launch.port}: choose another --port.")


def _serve(arguments: argparse.Namespace) -> None:
    def prepare() -> list[str]:
        from games.moderation.views.first_page import owner_link

        link = owner_link()
        return [f"Create the owner's account (this link works once): {link}"] if link else []

    _run_site(arguments, prepare)


def _demo(arguments: argparse.Namespace) -> None:
    if not addresses.is_loopback(arguments.host):
        raise CannotStart(
            "The demo lets anyone sign in, so it stays on this machine: use `openphase serve` "
            "for a network."
        )
    launch.demo, launch.data_dir = True, arguments.data_dir or Path("openphase-demo")
    gc.set_threshold(10_000)  # Starting makes little garbage, so looking for it is time lost.

    def prepare() -> list[str]:
        from games.demo import fill

        if fill.would_mix_with_real_data():
            raise CannotStart("That is a real site's data: give the demo an empty --data-dir.")
        fill.fill(arguments.long_scene, arguments.world, partial(print, flush=True))
        return ["Open it and press a “Play as” button."]

    _run_site(arguments, prepare)


def _backup(arguments: argparse.Namespace) -> None:
    django.setup()
    from config.commands.backup import back_up

    back_up(arguments.file)
    print(f"Wrote {arguments.file.absolute()}. It holds every secret of the site: keep it safe.")


def _restore(arguments: argparse.Namespace) -> None:
    django.setup()
    from config.commands.restore import restore

    restore(arguments.file, arguments.replace)
    print(f"Restored {arguments.file} into {settings.DATA_DIR}.\n{_ABOUT_A_COPY}")


def _import(arguments: argparse.Namespace) -> None:
    launch.importing = True
    django.setup()
    from config.commands import import_command

    import_command.run(arguments)


_COMMANDS = {
    "serve": _serve,
    "demo": _demo,
    "backup": _backup,
    "restore": _restore,
    "import": _import,
}
