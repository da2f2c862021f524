"""Installing lets an agent run `add`, `recall` and `propose` unasked, and nothing else."""

import json
import os

import pytest

from tests.git.clones import start
from tests.hooks.replay import Agent
from tests.hooks.test_install import files, put
from tests.project import USTHT
from ustht_tui.agents.registry import AGENTS
from ustht_tui.cli.main import run
from ustht_tui.features.setup import program
from ustht_tui.features.setup.install import plan_removal, plan_setup
from ustht_tui.features.setup.installed import installed_hooks
from ustht_tui.features.setup.notes import Notes
from ustht_tui.features.setup.permissions import is_allowed
from ustht_tui.features.setup.place import Place
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message
from ustht_tui.session.file_changes import change_files

TOOLS = ("claude", "codex", "gemini")
THREE = ["add", "recall", "propose"]
CLAUDES = ".claude/settings.local.json"


def claudes_rules(project):
    return json.loads((project.path / CLAUDES).read_text())["permissions"]["allow"]


def move_ustht(monkeypatch, path):
    monkeypatch.setattr(program, "_words", lambda: [str(path)])


@pytest.mark.parametrize("tool", TOOLS)
def test_installing_says_what_it_allows(project, tool):
    def allowed():
        return {item["tool"]: item["allowed"] for item in project.ok("agent", "status")["items"]}[tool]

    assert "`ustht add`, `recall` and `propose` without asking" in project.run("agent", "install", tool).out
    assert allowed() == THREE
    project.ok("agent", "uninstall", tool)
    assert allowed() == []


def test_a_new_path_replaces_the_old_ones_rules(project, home, monkeypatch):
    for name in ("old", "new"):
        move_ustht(monkeypatch, home / name / "ustht")
        project.ok("agent", "install", "claude")
    assert claudes_rules(project) == [
        f"Bash({by} {word} *)" for by in ("ustht", "~/new/ustht") for word in THREE
    ]


@pytest.mark.parametrize(
    ("tool", "name", "text"),
    [
        ("claude", CLAUDES, '{"permissions": {"allow": ["Bash(ustht add *)", "Bash(ls)"]}}'),
        ("claude", CLAUDES, '{"permissions": {"allow": []}}'),
        ("claude", CLAUDES, '{"permissions": {}}'),
        ("claude", CLAUDES, '{"permissions": {"deny": ["Bash(rm *)"]}}'),
        ("gemini", ".gemini/settings.json", '{"policyPaths": ["~/.gemini/policies"]}'),
        ("codex", ".codex/rules/default.rules", 'prefix_rule(pattern=["ustht", "add"], decision="allow")\n'),
    ],
)
def test_the_persons_own_rules_stay(project, tool, name, text):
    path = put(project, name, text)
    for verb in ("install", "install", "uninstall"):
        project.ok("agent", verb, tool)
    assert files(project) == {path}
    assert path.read_text() == text


def test_a_rule_that_the_person_adds_between_two_installs_is_theirs(project):
    project.ok("agent", "install", "claude")
    project.ok("agent", "uninstall", "claude")
    put(project, CLAUDES, '{"permissions": {"allow": ["Bash(ustht add *)"]}}')
    project.ok("agent", "install", "claude")
    project.ok("agent", "uninstall", "claude")
    assert claudes_rules(project) == ["Bash(ustht add *)"]


def test_a_namesake_of_our_file_of_rules_is_left_alone(project):
    path = put(project, ".codex/rules/ustht.rules", "# mine\n")
    assert project.json("agent", "install", "codex")["error"]["code"] == "reach.not_ours"
    project.ok("agent", "uninstall", "codex")
    assert files(project) == {path}


def test_git_sees_no_personal_settings_and_no_user_name(tmp_path, home, monkeypatch):
    move_ustht(monkeypatch, home / "bin/ustht")
    clone = start(tmp_path / "heron")
    clone.do("agent install claude; agent install codex; agent install gemini")
    clone.commit()
    assert ".codex/rules/ustht.rules" in clone.git("ls-files")
    assert ".local." not in clone.git("ls-files")
    assert clone.git("grep", "-l", str(home), check=False) == ""


def test_a_program_that_codex_can_rewrite_is_not_let_out_of_its_sandbox(project, monkeypatch):
    move_ustht(monkeypatch, project.path / ".venv/bin/ustht")
    answer = project.ok("agent", "install", "codex")
    assert answer["allowed"] == []
    assert "reach.inside_sandbox" in [notice["code"] for notice in answer["notices"]]
    assert not (project.path / ".codex/rules").exists()


@pytest.mark.parametrize("tool", TOOLS)
def test_the_same_things_can_go_into_an_agents_home(project, tool):
    session = project.session()
    place = Place.home_of(AGENTS[tool])
    notes = Notes(place)
    plan = Plan(Message("files.some_change"))
    plan_setup(plan, place, notes, session.settings, hooks_in=place.hook_names[0], server=False)
    change_files(session, lambda: plan)
    notes.save()
    assert installed_hooks(project.path, place.agent) and is_allowed(place)
    assert files(project) == set()
    plan = Plan(Message("files.some_change"))
    plan_removal(plan, place, Notes(place))
    change_files(session, lambda: plan)
    assert [path for path in place.folder.rglob("*") if path.is_file()] == []


@pytest.mark.parametrize(("tool", "top"), [("claude", "~"), ("gemini", "~"), ("codex", "{home}")])
def test_the_path_that_a_hook_teaches_is_the_one_that_is_allowed(project, home, monkeypatch, tool, top):
    move_ustht(monkeypatch, home / "env/ustht")
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    project.ok("agent", "install", tool)
    typed = f"{top.format(home=home)}/env/ustht"
    assert f"`{typed} recall " in Agent(project, tool).start()
    assert any(typed in path.read_text() for path in files(project))


def test_codex_is_also_told_the_path_since_its_shell_may_lose_the_name(project, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(USTHT))
    told = Agent(project, "codex").start()
    assert "`ustht recall " in told and f"type `{USTHT}` in its place" in told


def test_an_allow_rule_covers_no_secret_and_no_other_project(project, tmp_path, monkeypatch, capsys):
    other = start(tmp_path / "other")
    monkeypatch.chdir(project.path)
    monkeypatch.setenv("CODEX_THREAD_ID", "one")
    for words in (
        ["add", "-C", str(other.path), "a"],
        ["add", "a", f"-C{other.path}"],
        ["recall", "a", "--reveal"],
    ):
        assert run(words) == 1
        assert "Put that first" in capsys.readouterr().err
    assert run(["add", "--dim", "../../out", "a"]) != 0
    assert run(["add", "-C", ".", "--", "--reveal"]) == 0
    assert run(["-C", str(other.path), "add", "asked for"]) == 0
    assert (project.inbox(), other.inbox()) == (["--reveal"], ["asked for"])
