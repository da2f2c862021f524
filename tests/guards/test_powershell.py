"""Guards read the lines of Claude Code's PowerShell tool as PowerShell does."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.guards.test_check import LINT, NO_LOG, call
from tests.guards.test_hook import RULE, guarded
from ustht_tui.features.guards.armed import concerned, row_of
from ustht_tui.features.guards.check import breach
from ustht_tui.text.guard import Guard

NPM = Guard("command", "npm")
DIST = Guard("path", "dist/")


def stops(guard, line):
    attempt = call("PowerShell", command=line)
    return bool(concerned([row_of("id", [], list(guard))], attempt.call) and breach(guard, attempt))


@pytest.mark.parametrize(
    "line",
    [
        "npm install",
        "cd web; npm i",
        "git checkout -- a.txt && npm install --save-dev=x @types/node",
        "npm i 2>&1 | Select-Object -Last 5",
        "git status || npm i",
        "echo y |\r\n  npm i",
        "npm `\r\n  install",
        r'& "C:\Program Files\nodejs\npm.cmd" install',
        r'Set-Location "C:\work\"; npm i',
        "$env:CI = 'true'; npm i",
        "$said=npm i",
        "if (-not (Test-Path node_modules)) { npm i }",
        "try { npm i } catch { exit 1 }",
        "'a', 'b' | ForEach-Object { npm i $_ }",
        "Write-Host (npm i)",
        "echo 'it''s'; npm i",
        "git commit -m @'\nIt's done\n'@\nnpm i",
        "cmd /c npm install",
        'pwsh -NoProfile -Command "cd web; npm i"',
        "Invoke-Expression 'npm i'",
    ],
)
def test_a_command_is_stopped(line):
    assert stops(Guard("command", "npm install"), line)


@pytest.mark.parametrize(
    "line",
    [
        "pnpm install",
        "git commit -m @'\nDon't run this:\nnpm install\n'@",
        'git commit -m @"\r\nSay "no"; npm install\r\n"@',
        "@'\nit's\nnpm install\n'@ | Set-Content notes.md",
        'echo "say `"no`"; npm install"',
        'echo "say ""no""; npm install"',
        'echo "Use `npm install` no more"',
        "echo 'it''s; npm install'",
        r'echo "C:\" "; npm install"',
        'echo "last: $(git log --format="%h; npm install")"',
        "echo “不要; npm install”",
        "echo a`; npm install",
        "echo a `\n npm install",
        "'npm'",
        "$tools = @('npm', 'yarn')",
        "$tools = @{ npm = 'install'\n yarn = 'add' }",
        "switch ($tool) { npm { 1 } }",
        "# first; npm install",
        "<#\nnpm install\n#> git status",
        "Get-Command npm",
        "Select-String -Pattern 'a|npm install' *.md",
        "echo 'never closed; npm install",
    ],
)
def test_a_mention_is_not(line):
    assert not stops(NPM, line)


@pytest.mark.parametrize(
    "line",
    [
        r"echo hi > dist\a.js",
        r"'hi'>>.\dist\a.js",
        r"Set-Content dist\a.js hi",
        r"set-content -Value hi -Encoding utf8 -LiteralPath 'dist\a b.js'",
        "Add-Content -Path:dist/a.js hi",
        r"(Get-Content dist\a.js) -replace 'a', 'b' | Set-Content dist\a.js",
        "Get-Date | Out-File -Append -FilePath dist/a.js",
        "Get-Date | Tee-Object dist/a.js",
        "New-Item -ItemType File -Path dist -Name a.js",
        "Remove-Item -Recurse -Force build, dist -ErrorAction SilentlyContinue",
        "rm -r -fo dist",
        "rm -rf dist",
        r"del dist\*.js",
        r"Copy-Item src\a.js dist\ -Force",
        "Move-Item -Destination old -Path dist",
        "Rename-Item dist/a.js b.js",
        "Set-Location dist; Clear-Content a.js",
    ],
)
def test_a_plain_write_is_stopped(line):
    assert stops(DIST, line)


@pytest.mark.parametrize(
    "line",
    [
        r"Get-Content dist\a.js 2>$null",
        r"Copy-Item dist\a.js, dist\b.js src",
        "Copy-Item dist/a.js",
        "Set-Content notes.md dist/a.js",
        "Set-Content -Value dist/a.js notes.md",
        "Remove-Item dist -Recurse -WhatIf",
        "Remove-Item * -Recurse -Exclude dist",
        "Write-Host src->dist/a.js",
        "echo 'a > dist/a.js'",
        "@'\nit's > dist/a.js\n'@ > notes.md",
        "Push-Location dist; Pop-Location; echo hi > a.js",
        r"cd dist; echo hi > D:\elsewhere\a.js",
        "cd dist; Remove-Item Env:CI; git status > $null",
    ],
)
def test_a_read_or_a_write_elsewhere_is_not(line):
    assert not stops(DIST, line)


def test_the_other_kinds_hold_too():
    assert stops(NO_LOG, "@'\nconsole.log('a')\n'@ | Set-Content src\\a.js")
    assert stops(NO_LOG, 'Add-Content src/a.js "a()`nconsole.log(1)"')
    assert not stops(NO_LOG, "Set-Content src/a.js 'log(1)' # not console.log")
    assert stops(LINT, "git add .; git commit -m 'make lint'")
    assert not stops(LINT, "make lint; if ($?) { git commit -m x }")
    assert stops(Guard("command", "rm -rf"), "Remove-Item -Recurse -Force build")
    assert stops(Guard("command", "Remove-Item"), "Remove-Item build")


def test_the_installed_hook_stops_the_call(project):
    agent = guarded(project, "--command", "npm install")
    assert RULE in agent.calls("PowerShell", {"command": "cd web; npm i"})
    project.ok("agent", "install", "claude")
    hooks = json.loads(project.path.joinpath(".claude/settings.local.json").read_text())["hooks"]
    for event in ("PreToolUse", "PostToolUseFailure"):
        assert re.fullmatch(hooks[event][0]["matcher"], "PowerShell")


PIECES = [*"'\"`(){}|&;,>#$\n -", "@'\n", "\n'@", "rm ", "cp ", "ni ", "ren ", "iex ", "-Name ", "a"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_can_be_read(line):
    assert not stops(NPM, line)
    assert not stops(Guard("text", "absent"), line)


@pytest.mark.parametrize("unit", ["(", '"$(', "@'\n", "<#", "a", "a ", "[", "iex ", "$a=", "`"])
def test_a_long_line_is_read_in_one_pass(unit):
    """With a reader that isn't linear, this would take minutes."""
    assert stops(NPM, "npm i; " + unit * (100_000 // len(unit)))
