import pytest

from tests.git.clones import start


@pytest.fixture
def repo(tmp_path):
    """With one thought in force and one pending, both shared and committed."""
    repo = start(tmp_path / "heron", "all")
    repo.do("add filed --dim rules; sortin; add pending --dim rules")
    repo.commit()
    return repo
