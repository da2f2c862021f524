import pytest

from tests.git.clones import start
from tests.reviewed.people import approve
from ustht_tui.session.store_changes import settle
from ustht_tui.store.races import unsettled


@pytest.fixture
def ruled(project):
    """A project with hooks, and one rule that the person approved a while ago."""
    project.ok("agent", "install", "claude", "--instant")
    approve(project, "Prices are in cents")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(unsettled, "_SETTLE_NS", 0)
        settle(project.session())  # or a later edit may pass for a race with the approval, and be repaired
    return project


@pytest.fixture
def repository(tmp_path):
    """The same in git, committed."""
    clone = start(tmp_path / "egret")
    clone.ok("agent", "install", "claude", "--instant")
    approve(clone, "Prices are in cents")
    clone.commit()
    return clone
