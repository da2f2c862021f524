import pytest

from tests.git.clones import start
from tests.reviewed.people import approve


@pytest.fixture
def ruled(project):
    """A project with hooks, and one rule that the person approved."""
    project.ok("agent", "install", "claude", "--instant")
    approve(project, "Prices are in cents")
    return project


@pytest.fixture
def repository(tmp_path):
    """The same in git, committed."""
    clone = start(tmp_path / "egret")
    clone.ok("agent", "install", "claude", "--instant")
    approve(clone, "Prices are in cents")
    clone.commit()
    return clone
