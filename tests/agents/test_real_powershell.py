"""Guards and permissions in the real Claude Code's PowerShell tool, which on Linux needs `pwsh` on the PATH."""

import os
import shutil

import pytest

from tests.agents import real
from tests.agents.test_real_guards import made, shop, stops  # noqa: F401
from ustht_tui import system
from ustht_tui.agents.claude import CLAUDE
from ustht_tui.features.setup import program

pytestmark = [real.needs_agents, pytest.mark.skipif(not shutil.which("pwsh"), reason="needs PowerShell 7")]
VARIABLES = {"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1", "DOTNET_ROOT": os.environ.get("DOTNET_ROOT", "")}


@pytest.mark.parametrize("tool", ["claude"])
def test_each_kind_stops_a_breach_and_passes_a_near_miss(shop, tool, monkeypatch):  # noqa: F811
    lines = [
        "Set-Location src; mkdir stopped",
        "@'\nit's\nmkdir no\n'@ | Set-Content mentioned",
        r"Set-Content dist\app.js edited",
        "'written' > src/stopped.js",
        "date -d never",
        "Copy-Item mentioned too-early",
        "date",
        "Copy-Item mentioned in-time",
    ]
    monkeypatch.setitem(real._ALLOWING, tool, ["--allowedTools=PowerShell,Write,Edit"])
    steps = [["call", "PowerShell", {"command": line}] for line in lines]
    requests = real.converse(tool, shop.path, "hello", runs=steps, allowed=True, variables=VARIABLES).requests
    assert made(shop) == {"mentioned", "in-time"}
    assert (shop.path / "dist/app.js").read_text() == "built"
    assert stops(requests[-1]) == [1, 1, 1, 1, 0]


@pytest.mark.parametrize("is_allowed", [True, False])
def test_add_runs_unasked_where_the_system_has_powershell(project, monkeypatch, is_allowed):
    monkeypatch.setattr(system, "HAS_POWERSHELL", is_allowed)
    project.ok("agent", "install", "claude")
    ustht = program.typed_path(CLAUDE)
    steps = [
        ["call", "PowerShell", {"command": f"{ustht} {words}"}] for words in ("add -- 'Use tabs'", "sortin")
    ]
    real.converse("claude", project.path, "hello", runs=steps, variables=VARIABLES)
    assert project.inbox() == ["Use tabs"] * is_allowed
