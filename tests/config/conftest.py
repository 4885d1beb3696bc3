import pytest

from tests.config.bucket import ISOLATED, running_bucket


@pytest.fixture
def bucket(monkeypatch):
    for name, value in ISOLATED.items():
        monkeypatch.setenv(name, value)
    with running_bucket() as server:
        yield server
