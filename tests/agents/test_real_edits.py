"""Guards on the real programs' partial edits and failed commands, and tried on the logs that those leave."""

import subprocess

import pytest

from tests.agents.real import converse, needs_agents

pytestmark = needs_agents
RULE = "Keep it tidy"
NO_LOG = ["--text", "console.log", "--in", "src/"]
OLD = "console.log(1)"


@pytest.fixture
def shop(project, tool):
    subprocess.run(["git", "init", "--quiet"], cwd=project.path, check=True)
    project.ok("agent", "install", tool)
    project.file("rules", RULE)
    for name in ("dist/a.js", "src/a.js", "src/b.js"):
        (project.path / name).parent.mkdir(exist_ok=True)
        (project.path / name).write_text(f"{OLD}\n")
    return project


def edits(name, new):
    return [["read", name], ["edit", name, OLD, new]]


STEPS = [
    *edits("dist/a.js", "run()"),
    *edits("src/a.js", f"{OLD}\n{OLD}"),
    *edits("src/b.js", "console.log(2)"),
]


@pytest.mark.parametrize("tool", ["claude", "codex", "gemini"])
def test_a_partial_edit_is_stopped_only_if_it_breaks_the_rule(shop, tool):
    shop.ok("guard", shop.id_of(RULE), "--path", "dist/")
    shop.ok("guard", shop.id_of(RULE), *NO_LOG)
    requests = converse(tool, shop.path, "hello", runs=STEPS, allowed=True).requests
    texts = [(shop.path / name).read_text().strip() for name in ("dist/a.js", "src/a.js", "src/b.js")]
    assert texts == [OLD, OLD, "console.log(2)"]
    assert requests[-1].count(f"the user set:\n- {RULE}") == 2


@pytest.mark.parametrize("tool", ["claude", "codex", "gemini"])
def test_a_guard_is_tried_on_a_real_log(shop, tool):
    steps = [*STEPS, ["write", "dist/new.js"], "cd src && mkdir made", "echo mkdir"]
    converse(tool, shop.path, "hello", runs=steps, allowed=True)

    def stopped(*flags):
        past = shop.ok("guard", shop.id_of(RULE), *flags, "--dry")["past"]
        return sorted(hit["what"] for hit in past["stopped"])

    assert stopped("--command", "mkdir") == ["mkdir made"]
    assert stopped("--path", "dist/") == ["dist/a.js", "dist/new.js"]
    assert stopped(*NO_LOG) == ["src/a.js"]


@pytest.mark.parametrize("tool", ["claude", "gemini"])
def test_a_step_that_failed_does_not_count(shop, tool):
    shop.ok("guard", shop.id_of(RULE), "--needs", "ls", "--before", "mkdir")
    steps = ["ls missing", "mkdir too-early", "ls src", "mkdir in-time"]
    converse(tool, shop.path, "hello", runs=steps, allowed=True)
    assert [(shop.path / name).exists() for name in ("too-early", "in-time")] == [False, True]
