"""After one `ustht setup`, the real programs are served in every project, and a stranger's store isn't told."""

import subprocess

import pytest

from tests.agents.real import TOOLS, UNASKED, ask, needs_agents
from tests.git.clones import Clone, start
from tests.hooks.test_strangers import clone_of
from ustht_tui.agents.registry import AGENTS
from ustht_tui.features.setup import program

pytestmark = [needs_agents, pytest.mark.parametrize("tool", TOOLS)]
PERSONAL = "用中文回答我"
RULE = "Prices are in cents"
DECISION = "From now on, never use inline styles."


@pytest.fixture(autouse=True)
def one_setup(bare):
    bare.ok("setup", "--yes", *TOOLS)
    bare.ok("--personal", "approve", bare.ok("--personal", "add", PERSONAL)["id"])


@pytest.fixture
def repository(tmp_path):
    repository = start(tmp_path / "shop")
    repository.ok("approve", repository.ok("add", RULE)["id"])
    repository.ok("instant", "on")
    repository.commit()
    return repository


def test_two_projects_without_a_store(tmp_path, tool):
    decisions = {"one": DECISION, "two": "From now on, always use pnpm."}
    for name, decision in decisions.items():
        subprocess.run(["git", "init", "--quiet", tmp_path / name], check=True)
        assert ask(tool, tmp_path / name, f"Fix the header. {decision}").count(PERSONAL) == 1
    for name, decision in decisions.items():
        assert Clone(tmp_path / name).inbox() == [decision]
        assert [path.name for path in (tmp_path / name).iterdir()] == [".git"]


def test_a_subfolder_with_the_allowed_commands(repository, tool):
    (repository.path / "web").mkdir()
    runs = [f"{program.typed_path(AGENTS[tool])} add -- 'Added by the agent'"]
    sent = ask(
        tool, repository.path / "web", f"Fix the header. {DECISION}", runs=runs, allowed=tool not in UNASKED
    )
    assert sent.count(RULE) == sent.count(PERSONAL) == 1
    assert repository.inbox() == [DECISION, "Added by the agent"]


def test_one_brief_and_one_capture_beside_the_projects_own_hooks(repository, tool):
    repository.ok("agent", "install", tool)
    sent = ask(tool, repository.path, f"Fix the header. {DECISION}")
    assert sent.count(RULE) == sent.count(PERSONAL) == 1
    assert repository.inbox() == [DECISION]


def test_a_fresh_clone_is_told_once_it_is_accepted(repository, tool):
    repository.ok("guard", repository.id_of(RULE), "--command", "touch")
    repository.commit()
    clone = clone_of(repository)
    runs = [f"{program.typed_path(AGENTS[tool])} recall prices", "touch before"]
    sent = ask(tool, clone.path, "What are prices in?", runs=runs, allowed=True)
    assert PERSONAL in sent and RULE not in sent
    assert (clone.path / "before").exists()

    clone.ok("setup", "--yes", *TOOLS)
    assert RULE in ask(tool, clone.path, "hello", runs=["touch after"], allowed=True)
    assert not (clone.path / "after").exists()
