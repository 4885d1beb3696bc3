import os
import shutil
import subprocess
import sys
from pathlib import Path

import polib
import pytest
from django.utils import translation

ROOT = Path(__file__).parent.parent
PO = Path("games/locale/ru/LC_MESSAGES/django.po")


def test_every_string_has_russian_that_is_compiled():
    catalog = polib.pofile(str(ROOT / PO))
    assert [entry.msgid for entry in catalog if not entry.translated()] == []

    def strings(entries):
        return {(e.msgctxt, e.msgid, e.msgstr, *e.msgstr_plural.values()) for e in entries}

    assert strings(polib.mofile(str((ROOT / PO).with_suffix(".mo")))) == strings(catalog)


@pytest.mark.skipif(not shutil.which("xgettext"), reason="GNU gettext is not installed")
def test_the_catalog_has_exactly_the_strings_of_the_source(tmp_path):
    for name in ("config", "games", "templates"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    command = [sys.executable, "-m", "config", "makemessages", "-l", "ru", "--no-obsolete"]
    subprocess.run(
        command,
        cwd=tmp_path,
        check=True,
        env={**os.environ, "DJANGO_SETTINGS_MODULE": "config.settings"},
    )
    now, stored = (
        {(e.msgctxt, e.msgid) for e in polib.pofile(str(root / PO))} for root in (tmp_path, ROOT)
    )
    assert now == stored


def test_russian_plurals():
    with translation.override("ru"):
        worded = [
            translation.ngettext("%(count)s success", "%(count)s successes", n) % {"count": n}
            for n in (1, 2, 5, 21)
        ]
    assert worded == ["1 успех", "2 успеха", "5 успехов", "21 успех"]
