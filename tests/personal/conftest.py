import pytest

from tests.git.clones import start
from tests.project import Project


class Personal(Project):
    """The personal store, as `ustht --personal` sees it from some folder."""

    def __init__(self, folder, home):
        super().__init__(folder)
        self.store = home / ".local/share/ustht/personal"

    def run(self, *words):
        return super().run("--personal", *words)

    def session(self, **options):
        session = super().session(**options)
        return session.on(session.personal)

    def count_as_reviewed(self):
        self.ok("changes", "keep", "--all")


def rule(store, text, dimension="rules"):
    """Add a thought and approve it. Returns its id."""
    id = store.ok("add", text, "--dim", dimension)["id"]
    store.ok("approve", id)
    return id


@pytest.fixture
def personal(home):
    return Personal(home, home)


@pytest.fixture
def other(tmp_path):
    """A second project with a store."""
    (tmp_path / "egret").mkdir()
    other = Project(tmp_path / "egret")
    other.ok("init")
    return other


@pytest.fixture
def repo(tmp_path):
    """A repository that shares everything in its store."""
    return start(tmp_path / "crane", "all")


@pytest.fixture
def as_agent(monkeypatch):
    """Call it to have the later commands given by an agent, and with False by the person again."""

    def switch(on=True):
        if on:
            monkeypatch.setenv("CLAUDECODE", "1")
        else:
            monkeypatch.delenv("CLAUDECODE")

    return switch
