"""Export and import of a GM's rules as a file. docs/homebrew.md describes the format."""

from typing import Any

from games.rules.homebrew.definition import Definition
from games.rules.homebrew.loading import Reader, check_data, sheet_data
from games.rules.refusal import Refusal
from games.rules.translatable import _

FORMAT, VERSION = "openphase-homebrew", 1


def written(definition: Definition) -> dict[str, Any]:
    checks = [check_data(definition, check) for check in definition.checks]
    return {"format": FORMAT, "version": VERSION, **sheet_data(definition), "checks": checks}


def read(definition: Definition, data: object) -> Definition:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise Refusal("bad_file", _("This is not a file of rules that were saved from Openphase."))
    if data.get("version") not in (VERSION, str(VERSION)):
        message = _("This site reads rules of version %(ours)s, and the file has %(version)s.")
        raise Refusal("bad_file", message, version=str(data.get("version", "—"))[:20], ours=VERSION)
    reader = Reader(definition)
    reader.whole(data)
    for path, fault in reader.faults.items():
        steps = (str(int(step) + 1) if step.isdigit() else step for step in path.split("-"))
        message = _("In the file, at %(place)s: %(fault)s")
        raise Refusal("bad_file", message, place=" › ".join(steps), fault=fault)
    return reader.definition
