import pytest

from tests.changes.watched import Watched


@pytest.fixture
def watched(bare):
    """A project with no store, and one file of each kind, already looked at."""
    return Watched(bare.path).furnish()
