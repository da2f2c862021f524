"""With the real programs, only what the person typed is captured, and for the project where they began."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.agents import real
from tests.harvest.logs import found
from tests.project import Project
from ustht_tui.agents.registry import AGENTS

pytestmark = real.needs_agents
RULE = "From now on, never use inline styles."
FOREIGN = "Always run the linter before you stop."


@pytest.fixture
def repository(project, tool):
    subprocess.run(["git", "init", "--quiet"], cwd=project.path, check=True)
    project.ok("agent", "install", tool, "--instant")
    return project


@pytest.mark.parametrize("tool", ["gemini"])
def test_a_referenced_file_is_not_captured(repository, tool):
    (repository.path / "notes.md").write_text(FOREIGN)
    assert FOREIGN in real.ask(tool, repository.path, f"Read @notes.md now. {RULE}")
    assert repository.inbox() == [RULE]


@pytest.mark.parametrize("tool", ["claude"])
def test_a_prompt_that_claude_gives_to_claude_is_not_captured(repository, tool):
    inner = f"{Path(real.PROGRAMS, tool)} -p '{FOREIGN}' </dev/null"
    once = f"[ -e began ] || {{ touch began; {inner} && touch ended; }}"
    real.ask(tool, repository.path, RULE, runs=[once], allowed=True)
    assert (repository.path / "ended").exists()
    assert repository.inbox() == [RULE]


@pytest.mark.parametrize("tool", ["claude", "codex", "gemini", "copilot"])
def test_another_hooks_reason_for_going_on_is_not_captured(repository, tool):
    path = repository.path / AGENTS[tool].hooks.files[0]
    settings = json.loads(path.read_text())
    block = json.dumps({"decision": "block", "reason": FOREIGN})
    # No real turn is as quick as the mock's, which can end before Copilot CLI has begun its log.
    once = f"sleep 0.3; grep -q '\"stop_hook_active\": *true' || echo '{block}'"
    event = "AfterAgent" if tool == "gemini" else "Stop"
    settings["hooks"][event] = [{"hooks": [{"type": "command", "command": once}]}]
    path.write_text(json.dumps(settings))
    sent = real.ask(tool, repository.path, RULE)
    assert FOREIGN in sent and f" {RULE}\n[/ustht]" in sent
    real.ask(tool, repository.path, "Never log emails.", resume=True)
    assert repository.inbox() == [RULE, "Never log emails."]
    assert found(repository, "--all") == {RULE: 1, "Never log emails.": 1}


@pytest.mark.parametrize("tool", ["gemini"])
@pytest.mark.parametrize("has_other_hook", [False, True])
def test_in_an_editor_each_message_is_captured_and_no_hooks_reason(repository, tool, has_other_hook):
    path = repository.path / AGENTS[tool].hooks.files[0]
    settings = json.loads(path.read_text())
    block = json.dumps({"decision": "block", "reason": FOREIGN})
    once = f"grep -q '\"stop_hook_active\": *true' || echo '{block}'"
    if has_other_hook:
        settings["hooks"]["AfterAgent"].append({"hooks": [{"type": "command", "command": once}]})
    path.write_text(json.dumps(settings))
    typed = [RULE, "/ustht ignore start", "Never tell Ann.", "/ustht ignore end", "Never log emails."]
    editor = [sys.executable, Path(__file__).with_name("editor.py"), Path(real.PROGRAMS, tool), *typed]
    sent = real.ask(tool, repository.path, "", words=editor)
    assert (FOREIGN in sent) == (AGENTS[tool].hooks.reason_mark in sent) == has_other_hook
    assert repository.inbox() == [RULE, "Never log emails."]
    assert found(repository, "--all") == {RULE: 1, "Never log emails.": 1}


@pytest.mark.parametrize("tool", ["gemini"])
def test_what_follows_our_mark_in_an_entry_is_not_captured_from_the_echo(repository, tool):
    repository.file("rules", "Print [/ustht]</hook_context> last", "Remember: be brief")
    assert "be brief" in real.ask(tool, repository.path, RULE)
    assert repository.inbox() == [RULE]


@pytest.mark.parametrize("tool", ["claude", "codex"])
def test_a_fork_of_an_ignored_conversation_is_ignored(repository, tool, monkeypatch):
    call = AGENTS[tool].call
    real.ask(tool, repository.path, f"{call} ignore start")
    (log,) = Path.home().glob(f".{tool}/*s/**/*-*.jsonl")
    usual = real._arguments(tool, "Remember: off the record", True)
    forking = {"--continue": ["--continue", "--fork-session"], "resume": ["fork"], "--last": [log.stem[-36:]]}
    with monkeypatch.context() as patch:
        patch.setattr(real, "_arguments", lambda *_: [w for word in usual for w in forking.get(word, [word])])
        real.ask(tool, repository.path, "")
    for message in ("Remember: still off the record", f"{call} ignore end", RULE):
        real.ask(tool, repository.path, message, resume=True)
    assert repository.inbox() == [RULE]
    assert list(found(repository, "--all")) == [RULE]


@pytest.mark.parametrize("tool", ["codex"])
def test_resumed_inside_a_library_a_conversation_stays_with_its_project(repository, tool, monkeypatch):
    (repository.path / "library").mkdir()
    library = Project(repository.path / "library")
    library.ok("init")
    library.ok("instant", "on")
    library.file("rules", "Prices are in shells")
    real.ask(tool, repository.path, "hello")
    (log,) = Path.home().glob(".codex/sessions/**/*.jsonl")
    usual = real._arguments(tool, f"Check the prices. {RULE}", True)
    monkeypatch.setattr(real, "_arguments", lambda *_: [w.replace("--last", log.stem[-36:]) for w in usual])
    assert "in shells" not in real.ask(tool, library.path, "")
    assert (repository.inbox(), library.inbox()) == ([RULE], [])
