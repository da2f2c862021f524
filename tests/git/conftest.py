import pytest

from tests.git.clones import start
from ustht_tui.store.races import unsettled


@pytest.fixture(autouse=True)
def slow_settling(monkeypatch):
    """However busy the machine is, git comes before a change has settled."""
    monkeypatch.setattr(unsettled, "_SETTLE_NS", 3600 * 10**9)


@pytest.fixture
def repo(tmp_path):
    """With one thought in force and one pending, both shared and committed."""
    repo = start(tmp_path / "heron", "all")
    repo.do("add filed --dim rules; sortin; add pending --dim rules")
    repo.commit()
    return repo
