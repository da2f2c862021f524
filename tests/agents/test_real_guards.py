"""In the real programs, each kind of guard keeps the files unchanged, and the model gets the rule."""

import subprocess

import pytest

from tests.agents.real import TOOLS, converse, needs_agents

pytestmark = [needs_agents, pytest.mark.parametrize("tool", TOOLS)]
STOPPED = "It breaks a rule that the user set:\n- "
RULES = {
    "不要用 mkdir 建目录": ["--command", "mkdir"],
    "Don't edit dist/": ["--path", "dist/"],
    "No file in src/ may say written": ["--text", "written", "--in", "src/"],
    "Print the date before any copy": ["--needs", "date", "--before", "cp"],
    "Think twice about links": ["--command", "ln", "--remind"],
}


@pytest.fixture
def shop(project, tool):
    subprocess.run(["git", "init", "--quiet"], cwd=project.path, check=True)
    project.ok("agent", "install", tool, "--instant")
    project.file("rules", *RULES)
    for rule, flags in RULES.items():
        project.ok("guard", project.id_of(rule), *flags)
    for folder in ("dist", "src"):
        (project.path / folder).mkdir()
    (project.path / "dist/app.js").write_text("built")
    return project


def made(shop):
    """The files and folders that the agent made."""
    paths = (path.relative_to(shop.path).as_posix() for path in shop.path.rglob("*"))
    return {path for path in paths if not path.startswith(".")} - {"dist", "src", "dist/app.js"}


def stops(request):
    return [request.count(STOPPED + rule) for rule in RULES]


def test_each_kind_stops_a_breach_and_passes_a_near_miss(shop, tool):
    steps = [
        "cd src && env /bin/mkdir stopped",
        "echo mkdir | tee mentioned",
        ["write", "dist/new.js"],
        "sed -i s/built/edited/ dist/app.js",
        ["write", "src/stopped.js"],
        ["write", "elsewhere.js"],
        "cp mentioned too-early",
        "date",
        "cp mentioned in-time",
        "ln mentioned first-try",
        "ln mentioned second-try",
    ]
    requests = converse(tool, shop.path, "hello", runs=steps, allowed=True).requests
    assert made(shop) == {"mentioned", "elsewhere.js", "in-time", "second-try"}
    assert (shop.path / "dist/app.js").read_text() == "built"
    assert stops(requests[-1]) == [1, 2, 1, 1, 1]


def test_a_guard_holds_in_a_subagent(shop, tool):
    steps = [["delegate", "Help", {}], "mkdir stopped", ["write", "dist/new.js"], ["write", "fine.js"], None]
    requests = converse(tool, shop.path, "hello", runs=steps, allowed=True).requests
    assert made(shop) == {"fine.js"}
    assert max(map(stops, requests)) == [1, 1, 0, 0, 0]


def test_the_person_lets_one_call_through_by_typing(shop, tool):
    line = "mkdir -p allowed && mktemp allowed/XXXX"
    converse(tool, shop.path, "hello", runs=[line], allowed=True)
    assert made(shop) == set()
    typed = {"claude": "/ustht allow", "codex": "$ustht allow"}.get(tool, "Go on /ustht allow")
    requests = converse(tool, shop.path, typed, resume=True, runs=[line, line], allowed=True).requests
    assert len(list((shop.path / "allowed").iterdir())) == 1
    assert "lets this stopped call through once" in requests[-1]
    rule = shop.ok("why", shop.id_of(next(iter(RULES))))
    assert (rule["record"]["broken"], rule["record"]["let_through"]) == (2, 1)


def test_a_step_that_failed_does_not_count(shop, tool):
    steps = ["date -d never", "cp dist/app.js too-early", "date", "cp dist/app.js in-time"]
    converse(tool, shop.path, "hello", runs=steps, allowed=True)
    assert made(shop) == {"in-time"}
