"""A store in the home folder stays out of the projects below it."""

import pytest

from tests.git.clones import Clone
from tests.hooks.replay import SHAPES, Agent
from tests.project import Project
from ustht_tui.agents.registry import AGENTS

RULE = "From now on, never push to main."


@pytest.fixture
def at_home(home):
    store = Project(home)
    store.ok("init")
    store.ok("instant", "on")
    return store


@pytest.fixture
def below(at_home):
    repository = Clone(at_home.path / "work/heron")
    (repository.path / "src").mkdir(parents=True)
    repository.git("init", "-q")
    return repository


def agents_folders(folder):
    return sorted(path.name for path in folder.iterdir() if path.name[1:] in (*AGENTS, "agents"))


@pytest.mark.parametrize("tool", SHAPES)
@pytest.mark.parametrize("inside", [".", "src"])
def test_installing_in_a_repository_installs_for_it(at_home, below, tool, inside):
    Project(below.path / inside).ok("agent", "install", tool, "--instant", "--mcp")
    assert (below.path / AGENTS[tool].hooks.files[0]).exists()
    assert agents_folders(at_home.path) == []
    Agent(below, tool).hears(RULE)
    assert (below.inbox(), at_home.inbox()) == ([RULE], [])


def test_a_repository_without_a_store_captures_nothing(at_home, below):
    below.ok("agent", "install", "codex")
    Agent(below, "codex").hears(RULE)
    assert below.json("add", "words")["error"]["code"] == "session.no_store"
    assert (at_home.inbox(), agents_folders(at_home.path)) == ([], [])


def test_a_plain_folder_uses_the_home_store_but_gets_its_own_hooks(at_home):
    notes = Project(at_home.path / "notes")
    notes.path.mkdir()
    notes.ok("add", "words")
    notes.ok("agent", "install", "codex")
    assert (at_home.inbox(), agents_folders(at_home.path)) == (["words"], [])
    assert [item["tool"] for item in notes.ok("agent", "status")["items"] if item["hooks"]] == ["codex"]
    notes.ok("agent", "uninstall", "codex")
    assert not (notes.path / ".codex/hooks.json").exists()
