"""Guards in the real Claude Code's PowerShell tool, which on Linux needs `pwsh` on the PATH."""

import os
import shutil

import pytest

from tests.agents import real
from tests.agents.test_real_guards import made, shop, stops  # noqa: F401

pytestmark = [real.needs_agents, pytest.mark.skipif(not shutil.which("pwsh"), reason="needs PowerShell 7")]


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
    variables = {"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1", "DOTNET_ROOT": os.environ.get("DOTNET_ROOT", "")}
    steps = [["call", "PowerShell", {"command": line}] for line in lines]
    requests = real.converse(tool, shop.path, "hello", runs=steps, allowed=True, variables=variables).requests
    assert made(shop) == {"mentioned", "in-time"}
    assert (shop.path / "dist/app.js").read_text() == "built"
    assert stops(requests[-1]) == [1, 1, 1, 1, 0]
