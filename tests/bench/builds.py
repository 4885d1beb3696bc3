"""The code under measurement: this folder's, or an earlier commit's to be run beside it."""

import importlib
import io
import subprocess
import sys
import tarfile
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields
from types import SimpleNamespace

from tests.server import ROOT

PARTS = ("audience", "sites", "sizes", "table")


@dataclass
class Build:
    """A running site, and the parts of its own benchmark that know how its pages talk to it."""

    name: str
    site: SimpleNamespace
    audience: object
    Table: type
    Server: type


def _ours():
    return {name: module for name, module in sys.modules.items() if name.split(".")[0] == "tests"}


def _parts():
    return [importlib.import_module(f"tests.bench.{part}") for part in PARTS]


def _parts_at(commit, folder):
    packed = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=True)
    with tarfile.open(fileobj=io.BytesIO(packed.stdout)) as archive:
        archive.extractall(folder, filter="data")
    ours = _ours()
    for name in ours:
        del sys.modules[name]
    sys.path.insert(0, str(folder))
    try:
        return _parts()
    finally:
        sys.path.remove(str(folder))
        for name in _ours():
            del sys.modules[name]
        sys.modules.update(ours)


@contextmanager
def build(folder, wanted_sizes, commit=None, **set_up):
    folder.mkdir()
    audience, sites, sizes, table = _parts_at(commit, folder / "code") if commit else _parts()
    known = {field.name: asdict(wanted_sizes)[field.name] for field in fields(sizes.Sizes)}
    with sites.openphase(folder / "site", sizes.Sizes(**known), **set_up) as site:
        yield Build(commit or "Now", site, audience, table.Table, sites.Server)
