"""The hook that a team commits runs in every shell that an agent may give it to, and is quiet without ustht."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.hooks.replay import Agent
from tests.project import USTHT
from ustht_tui import system
from ustht_tui.agents.registry import AGENTS
from ustht_tui.features.setup import program, shells
from ustht_tui.features.setup.installed import installed_hooks

SAID = "以后按钮都不要用蓝色。"
RUNS = [
    ("claude", "command", "sh"),
    ("claude", "command", "bash"),
    ("claude", "command", "pwsh"),
    ("gemini", "command", "bash"),
    ("gemini", "command", "pwsh"),
    ("cursor", "command", "sh"),
    ("cursor", "command", "pwsh"),
    ("codex", "command", "sh"),
    ("codex", "commandWindows", "pwsh"),
    ("codex", "commandWindows", "cmd"),
]


def committed(project, tool):
    project.ok("agent", "install", tool, "--shared")
    return installed_hooks(project.path, AGENTS[tool])[0].keys


def run_as_agent(project, tool, shell, line, path):
    """Give a line and a prompt to a shell as the agent's source does, or for Cursor as its users report."""
    found = shutil.which(shell)
    if not found:
        pytest.skip(f"needs {shell}")
    event = json.dumps(
        json.loads(Agent(project, tool).event("prompt", prompt=SAID)), ensure_ascii=False
    ).encode()
    command = [found, "-c", line]
    if shell == "cmd":
        command = f'"{found}" /C "{line}"'
    elif shell == "pwsh":
        if tool == "gemini":
            line += "; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }"
        if tool == "cursor":
            file = project.path.parent / "event.json"
            file.write_bytes(event)
            event = b""
            line = f"Get-Content -LiteralPath '{file}' -Raw | & {{ $input | {line} }}"
        command = [found, "-NoProfile", "-NonInteractive", "-Command", line]
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    environment = (
        os.environ | quiet | {"PATH": os.pathsep.join([str(path), os.path.dirname(found), os.defpath])}
    )
    return subprocess.run(
        command, input=event, capture_output=True, cwd=project.path, env=environment, timeout=120
    )


@pytest.mark.parametrize(("tool", "key", "shell"), RUNS)
@pytest.mark.parametrize("found", ["by path", "by name", "not at all"])
def test_a_committed_hook_captures_once_or_does_nothing(project, home, monkeypatch, tool, key, shell, found):
    folder = home / "张三's tools (x86)"
    folder.mkdir()
    script = Path(shutil.copy(USTHT, folder))
    monkeypatch.setattr(program.sysconfig, "get_path", lambda name: str(folder))
    project.ok("instant", "on")
    line = committed(project, tool)[key]
    path = home
    if found != "by path":
        script.unlink()
    if found == "by name":
        path = Path(USTHT).parent
    before = sorted(os.listdir(project.path))

    ran = run_as_agent(project, tool, shell, line, path)

    assert (ran.returncode, ran.stderr) == (0, b"")
    assert sorted(os.listdir(project.path)) == before
    if found == "not at all":
        assert (ran.stdout, project.inbox()) == (b"", [])
    else:
        assert json.loads(ran.stdout)
        assert project.inbox() == [SAID]


@pytest.mark.parametrize("tool", ["claude", "codex", "gemini", "cursor"])
def test_what_one_system_installed_another_knows_and_removes(project, monkeypatch, tool):
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(system, "WINDOWS", not system.WINDOWS)
        project.ok("agent", "install", tool, "--shared", "--mcp")
    project.ok("agent", "uninstall", tool)
    left = [path for path in project.path.rglob("*") if path.is_file() and project.store not in path.parents]
    assert left == []


def test_a_persons_own_hook_on_linux_stays_a_plain_line(monkeypatch):
    monkeypatch.setattr(system, "WINDOWS", False)
    commands = program.hook_commands(AGENTS["codex"], (), is_shared=False)
    assert commands == {"command": program.hook_command("codex", (), "sh")}


@pytest.mark.parametrize(
    "path", ["/opt/$(date)/ustht", "/opt/`date`/ustht", '/opt/"/ustht', "C:/%TEMP%/ustht"]
)
def test_a_path_that_another_shell_would_act_on_is_left_out_for_powershell(path):
    assert (
        shells.for_powershell([path], "hook gemini") == "try { ustht hook gemini 2>$null } catch {}; exit 0"
    )


def test_on_windows_the_agent_finds_ustht_exe_on_the_path(tmp_path, monkeypatch):
    monkeypatch.setattr(system, "WINDOWS", True)
    (tmp_path / "ustht.exe").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert program.as_typed(AGENTS["claude"]) == "ustht"


@pytest.mark.skipif(not system.WINDOWS, reason="needs cmd")
def test_on_windows_the_server_is_started_through_cmd(monkeypatch, tmp_path):
    (tmp_path / "a b").mkdir()
    server = tmp_path / "a b/server.cmd"
    server.write_text("@echo started %1\n")
    monkeypatch.setattr(program, "_words", lambda: [server.as_posix()])
    settings = program.server_command()
    ran = subprocess.run([settings["command"], *settings["args"]], capture_output=True, input=b"")
    assert ran.stdout.split() == [b"started", b"mcp"]
