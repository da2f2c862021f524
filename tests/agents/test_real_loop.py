"""What a person approves reaches the real programs' model, and what they type to them is captured."""

import subprocess

import pytest

from tests.agents.real import TOOLS, ask, needs_agents
from tests.git.clones import Clone, start
from ustht_tui.agents.registry import AGENTS

pytestmark = [needs_agents, pytest.mark.parametrize("tool", TOOLS)]


@pytest.fixture
def repository(project, tool):
    subprocess.run(["git", "init", "--quiet"], cwd=project.path, check=True)
    project.ok("agent", "install", tool, "--instant")
    return project


def test_the_whole_loop(repository, tool):
    repository.file("rules", "按钮不要用蓝色", "Serve on port 3000")
    repository.capture("09:00", "Never shown while pending")
    first = ask(tool, repository.path, "Fix the header. From now on, never use inline styles.")
    assert "按钮不要用蓝色" in first and "Never shown" not in first
    assert repository.inbox()[1:] == ["From now on, never use inline styles."]

    repository.ok("approve", repository.id_of("From now on, never use inline styles."))
    repository.ok("deprecate", repository.id_of("Serve on port 3000"))
    second = ask(tool, repository.path, "ok, go on", resume=True)
    assert "- From now on, never use inline styles." in second and second.count("按钮不要用蓝色") == 1
    assert (
        "Serve on port 3000" not in second or "no longer hold, wherever you read them:\n- Serve on" in second
    )
    assert repository.inbox() == ["Never shown while pending"]
    assert not [item for item in repository.json("doctor")["items"] if item["code"].startswith("hooks.")]


def test_a_long_chinese_brief_arrives_uncut_and_recall_adds_to_it(repository, tool):
    repository.file("rules", *(f"第{number}条：接口返回的金额一律以分为单位" for number in range(1800)))
    repository.file("plans", "Invoice exports are rounded to whole cents")
    sent = ask(tool, repository.path, "Why are the invoice exports off?")
    assert f"{1801 - sent.count('条：接口')} entries" in sent and "rounded to whole cents" in sent


def test_an_ignored_message_is_not_captured(repository, tool):
    ask(tool, repository.path, f"Remember: off the record. {'$' if tool == 'codex' else '/'}ustht ignore")
    assert repository.items() == [] and repository.ok("agent", "status")["conversations"]


def test_a_teammate_without_ustht_can_still_prompt(project, tool, monkeypatch):
    monkeypatch.setattr("ustht_tui.features.setup.program._words", lambda: ["/nowhere/ustht"])
    project.ok("agent", "install", tool, "--shared")
    sent = ask(tool, project.path, "a zebra question")
    assert "a zebra question" in sent and "[/ustht]" not in sent


def test_without_hooks_a_kept_brief_and_the_server_arrive(project, tool):
    if not AGENTS[tool].mcp_file:
        pytest.skip("ustht adds no server to it")
    subprocess.run(["git", "init", "--quiet"], cwd=project.path, check=True)
    project.ok("agent", "install", tool, "--no-hooks", "--mcp")
    if tool == "codex":  # it waits for no other server, and here the first prompt comes at once
        with (project.path / ".codex/config.toml").open("a") as file:
            file.write("required = true\n")
    project.ok("brief", "--write", "GEMINI.md" if tool == "gemini" else "AGENTS.md", "--keep")
    project.ok("approve", project.ok("add", "Prices are in cents")["id"])
    sent = ask(tool, project.path, "hello")
    assert "- Prices are in cents" in sent
    if tool == "copilot":  # it passes on a server's tools, but not its instructions
        assert "decisions that are in force, rules first" in sent
    else:
        assert "Call `brief` before you start" in sent


def test_after_a_compaction_the_brief_is_back(repository, tool):
    if tool not in ("claude", "copilot"):
        pytest.skip("it takes `/compact` only in its terminal screen")
    repository.file("rules", "Prices are in cents")
    ask(tool, repository.path, "hello")
    ask(tool, repository.path, "/compact", resume=True)
    assert ask(tool, repository.path, "ok, go on", resume=True).count("- Prices are in cents") == 1


def test_status_knows_whether_the_main_checkouts_hooks_run_in_a_worktree(tmp_path, tool):
    main = start(tmp_path / "heron")
    main.ok("share", "none")
    main.commit()
    main.git("worktree", "add", "../beside")
    main.ok("agent", "install", tool)
    main.file("rules", "Prices are in cents")
    worktree = Clone(tmp_path / "beside")
    is_told = "Prices are in cents" in ask(tool, worktree.path, "hello")
    hooks = {item["tool"]: item["hooks"] for item in worktree.ok("agent", "status")["items"]}
    assert hooks[tool] == is_told
