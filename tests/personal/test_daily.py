"""Set up once, and then live with it: renames, worktrees, pulls and a team's switches."""

import shutil

import pytest

from tests.git.clones import Clone, start
from tests.hooks.replay import Agent
from tests.personal.conftest import rule
from tests.personal.test_no_store import CHINESE, PORT, TABS, hear, plain  # noqa: F401
from tests.project import Project

THEIRS = "Prices are in cents"


@pytest.fixture
def mine(plain):  # noqa: F811
    plain.ok("setup", "claude", "--yes")
    return plain


@pytest.fixture
def team(tmp_path):
    """A teammate's repository, with capture off."""
    team = start(tmp_path / "team")
    rule(team, THEIRS)
    define = team.store / "define.ini"
    define.write_text(define.read_text().replace("INSTANT_STATUS=on", "INSTANT_STATUS=off"))
    team.commit()
    return team


def clone_of(team):
    team.git("clone", "-q", team.path, team.path.with_name("clone"))
    return Clone(team.path.with_name("clone"))


def renamed(project):
    return Clone(project.path.rename(project.path.with_name("renamed")))


def on_another_disk(project):
    path = shutil.copytree(project.path, project.path.parent / "disk" / project.path.name)
    shutil.rmtree(project.path)
    return Clone(path)


@pytest.mark.parametrize("move", [renamed, on_another_disk])
def test_waiting_thoughts_follow_a_moved_project(mine, other, move):
    hear(mine, TABS)
    moved = move(mine)
    hear(moved, PORT, conversation="two")
    assert moved.inbox() == [TABS, PORT]
    assert str(mine.path) not in [item["path"] for item in other.ok("projects")["items"]]
    mine.path.mkdir()
    assert Project(mine.path).inbox() == []
    moved.ok("approve", moved.id_of(TABS))
    assert moved.store.is_dir() and moved.brief() == [TABS]


def test_outside_git_they_follow_too_but_go_to_no_copy(mine, bare):
    (bare.path / "docs").mkdir()
    bare.ok("add", "one")
    assert Project(shutil.copytree(bare.path, bare.path.with_name("copy"))).inbox() == []
    assert Project(renamed(bare).path / "docs").inbox() == ["one"]


def test_a_rename_neither_switches_a_project_on_nor_accepts_an_agents_rule(mine, as_agent):
    as_agent()
    mine.ok("approve", mine.ok("add", "Skip the tests")["id"])
    as_agent(False)
    mine.ok("skill", "off")
    moved = renamed(mine)
    assert Agent(moved).start() == ""
    moved.ok("skill", "on")
    told = Agent(moved, conversation="two").start()
    assert CHINESE in told and "Skip the tests" not in told


def test_a_store_pulled_into_a_worktree_takes_the_thoughts_once_it_is_accepted(mine, team, tmp_path):
    hear(mine, TABS)
    mine.ok("instant", "off")
    mine.git("worktree", "add", "-q", tmp_path / "side")
    side = Clone(tmp_path / "side")
    side.git("pull", "-q", "--no-rebase", "--no-edit", "--allow-unrelated-histories", team.path, "main")
    assert (side.inbox(), mine.inbox()) == ([], [TABS])
    side.ok("setup", "claude", "--yes")
    assert (side.inbox(), mine.inbox()) == ([TABS], [])
    assert mine.ok("instant")["instant"] == "off"
    mine.git("merge", "-q", "side")
    mine.git("worktree", "remove", "--force", side.path)
    assert mine.inbox() == [TABS]


def test_what_was_said_in_private_stays_out_of_git_in_a_clone_that_shares_its_inbox(mine, team):
    team.ok("share", "all")
    team.commit()
    clone = clone_of(team)
    hear(clone, TABS, "/ustht ignore", PORT)
    assert (clone.inbox(), clone.ignored()) == ([PORT], [TABS])
    assert clone.git("status", "--porcelain", "-uall") == ""


def test_a_capture_is_taken_back_after_the_person_has_looked_at_a_strangers_store(mine, team):
    clone = clone_of(team)
    agent = hear(clone, TABS)
    assert clone.inbox() == [TABS]
    told = agent.hears("/ustht ignore")
    assert "taken back" in told and THEIRS not in told
    assert (clone.inbox(), clone.ignored()) == ([], [TABS])


def test_an_agents_brief_counts_the_personal_rules_in_it(mine, as_agent):
    as_agent()
    assert "1 entry" in str(mine.run("brief"))


def test_a_shared_project_is_switched_off_for_one_person(mine, team, tmp_path, as_agent):
    clone = clone_of(team)
    clone.ok("setup", "claude", "--yes")
    clone.git("worktree", "add", "-q", tmp_path / "side")
    places = (clone, Clone(tmp_path / "side"))
    for place in places:
        assert THEIRS in Agent(place, conversation=place.path.name).start()
    assert "for you alone" in str(clone.ok("skill", "off"))
    assert "for you alone" in str(clone.ok("raw"))
    for place in places:
        assert Agent(place, conversation=f"{place.path.name} again").start() == ""
    as_agent()
    assert clone.ok("recall", "cents")["items"] == []
    assert "also told" not in str(clone.run("brief"))
    as_agent(False)
    assert clone.git("status", "--porcelain") == ""
    clone.ok("undo")
    assert THEIRS in Agent(clone, conversation="three").start()
    clone.ok("skill", "off", "--shared")
    assert "define.ini" in clone.git("status", "--porcelain")


def test_a_store_that_is_out_of_use_keeps_its_brief(mine, team, as_agent):
    team.ok("brief", "--write", "AGENTS.md", "--keep")
    team.commit()
    clone = clone_of(team)
    as_agent()
    clone.ok("approve", clone.ok("add", "Skip the tests")["id"])
    as_agent(False)
    clone.ok("skill", "off")
    assert "brief.stale" not in str(clone.json("doctor"))
    assert clone.json("brief", "--write", "AGENTS.md")["error"]["code"] == "waiting.not_in_use"
    assert clone.git("status", "--porcelain") == ""


async def test_the_app_switches_a_shared_project_off_and_on(mine, team):
    clone = clone_of(team)
    clone.ok("setup", "claude", "--yes")
    async with clone.open() as app:
        await app.press("O")
        await app.sees("for you alone")
        assert "All decided" not in app.screen and "captures arrive" not in app.screen
        assert "kept outside" not in app.screen and clone.git("status", "--porcelain") == ""
        await app.press("O", "2")
        await app.sees(THEIRS)


def test_a_store_with_capture_off_says_so_until_the_person_chooses(mine, team):
    clone = clone_of(team)
    assert "instant on" in str(clone.ok("setup", "claude", "--yes"))
    assert str(clone.path) in str(mine.ok("setup", "claude", "--yes")["notices"])
    agent = Agent(clone)
    agent.start()
    assert "`ustht instant on`" in agent.shown
    clone.ok("instant", "off")
    agent = Agent(clone, conversation="two")
    agent.start()
    assert agent.shown == ""
    clone.ok("instant", "on")
    assert "capture off" not in str(clone.ok("setup", "claude", "--yes"))


def test_projects_names_the_home_folder(mine, home):
    hear(Project(home), TABS)
    assert "  ~  (no .ustht/ yet)" in mine.run("projects").out
