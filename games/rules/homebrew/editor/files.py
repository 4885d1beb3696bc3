"""Export and import of a GM's rules as a file. docs/homebrew.md describes the format."""

from typing import Any

from games.rules.homebrew.checks import Outcome
from games.rules.homebrew.definition import Definition, in_use
from games.rules.homebrew.editor import layout, vetting
from games.rules.homebrew.editor.check_loading import add_check, remove_checks
from games.rules.homebrew.editor.data import Writer
from games.rules.homebrew.editor.loading import Data, Reader
from games.rules.homebrew.sheets import sheet_of
from games.rules.refusal import Refusal
from games.rules.translatable import _

FORMAT, VERSION = "openphase-homebrew", 2


def written(definition: Definition) -> dict[str, Any]:
    writer = Writer(definition, for_form=False)
    further = {
        "groups": [writer.group(group) for group in in_use(definition.groups)],
        "shared": writer.shared() if sheet_of(definition).shared else None,
        "roles": [writer.role(role) for role in in_use(definition.roles)],
    }
    return {
        "format": FORMAT,
        "version": VERSION,
        **writer.sheet(),
        **{key: value for key, value in further.items() if value},
        "checks": [writer.check(check) for check in definition.checks],
    }


def _with_effects(reader: Reader, check: Data, path: str) -> Data:
    """In version 1 an outcome had one track and its change, and no list of effects."""
    outcomes = reader.rows(check, "outcomes", layout.MOST_OUTCOMES, path)
    return {**check, "outcomes": [Outcome.upgraded(dict(row)) for _at, row in outcomes]}


def replaced(definition: Definition, data: Data) -> Reader:
    """Replace all of the GM's rules. What has the same name as an old entry keeps its id."""
    reader = Reader(definition)
    remove_checks(reader, list(definition.checks))
    for key in ("stats", "tracks", "groups", "roles", "talents"):
        reader.remove(key, lambda _entry: True)
    reader.sheet(data)
    for path, row in reader.rows(data, "groups", layout.MOST_GROUPS):
        reader.group(row, path=path)
    reader.set(shared="")
    for _path, row in reader.rows(
        {"shared": [data["shared"]] if data.get("shared") else []}, "shared", 1
    ):
        reader.shared(row, "shared-")
    reader.settle()
    if not _is_sound(reader):
        return reader
    for path, row in reader.rows(data, "roles", layout.MOST_ROLES):
        reader.role(row, path=path)
    reader.settle()
    for path, row in reader.rows(data, "checks", layout.MOST_CHECKS) if _is_sound(reader) else ():
        add_check(reader, _with_effects(reader, row, path), path=path)
    return reader


def _is_sound(reader: Reader) -> bool:
    if not reader.faults and (fault := vetting.sheet_fault(reader.definition)):
        reader.faults[""] = fault
    return not reader.faults


def read(definition: Definition, data: object) -> Definition:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise Refusal("bad_file", _("This is not a file of rules that were saved from Openphase."))
    if str(data.get("version")) not in map(str, range(1, VERSION + 1)):
        message = _("This site reads rules up to version %(ours)s, and the file has %(version)s.")
        raise Refusal("bad_file", message, version=str(data.get("version", "—"))[:20], ours=VERSION)
    reader = replaced(definition, data)
    for path, fault in reader.faults.items():
        steps = (str(int(step) + 1) if step.isdigit() else step for step in path.split("-"))
        message = _("In the file, at %(place)s: %(fault)s") if path else "%(fault)s"
        raise Refusal("bad_file", message, place=" › ".join(steps), fault=fault)
    return reader.definition
