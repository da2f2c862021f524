"""A guard goes wherever its entry goes."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.git.clones import Clone, start
from tests.guards.test_hook import RULE, Guarded, guarded
from tests.races.test_races import SCRIPTS, needs_skill
from ustht_tui.config.places import state_folder

NPM = ("--command", "npm install")


@needs_skill
def test_the_skills_sortin_carries_it_and_it_holds_once_that_is_kept(project):
    project.ok("add", RULE, "--dim", "rules")
    project.ok("guard", project.id_of(RULE), *NPM)
    project.ok("guard", project.id_of(RULE), "--text", 'a | b "c"')
    project.ok("changes")
    subprocess.run([sys.executable, "-B", Path(SCRIPTS, "sortin.py")], cwd=project.path, check=True)
    assert project.filed() == [RULE]
    assert [item["pattern"] for item in project.json("guard")["items"]] == ["npm install", 'a | b "c"']
    assert Guarded(project).runs("npm i") == ""
    project.ok("changes", "keep", "--all")
    assert RULE in Guarded(project).runs("npm i")


def test_a_teammate_gets_it_by_a_pull_and_loses_it_so(tmp_path):
    mine = start(tmp_path / "heron")
    mine.file("rules", RULE)
    mine.commit()
    mine.git("clone", "-q", ".", "../teammate")
    teammate = Clone(tmp_path / "teammate")
    agent = Guarded(teammate)
    agent.start()
    for flags, stops in ((NPM, True), (["--off"], False)):
        mine.ok("guard", mine.id_of(RULE), *flags)
        mine.commit()
        teammate.git("pull", "-q", mine.path, "main")
        assert bool(agent.runs("npm i")) == stops


@pytest.mark.parametrize(
    "words",
    ["edit {} pnpm", "restate {} pnpm", "move {} --dim plans", "scope {} --pin", "promote {} --to rule"],
)
def test_it_outlasts_other_changes_to_its_rule(project, words):
    agent = guarded(project, *NPM)
    project.ok(*words.format(project.id_of(RULE)).split())
    assert agent.runs("npm i")


def test_a_split_leaves_it_with_the_part_that_it_is_about(project):
    agent = guarded(project, *NPM)
    project.ok("split", project.id_of(RULE), "Write tests", "Never npm")
    assert [item["text"] for item in project.json("guard")["items"]] == ["Never npm"]
    assert "\n- Never npm\n" in agent.runs("npm i")


def test_an_agent_cannot_lift_one_in_the_inbox(project, monkeypatch):
    project.ok("add", RULE)
    project.ok("guard", project.id_of(RULE), *NPM)
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "one")
    assert project.json("guard", project.id_of(RULE), "--off")["error"]["code"] == "reviewed.persons_only"


def test_a_purge_leaves_its_pattern_nowhere(project):
    agent = guarded(project, "--command", "codename-zebra")
    assert agent.runs("codename-zebra")
    project.ok("purge", project.id_of(RULE), "--yes")
    files = [path for top in (project.path, state_folder()) for path in top.rglob("*") if path.is_file()]
    assert [path for path in files if b"zebra" in path.read_bytes()] == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_one_that_was_typed_on_windows_holds(project, encoding):
    line = f'- {RULE}  <!-- ustht:guard  command  "npm install"--> '
    project.write("mdbase/details/rules.md", f"# 规则\r\n\r\n{line}\r\n".encode(encoding))
    project.count_as_reviewed()
    assert RULE in Guarded(project).runs("npm i")
