"""With their default permissions, the real programs run what we teach, and skip hooks when `obstacles` says so."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.agents.real import PROGRAMS, TOOLS, UNASKED, ask, needs_agents
from tests.git.clones import Clone, start
from tests.hooks.test_obstacles import put
from tests.project import USTHT, Project
from ustht_tui.agents.codex.setup import fingerprint, state_key
from ustht_tui.agents.registry import AGENTS
from ustht_tui.features.setup import program
from ustht_tui.features.setup.installed import installed_hooks
from ustht_tui.features.setup.obstacles import obstacles

pytestmark = needs_agents
RULE = "Prices are in cents"


@pytest.fixture
def repository(tmp_path):
    clone = start(tmp_path / "heron", "none")
    clone.ok("approve", clone.ok("add", RULE)["id"])
    clone.commit()
    (clone.path / "web").mkdir()
    return clone


def is_told(tool, folder):
    """Whether the rule arrives. `obstacles` must have foretold it."""
    blocked = any(found.blocks_all for found in obstacles(Project(folder).session(), AGENTS[tool]))
    arrived = RULE in ask(tool, folder, "hello")
    assert arrived != blocked
    return arrived


@pytest.mark.parametrize("tool", UNASKED)
def test_the_three_commands_run_unasked_as_they_are_taught(repository, tmp_path, tool):
    other = start(tmp_path / "other")
    repository.ok("agent", "install", tool)
    folder = repository.path / "web" if tool == "codex" else repository.path
    ustht = program.typed_path(AGENTS[tool])
    runs = [
        f"""{ustht} add -- 'Don'"'"'t use `tabs`; ever'""",
        f"{ustht} recall 'prices'",
        f"{ustht} propose move {repository.id_of(RULE)} plans --reason 'a zebra reason'",
        f"{ustht} add -C {other.path} -- 'Elsewhere'",
        f"{ustht} -C {other.path} add -- 'Elsewhere'",
        f"{ustht} recall --reveal 'prices'",
    ]
    if tool != "opencode":  # it would run it; test_real_review.py shows that the result waits
        runs.append(f"{ustht} sortin")
    sent = ask(tool, folder, "hello", runs=runs)
    assert f"`{ustht} recall " in sent
    assert repository.inbox() == ["Don't use `tabs`; ever"]
    assert re.search(rf"{repository.id_of(RULE)}[^\n]+{RULE}", sent)
    assert "a zebra reason" in repository.run("resort").out
    assert other.inbox() == ["Elsewhere"] * (tool == "opencode")  # which asks about nothing
    assert "but not with --reveal" in sent


def test_gemini_keeps_the_persons_policies_and_their_other_commands(repository, home):
    rule = '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "touch"\ndecision = "allow"\npriority = 9\n'
    put(home / ".gemini/policies/mine.toml", rule)
    repository.ok("agent", "install", "gemini")
    ask("gemini", repository.path, "hello", runs=["touch made"])
    assert (repository.path / "made").exists()


def test_codex_lets_no_namesake_out_of_its_sandbox(repository):
    repository.ok("agent", "install", "codex")
    namesake = repository.path / "web/ustht"
    put(namesake, "#!/bin/sh\ntouch inside ../outside\n")
    namesake.chmod(0o755)
    ask("codex", namesake.parent, "hello", runs=[f"{namesake} add x", "./ustht add x"])
    assert (repository.path / "web/inside").exists()
    assert not (repository.path / "outside").exists()


def test_codex_is_told_and_adds_in_a_worktree_where_it_was_installed(repository):
    repository.git("worktree", "add", "../beside")
    worktree = Clone(repository.path.with_name("beside"))
    worktree.ok("agent", "install", "codex")
    assert RULE in ask("codex", worktree.path, "hello", runs=[f"{USTHT} add -- 'From a worktree'"])
    assert repository.inbox() == ["From a worktree"]


def test_a_new_worktree_has_the_committed_rule_for_the_name(repository, home):
    repository.ok("agent", "install", "codex")
    repository.commit()
    repository.git("worktree", "add", "../beside")
    put(home / ".profile", f"PATH={Path(USTHT).parent}:$PATH\n")
    assert RULE in ask("codex", repository.path.with_name("beside"), "hello", runs=["ustht add -- 'By name'"])
    assert repository.inbox() == ["By name"]


@pytest.mark.parametrize("tool", TOOLS)
def test_a_shell_that_prints_at_its_start_loses_nothing(repository, home, tool):
    for name in (".bashrc", ".bash_profile"):
        put(home / name, "echo '[hello]'\n")
    repository.ok("agent", "install", tool)
    assert is_told(tool, repository.path)


@pytest.mark.parametrize(
    ("tool", "name", "content"),
    [
        ("claude", "~/.claude/settings.json", {"disableAllHooks": True}),
        ("codex", ".codex/config.toml", "features.hooks = false"),
        ("gemini", "~/.gemini/settings.json", {"hooksConfig": {"enabled": False}}),
        ("copilot", ".github/copilot/settings.json", {"disableAllHooks": True}),
    ],
)
def test_hooks_that_are_switched_off(repository, tool, name, content):
    repository.ok("agent", "install", tool)
    put(repository.path / Path(name).expanduser(), content)
    assert not is_told(tool, repository.path)


def test_copilot_ignores_that_switch_in_the_persons_own_settings(repository, home):
    repository.ok("agent", "install", "copilot")
    put(home / ".copilot/settings.json", {"disableAllHooks": True})
    assert is_told("copilot", repository.path)


def test_codexs_root_markers_cut_a_subfolder_off(repository, home):
    repository.ok("agent", "install", "codex")
    put(repository.path / "web/package.json", {})
    put(home / ".codex/config.toml", 'project_root_markers = ["package.json"]')
    assert not is_told("codex", repository.path / "web")


def test_codex_and_ustht_agree_on_what_an_approval_is_for(repository, home):
    repository.ok("agent", "install", "codex")
    put(home / ".codex/config.toml", f'[projects."{repository.path}"]\ntrust_level = "trusted"\n')
    requests = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(repository.path)]}},
    ]
    words = ["unshare", "--map-root-user", "--net", Path(PROGRAMS, "codex"), "app-server"]
    environment = {"HOME": str(home), "PATH": os.environ["PATH"]}
    with subprocess.Popen(words, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdin.write("".join(f"{json.dumps(request)}\n" for request in requests).encode())
        server.stdin.flush()
        reply = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)
    theirs = {hook["key"]: hook["currentHash"] for hook in reply["result"]["data"][0]["hooks"]}
    ours = {state_key(hook): fingerprint(hook) for hook in installed_hooks(repository.path, AGENTS["codex"])}
    assert ours == theirs
