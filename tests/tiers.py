"""Which tests a run takes. The markers are described in pyproject.toml."""

import pytest

SERVER_FIXTURES = {"originals", "chromium"}
DATABASE_FIXTURES = {"django_db_setup", "db"}


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run the slow tests too")


def names_no_files(config):
    return config.args_source is config.ArgsSource.TESTPATHS


@pytest.hookimpl(tryfirst=True)
def pytest_xdist_auto_num_workers(config):
    """The whole suite uses every core. Named files run in this process, which starts sooner."""
    return None if names_no_files(config) else 0


def pytest_itemcollected(item):
    needs = set(item.fixturenames)
    if needs & SERVER_FIXTURES and not item.get_closest_marker("smoke"):
        item.add_marker("slow")
    if needs & (SERVER_FIXTURES | DATABASE_FIXTURES) or item.get_closest_marker("django_db"):
        item.add_marker("database")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    if names_no_files(config) and not (config.option.all or config.option.markexpr):
        config.option.markexpr = "not slow"
