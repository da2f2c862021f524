"""A conversation stays with the project in which it began."""

import os
import shutil
import time

import pytest

from tests.harvest.logs import Gemini
from tests.hooks.replay import TELLING, Agent, started
from tests.project import Project
from ustht_tui.cli.main import run
from ustht_tui.config.places import state_folder

RULE = "From now on, never use inline styles."


@pytest.fixture
def library(project):
    """Cloned into the project, with a store of its own."""
    (project.path / "library").mkdir()
    library = Project(project.path / "library")
    library.ok("init")
    for each, rule in ((project, "Prices are in cents"), (library, "Prices are in shells")):
        each.ok("instant", "on")
        each.file("rules", rule)
    return library


@pytest.mark.parametrize("tool", TELLING)
def test_hooks_tell_and_capture_for_the_first_project(project, library, tool):
    agent = started(project, tool)
    agent.folder = library.path
    told = agent.hears(f"Check the prices. {RULE}") + agent.start("compact")
    assert "in cents" in told and "in shells" not in told
    assert (project.inbox(), library.inbox()) == ([RULE], [])


def test_a_conversation_that_begins_in_the_library_is_the_librarys(project, library):
    assert "in shells" in Agent(library).start()


def test_without_a_record_claudes_own_variable_decides(project, library, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project.path))
    assert "in cents" in Agent(library).start("compact")


def test_a_conversation_follows_its_renamed_project(project):
    project.file("rules", "Prices are in cents")
    started(project)
    moved = Project(shutil.move(project.path, project.path.with_name("egret")))
    assert "in cents" in Agent(moved).start("resume")


def test_old_records_are_dropped(project):
    started(project)
    (old,) = (state_folder() / "origins").iterdir()
    os.utime(old, (0, 0))
    started(project, conversation="../two")
    assert not old.exists() and len(list(old.parent.iterdir())) == 1


@pytest.mark.parametrize("variable", ["CLAUDE_CODE_SESSION_ID", "CODEX_SESSION_ID"])
def test_the_agents_commands_stay_unless_they_name_a_folder(project, library, variable, monkeypatch, capsys):
    monkeypatch.setenv(variable, started(project).conversation)
    monkeypatch.chdir(library.path)
    for words in (["add", "Ours"], ["brief"], ["recall", "prices"]):
        assert run(words) == 0
    out, err = capsys.readouterr()
    assert out.count("in cents") == 2 and "in shells" not in out and "where the conversation began" in err
    assert run(["-C", ".", "add", "Theirs"]) == 0
    assert (project.inbox(), library.inbox()) == (["Ours"], ["Theirs"])


def test_init_and_other_conversations_work_where_they_are(project, library, monkeypatch, capsys):
    monkeypatch.setenv("CODEX_SESSION_ID", started(project).conversation)
    (library.path / "inner").mkdir()
    monkeypatch.chdir(library.path / "inner")
    assert run(["init"]) == 0 and (library.path / "inner/.ustht").is_dir()
    monkeypatch.setenv("CODEX_SESSION_ID", "unheard of")
    monkeypatch.chdir(library.path)
    capsys.readouterr()
    assert run(["brief"]) == 0
    assert "in shells" in capsys.readouterr().out


def gemini_log(project, minutes_ago):
    log = Gemini(project.path)
    written = time.time() - minutes_ago * 60
    os.utime(log.path, (written, written))


@pytest.mark.parametrize(
    ("ages", "stays"),
    [
        ({"project": 0}, True),
        ({"project": 5, "elsewhere": 0}, True),
        ({"library": 0}, False),
        ({"project": 2 * 24 * 60}, False),
        ({}, False),
    ],
)
def test_without_hooks_geminis_commands_stay_with_the_conversation_around_them(
    project, library, tmp_path, ages, stays, monkeypatch
):
    projects = {"project": project, "library": library, "elsewhere": Project(tmp_path / "elsewhere")}
    for name, minutes in ages.items():
        gemini_log(projects[name], minutes)
    monkeypatch.chdir(library.path)
    assert run(["add", "The person's"]) == 0
    monkeypatch.setenv("GEMINI_CLI", "1")
    assert run(["add", "Gemini's"]) == 0
    assert "The person's" in library.inbox()
    assert ("Gemini's" in project.inbox(), "Gemini's" in library.inbox()) == (stays, not stays)


@pytest.fixture
def as_gemini(library, monkeypatch):
    """Run a command in the library as Gemini CLI does: without naming the conversation."""

    def run_as_gemini(*words):
        with monkeypatch.context() as changed:
            changed.chdir(library.path)
            changed.setenv("GEMINI_CLI", "1")
            return run(list(words))

    return run_as_gemini


def test_geminis_hook_says_which_conversation_runs_a_command(project, library, as_gemini):
    outer = started(project, "gemini", "outer")
    inner = started(library, "gemini", "inner")
    outer.before("run_shell_command", {"command": "cd library && ustht add -- 'Don'\\''t use 蓝色'"})
    inner.before("run_shell_command", {"command": 'ustht add "Use shells"'})
    assert as_gemini("add", "--", "Don't use 蓝色") == as_gemini("add", "Use shells") == 0
    assert (project.inbox(), library.inbox()) == (["Don't use 蓝色"], ["Use shells"])


@pytest.mark.parametrize("with_hooks", [True, False])
def test_a_command_that_either_project_may_be_running_is_refused(
    project, library, as_gemini, with_hooks, capsys
):
    for each in (project, library):
        gemini_log(each, 0)
        if with_hooks:
            started(each, "gemini", each.path.name).before("run_shell_command", {"command": "ustht add Tabs"})
    assert as_gemini("add", "Tabs") == 1 and "`-C DIR`" in capsys.readouterr().err
    assert project.inbox() == library.inbox() == []
    assert as_gemini("-C", ".", "add", "Tabs") == 0 and library.inbox() == ["Tabs"]


def test_geminis_add_keeps_to_its_own_conversations_interval(library, as_gemini):
    private = started(library, "gemini", "private")
    private.hears("/ustht ignore start")
    public = started(library, "gemini", "public")
    private.before("run_shell_command", {"command": "ustht add 'Off the record'"})
    public.before("run_shell_command", {"command": "ustht add 'On the record'"})
    for text in ("Off the record", "On the record", "From a script"):
        assert as_gemini("add", text) == 0
    assert library.inbox() == ["On the record"]


def test_a_command_that_ended_or_was_refused_is_forgotten(library):
    agent = started(library, "gemini")
    agent.runs("ustht add Tabs")
    assert not list((state_folder() / "commands").iterdir())
    agent.before("run_shell_command", {"command": "ustht add Tabs"})
    (note,) = (state_folder() / "commands").iterdir()
    assert b"Tabs" not in note.read_bytes()
    agent.hears("no, don't")
    assert not note.exists()
