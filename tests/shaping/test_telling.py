"""What agents are told of an entry that is limited to some files, or that has a last day."""

import datetime

import pytest

from tests.hooks.replay import Agent, started
from ustht_tui.hook import prepared
from ustht_tui.store.format import stamps
from ustht_tui.text.globs import applies

RULE = "Return problem+json"


@pytest.fixture
def rule(project):
    project.file("rules", RULE, "Use tabs")
    return project.id_of(RULE)


@pytest.fixture
def tomorrow(monkeypatch):
    later = stamps.now() + datetime.timedelta(1)

    def turn_the_clock():
        monkeypatch.setattr(stamps, "now", lambda: later)
        monkeypatch.setattr(prepared, "today", stamps.today)

    return turn_the_clock


@pytest.mark.parametrize(
    ("glob", "inside", "outside"),
    [
        ("api/**", "api/v1/a.py", "web/api/a.py"),
        ("api/*.py", "api/a.py", "api/v1/a.py"),
        ("*.sql", "db/a.sql", "a.sqlite"),
        ("api/", "web/api/a.py", "apis/a.py"),
        ("/Makefile", "Makefile", "web/Makefile"),
        ("src/**/*.{ts,tsx}", "src/a.tsx", "src/a.js"),
        ("app/[id]/**", "app/[id]/page.ts", "app/x/page.ts"),
    ],
)
def test_globs(glob, inside, outside):
    assert applies([glob], inside) and not applies([glob], outside)


def test_the_brief_names_the_files_and_leaves_out_by_path(project, rule):
    project.ok("scope", rule, "--paths", "api/**")
    assert f"- {RULE} (only for `api/**`)" in project.ok("brief")["text"]
    assert "`api/**`" in project.run("recall", "problem").out
    for path, count in (
        ("api/a.py", 2),
        (project.path / "api/a.py", 2),
        ("./web/a.ts", 1),
        ("api/../a.py", 1),
    ):
        assert len(project.ok("brief", "--path", path)["items"]) == count
    assert project.json("brief", "--path", "../a.py")["error"]["code"] == "shaping.path_outside"


@pytest.mark.parametrize(
    "prompt",
    [
        "fix `api/users.py:12`.",
        "改一下api/users.py里的分页",
        "see @api/新.py",
        "open users.py",
        "{}/api/a.py",
    ],
)
def test_a_prompt_that_names_such_a_file_is_told_it_once(project, rule, prompt):
    (project.path / "api").mkdir()
    (project.path / "api/users.py").touch()
    project.ok("scope", rule, "--paths", "api/**")
    agent = started(project)
    assert RULE not in agent.hears("the api is slow in web/api.ts, see https://example.invalid/api/a.py")
    assert RULE in agent.hears(prompt.format(project.path))
    assert RULE not in agent.hears("and api/orders.py")


def test_a_running_conversation_learns_of_a_new_scope(project, rule):
    agent = started(project)
    project.ok("scope", rule, "--paths", "api/**")
    told = agent.hears("go on")
    assert f"{RULE} (only for `api/**`)" in told and "tabs" not in told and "no longer" not in told
    project.ok("scope", rule, "--no-paths")
    assert f"- {RULE}\n" in agent.hears("go on")


def test_an_entry_expires_with_no_file_changing(project, rule, tomorrow):
    project.ok("scope", rule, "--until", stamps.today())
    project.ok("brief", "--write", "NOTES.md", "--keep")
    agent, kept, files = started(project), project.path / "NOTES.md", project.contents()
    assert RULE in kept.read_text() and project.ok("recall", "problem")["items"]
    assert "brief.stale" not in [found["code"] for found in project.ok("doctor")["items"]]
    tomorrow()
    assert f"no longer hold, wherever you read them:\n- {RULE}" in agent.hears("go on")
    assert RULE not in kept.read_text() and "Use tabs" in kept.read_text()
    assert RULE not in project.run("brief").out + project.run("recall", "problem").out
    assert RULE not in Agent(project, conversation="two").start()
    assert project.contents() == files


@pytest.mark.parametrize("command", ["status", "brief"])
def test_without_hooks_a_kept_brief_drops_it_too(project, rule, tomorrow, command):
    project.ok("scope", rule, "--until", stamps.today())
    project.ok("brief", "--write", "AGENTS.md", "--keep")
    tomorrow()
    project.ok("--readonly", command)
    assert RULE in (project.path / "AGENTS.md").read_text()
    project.ok(command)
    assert RULE not in (project.path / "AGENTS.md").read_text()


@pytest.mark.parametrize(
    ("verdict", "holds"), [("deprecate", False), ("restore", True), ("scope --until 2w", True)]
)
def test_an_expired_entry_waits_for_one_verdict(project, rule, verdict, holds):
    project.ok("scope", rule, "--until", "2020-01-01")
    assert [item["code"] for item in project.ok("doctor")["items"]] == ["shaping.expired"]
    assert "1 entry has expired" in project.run("raw").err and project.ok("status")["expired"] == 1
    project.ok(*verdict.split(), rule)
    assert project.ok("doctor")["items"] == [] and project.ok("status")["expired"] == 0
    assert (RULE in project.ok("brief")["text"]) == holds
