"""The `openphase` command with dice that a test can script, one roll to a line of a file."""

import os
from pathlib import Path

from config.commands import nightly
from config.commands.cli import main
from games.actions import dice

SCRIPT, fair_roll = Path(os.environ["TEST_DICE_FILE"]), dice.roll


def scripted_roll(count, sides):
    if not (lines := SCRIPT.read_text().splitlines()):
        return fair_roll(count, sides)
    SCRIPT.write_text("".join(f"{line}\n" for line in lines[1:]))
    faces = [int(face) for face in lines[0].split()]
    assert len(faces) == count, f"{count} dice were asked for, but the script has {faces}"
    return faces


dice.roll = scripted_roll
nightly.LOOK_EVERY = int(os.environ.get("TEST_BACKUP_LOOK_SECONDS", nightly.LOOK_EVERY))
main()
