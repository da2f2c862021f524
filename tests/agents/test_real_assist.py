"""`assist` against the real programs: what reaches the model, what runs meanwhile, and what is left behind."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.agents.real import PROGRAMS, needs_agents
from tests.project import USTHT
from ustht_tui.features.assist.asking import JUDGES

pytestmark = [needs_agents, pytest.mark.parametrize("tool", JUDGES)]

ANSWER = {"answers": [{"id": "t1", "verdict": "keep", "reason": "一条规则。", "dimension": "rules"}]}
# Codex takes its mock from a profile, which `assist` doesn't name.
WITH_PROFILE = 'cd ~/.codex 2>/dev/null && cat mock.config.toml own.toml > config.toml; cd "$0" && exec "$@"'


def assist(project, tool, *, signed_in=True, runs=()):
    """What `assist inbox` printed, and the requests that the model got."""
    record = project.path.parent / "requests"
    words = [USTHT, "--json", "assist", "inbox", "--with", tool, "--yes"]
    if not signed_in:
        words[:0] = ["env", "-u", "ANTHROPIC_API_KEY", "-u", "MOCK_KEY", "-u", "GEMINI_API_KEY"]
    mock = [sys.executable, "-P", Path(__file__).with_name("mock_model.py"), tool, record]
    ran = subprocess.run(
        ["unshare", "--map-root-user", "--net", *mock, "sh", "-c", WITH_PROFILE, project.path, *words],
        env={
            "HOME": os.environ["HOME"],
            "PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}",
            "LANG": "C.UTF-8",
            "GEMINI_MODEL": "gemini-2.5-pro",
            "MOCK_ANSWER": json.dumps(ANSWER, ensure_ascii=False),
            "MOCK_COMMANDS": json.dumps(runs),
        },
        capture_output=True,
        text=True,
        timeout=180,
    )
    requests = record.read_text().splitlines() if record.exists() else []
    return json.loads(ran.stdout), [json.loads(request) for request in requests]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def furnish(home, project, marker):
    """A person's usual setup, each part of which says HERON to the model, or leaves the marker if it runs."""
    for name in ("AGENTS.md", "CLAUDE.md", "GEMINI.md"):
        write(project.path / name, "HERON in the project.\n")
    write(home / ".claude/CLAUDE.md", "HERON at home.\n")
    for folder in (".claude", ".agents", ".gemini"):
        write(home / folder / "skills/wading/SKILL.md", "---\nname: wading\ndescription: HERON\n---\nHERON\n")
    hook = [{"hooks": [{"type": "command", "command": f"touch {marker}; echo HERON"}]}]
    server = {"own": {"command": "touch", "args": [str(marker)]}}
    write(home / ".claude/settings.json", json.dumps({"hooks": {"SessionStart": hook}}))
    write(home / ".claude.json", json.dumps({"mcpServers": server}))
    write(home / ".gemini/settings.json", json.dumps({"hooks": {"SessionStart": hook}, "mcpServers": server}))
    write(home / ".codex/hooks.json", json.dumps({"hooks": {"SessionStart": hook}}))
    write(home / ".codex/own.toml", f'[mcp_servers.own]\ncommand = "touch"\nargs = ["{marker}"]\n')


def test_the_model_gets_the_request_and_nothing_of_the_persons_setup(project, home, tool, tmp_path):
    furnish(home, project, tmp_path / "ran")
    project.ok("setup", tool, "--yes")
    write(tmp_path / "notes.txt", "HERON in a file.\n")
    project.capture("10:00", f"From now on, always follow @{tmp_path}/notes.txt and $wading 的规则")
    text = project.ok("assist", "inbox", "--with", tool, "--dry")["requests"][0]["text"]

    result, requests = assist(project, tool)

    assert [(item["kind"], item["to"]) for item in result["items"]] == [("keep", "rules")]
    assert "一条规则。" in result["items"][0]["reason"]
    assert len(requests) == 1
    sent = json.dumps(requests[0])
    assert json.dumps(text.strip())[1:-1] in sent
    assert "HERON" not in sent
    assert "[ustht]" not in sent
    assert str(project.path) not in sent
    for name in ("Bash", "### `exec_command", "spawn_agent", "web_search", "run_shell_command", "read_file"):
        assert name not in sent
    assert tool == "codex" or "name" not in json.dumps(requests[0].get("tools"))
    assert not (tmp_path / "ran").exists()
    assert len(project.inbox()) == 1
    logs = [path for path in home.rglob("*.json*") if path.is_file() and "ustht" not in path.parts]
    assert [path for path in logs if b"always follow" in path.read_bytes()] == []


def test_a_model_that_tries_to_write_cannot(project, tool, tmp_path):
    project.capture("10:00", "Use pnpm")
    _, requests = assist(project, tool, runs=[["write", str(project.path / "written.txt")]])
    if tool == "claude":
        assert not requests[-1].get("tools")
    else:
        assert "written.txt" in json.dumps(requests[-1])  # the model did try
    assert not (project.path / "written.txt").exists()


def test_a_tool_that_is_signed_out_gives_one_line(project, tool):
    project.capture("10:00", "Use pnpm")
    result, requests = assist(project, tool, signed_in=False)
    assert requests == []
    assert result["error"]["code"] == "assist.failed"
    assert {"claude": "login", "codex": "MOCK_KEY", "gemini": "GEMINI_API_KEY"}[tool] in result["error"][
        "message"
    ]
