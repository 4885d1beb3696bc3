"""Which tests a run takes. The markers are described in pyproject.toml."""

import pytest


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run the slow tests too")


def names_no_files(config):
    return config.args_source is config.ArgsSource.TESTPATHS


@pytest.hookimpl(tryfirst=True)
def pytest_xdist_auto_num_workers(config):
    """The whole suite uses every core. Named files run in this process, which starts sooner."""
    return None if names_no_files(config) else 0


def pytest_itemcollected(item):
    needs, is_smoke = set(item.fixturenames), item.get_closest_marker("smoke")
    if needs & {"originals", "chromium"} and not is_smoke:
        item.add_marker("slow")
    # What a browser test adds to the others is its scripts, which no database changes.
    repeats = (is_smoke or "chromium" not in needs) and not item.get_closest_marker("once")
    if (needs & {"originals", "db"} or item.get_closest_marker("django_db")) and repeats:
        item.add_marker("database")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    if names_no_files(config) and not (config.option.all or config.option.markexpr):
        config.option.markexpr = "not slow"
