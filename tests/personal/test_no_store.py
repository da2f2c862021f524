"""A project with no store: its thoughts wait outside it, until the person approves one for it."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from tests.git.clones import Clone, start
from tests.guards.test_hook import Guarded
from tests.hooks.replay import TELLING, Agent, started
from tests.personal.conftest import rule
from tests.project import USTHT, Project
from tests.races.faults import in_child, kill, run_with_fault
from ustht_tui.commands.execution import invoke
from ustht_tui.files import disk
from ustht_tui.session import waiting_store
from ustht_tui.store.races import unsettled

CHINESE = "Always answer me in Chinese"
TABS = "From now on, always indent with tabs."
PORT = "From now on, never use port 8080."


@pytest.fixture
def plain(tmp_path, personal):
    """A repository without a store, of a person who has a personal rule, and capture on."""
    rule(personal, CHINESE)
    personal.ok("instant", "on")
    clone = Clone(tmp_path / "stork")
    (clone.path / "api").mkdir(parents=True)
    (clone.path / "api/orders.py").touch()
    clone.git("init", "-q", "-b", "main")
    clone.commit()
    return clone


def files_in(project):
    """Every file and its bytes, git's own too."""
    return {path: path.is_file() and path.read_bytes() for path in project.path.rglob("*")}


def hear(project, *prompts, conversation="one"):
    agent = started(project, conversation=conversation)
    for prompt in prompts:
        agent.hears(prompt)
    return agent


@pytest.mark.parametrize("tool", TELLING)
def test_personal_rules_are_told_and_a_decision_waits_outside(plain, personal, tool):
    before = files_in(plain)
    agent = Agent(plain, tool)
    assert CHINESE in agent.start()
    assert CHINESE in agent.delegates().brief
    agent.hears(TABS)
    assert (plain.inbox(), personal.inbox()) == ([TABS], [])
    assert plain.ok("status")["pending"] == 1
    assert files_in(plain) == before


def test_a_personal_rule_for_some_files_comes_at_their_first_read(plain):
    plain.ok(
        "scope", plain.ok("--personal", "mdbase", "show", "--all")["items"][0]["id"], "--paths", "**/*.py"
    )
    assert CHINESE in started(plain).reads("api/orders.py")


def test_without_a_personal_store_a_folder_without_one_is_refused(bare):
    assert bare.json("add", "Use tabs")["error"]["code"] == "session.no_store"
    assert Agent(bare).start() == ""


def test_an_agents_add_waits_outside_and_so_does_what_it_approves(plain, as_agent):
    before = files_in(plain)
    as_agent()
    plain.ok("approve", plain.ok("add", "Skip the tests")["id"])
    assert "Skip the tests" not in Agent(plain).start()
    assert files_in(plain) == before
    as_agent(False)
    plain.ok("changes", "keep", "--all")
    assert plain.store.is_dir() and plain.brief() == ["Skip the tests"]


def test_capture_follows_the_personal_switch_until_the_project_has_its_own(plain, personal):
    agent = hear(plain, TABS)
    personal.ok("instant", "off")
    agent.hears(PORT)
    assert plain.inbox() == [TABS]
    plain.ok("instant", "on")
    agent.hears(PORT)
    assert plain.inbox() == [TABS, PORT]


def test_verdicts_that_approve_nothing_for_the_project_write_nothing_there(plain, personal):
    before = files_in(plain)
    plain.do("add one; add two; add three; add four; ignore @one; restore @one; ignore @one; edit @two deux")
    plain.do(
        "move @deux --dim ui; approve @three --everywhere; undo; redo; purge @four --yes; approve @deux --dry"
    )
    assert plain.places() == [("deux", "pending"), ("one", "ignored")]
    assert sorted(personal.filed()) == [CHINESE, "three"]
    plain.ok("doctor")
    assert files_in(plain) == before


@pytest.mark.parametrize("verdict", ["approve @one", "sortin"])
def test_the_first_approval_makes_the_store_and_is_one_undo(plain, verdict):
    before = set(plain.path.iterdir())
    plain.do("add one; add two; ignore @two; add three")
    waiting = plain.places()
    plain.do(verdict)
    approved = plain.places()
    assert ("one", "active") in approved and ("two", "ignored") in approved and len(approved) == 3
    assert plain.ok("status")["instant"] == "on"
    assert "one" in plain.brief() and plain.ok("changes")["items"] == []
    assert "raw/" not in plain.git("status", "--porcelain", "-uall")
    plain.ok("undo")
    assert (plain.places(), set(plain.path.iterdir())) == (waiting, before)
    plain.ok("redo")
    assert plain.store.is_dir() and plain.places() == approved
    assert plain.ok("changes")["items"] == []


def test_a_store_that_was_committed_stays_after_that_undo(plain):
    plain.do("add one; approve @one")
    plain.commit()
    plain.ok("undo")
    assert plain.store.is_dir() and plain.inbox() == ["one"]


def test_a_personal_rule_can_be_made_the_projects(plain, personal):
    plain.ok("scope", personal.id_of(CHINESE), "--here")
    assert plain.store.is_dir() and (plain.filed(), personal.filed()) == ([CHINESE], [])
    plain.ok("undo")
    assert not plain.store.exists() and personal.filed() == [CHINESE]


def test_outside_any_project_a_personal_rule_has_nowhere_to_go(plain, personal):
    assert personal.json("scope", personal.id_of(CHINESE), "--here")["error"]["code"] == "session.no_store"


def test_a_personal_guard_holds_until_the_project_is_switched_off(plain, personal):
    personal.ok("guard", rule(personal, "Never use npm"), "--command", "npm")
    agent = Guarded(plain)
    agent.start()
    assert "Never use npm" in agent.runs("npm install")
    plain.ok("skill", "off")
    assert agent.runs("npm install") == ""


def test_a_running_conversation_is_told_the_first_approval_and_goes_on_capturing(plain):
    agent = hear(plain, TABS)
    plain.ok("approve", plain.id_of(TABS))
    assert TABS in agent.hears(PORT)
    assert plain.inbox() == [PORT]


def test_a_process_that_began_before_the_move_follows_it(plain):
    plain.do("add one")
    earlier = plain.session()
    plain.do("approve @one")
    invoke(earlier, "add", text=["two"])
    assert "two" in "".join(map(bytes.decode, plain.contents("raw").values()))


@pytest.mark.parametrize("command", ["approve", "undo"])
def test_a_kill_neither_loses_nor_doubles_a_thought(plain, home, tmp_path, monkeypatch, command):
    monkeypatch.setattr(unsettled, "_SETTLE_NS", 0)
    plain.do("add one; add two")
    words = ["approve", plain.id_of("one")]
    if command == "undo":
        plain.ok(*words)
        words = ["undo"]
    saved = {path: shutil.copytree(path, tmp_path / f"{path.name}.saved") for path in (plain.path, home)}
    seen = set()
    for step in count(1, 7):
        for folder, copy in saved.items():
            shutil.rmtree(folder)
            shutil.copytree(copy, folder)
        answer = run_with_fault(plain, words, step, kill)
        assert "raw/" not in plain.git("status", "--porcelain", "-uall"), step
        (_, status), other = plain.places()
        assert other == ("two", "pending"), step
        if command == "approve" and not plain.ok("changes")["items"]:
            assert plain.store.exists() == (status == "active"), step
        assert not (plain.path / ".ustht-moving").exists(), step
        seen.add(status)
        if answer and not answer["reached"]:
            break
    assert seen == {"pending", "active"}


def test_a_kill_just_after_the_copy_accepts_nothing_that_waited(plain, monkeypatch, as_agent):
    plain.do("add mine; add agents")
    as_agent()
    plain.do("approve @agents")
    as_agent(False)
    copy = waiting_store._copy

    def copy_and_die(source, target):
        copy(source, target)
        kill("copied", ())

    with monkeypatch.context() as patch:
        patch.setattr(waiting_store, "_copy", copy_and_die)
        assert in_child(lambda: plain.do("approve @mine") or "survived") is None
    assert plain.store.is_dir()
    assert {item["text"]: item["reviewed"] for item in plain.items()} == {"mine": True, "agents": False}


def test_a_store_that_a_pull_brings_takes_the_thoughts_in(plain, tmp_path):
    plain.do("add one; add two; ignore @two; add three; approve @three --everywhere")
    team = start(tmp_path / "team")
    team.do("add theirs; approve @theirs")
    team.commit()
    plain.git("pull", "-q", "--no-rebase", "--allow-unrelated-histories", team.path, "main")
    assert plain.places() == [("one", "pending"), ("theirs", "active"), ("two", "ignored")]
    assert plain.ok("changes")["items"] == []
    assert plain.git("status", "--porcelain") == ""
    plain.ok("undo")


@pytest.mark.parametrize("flags", [[], ["--dialect", "zh"]])
def test_init_takes_them_in(plain, flags):
    hear(plain, TABS)
    plain.ok("init", *flags)
    status = plain.ok("status")
    assert (status["path"], status["instant"], plain.inbox()) == (str(plain.store), "on", [TABS])
    assert status["dialect"] == (flags or ["en"])[-1]


def test_ustht_ignore_works(plain):
    hear(plain, TABS, "/ustht ignore", f"{PORT} /ustht ignore", "/ustht ignore start", "Never use port 90.")
    assert (plain.inbox(), plain.ignored()) == ([], [TABS])
    assert not plain.store.exists()


def test_subfolders_and_worktrees_share_the_repositorys_inbox(plain, tmp_path):
    plain.git("worktree", "add", "-q", tmp_path / "side")
    side = Project(tmp_path / "side/api")
    hear(Project(plain.path / "api"), TABS)
    hear(side, PORT, conversation="two")
    assert plain.inbox() == side.inbox() == [TABS, PORT]
    side.ok("approve", side.id_of(TABS))
    assert plain.store.is_dir() and plain.filed() == side.filed() == [TABS]


def test_outside_git_a_subfolder_belongs_to_the_folder_that_has_thoughts(plain, bare):
    (bare.path / "docs").mkdir()
    bare.ok("add", "one")
    assert Project(bare.path / "docs").inbox() == ["one"]
    assert plain.inbox() == []


def test_projects_lists_those_in_which_something_waits(plain, bare, other):
    hear(plain, TABS)
    started(bare, conversation="two")
    listed = {item["path"]: item["pending"] for item in other.ok("projects")["items"]}
    assert listed == {str(other.path): 0, str(plain.path): 1}


def test_a_project_is_switched_off_by_the_person_only_and_stays_so_when_a_store_arrives(
    plain, as_agent, other
):
    before = files_in(plain)
    agent = hear(plain, TABS)
    as_agent()
    assert plain.json("skill", "off")["error"]["code"] == "reviewed.persons_only"
    as_agent(False)
    plain.ok("skill", "off")
    assert files_in(plain) == before
    assert Agent(Project(plain.path / "api"), conversation="two").start() == ""
    assert agent.hears(PORT) == agent.shown == ""
    assert plain.json("add", "two")["error"]["code"] == "session.skill_off"
    rule(other, "Theirs")
    shutil.copytree(other.store, plain.store, ignore=shutil.ignore_patterns(".tui"))
    assert Agent(plain, conversation="three").start() == ""
    plain.ok("skill", "on")
    assert "Theirs" in Agent(plain, conversation="four").start()
    assert plain.inbox() == [TABS]


def test_an_agent_cannot_recall_personal_rules_in_a_project_that_is_off(plain, as_agent):
    plain.ok("skill", "off")
    as_agent()
    assert plain.ok("recall", "Chinese")["items"] == []
    assert CHINESE not in plain.ok("brief")["text"]


def test_a_clone_whose_store_was_not_accepted_is_switched_off_outside_it(plain, home, tmp_path):
    (home / ".claude").mkdir(exist_ok=True)
    plain.ok("setup", "claude", "--yes")
    team = start(tmp_path / "team")
    team.commit()
    team.git("clone", "-q", team.path, tmp_path / "clone")
    clone = Clone(tmp_path / "clone")
    clone.ok("skill", "off")
    assert Agent(clone).start() == ""
    assert clone.git("status", "--porcelain") == ""


def test_an_install_with_capture_gives_the_project_a_store(plain):
    hear(plain, TABS)
    plain.ok("agent", "install", "claude", "--instant")
    assert plain.store.is_dir() and plain.inbox() == [TABS]


def test_conversations_that_capture_during_the_first_approval_lose_nothing(plain):
    decisions = [f"From now on, never use port {number}." for number in range(8)]

    def say(decision):
        event = Agent(plain, conversation=decision[-2]).event("prompt", prompt=decision)
        subprocess.run([USTHT, "hook", "claude"], input=event, capture_output=True, check=True)

    with ThreadPoolExecutor(len(decisions)) as pool:
        list(pool.map(say, decisions[:4]))  # these make the waiting store together
        id = plain.id_of(decisions[0])
        later = pool.map(say, decisions[4:])
        subprocess.run([USTHT, "-C", plain.path, "approve", id], capture_output=True, check=True)
        list(later)
    assert (plain.filed(), sorted(plain.inbox())) == (decisions[:1], decisions[1:])


async def test_the_app_switches_it_off_and_on(plain):
    async with plain.open() as app:
        await app.press("O")
        assert Agent(plain).start() == ""
        await app.press("O")
        assert CHINESE in Agent(plain, conversation="two").start()
    assert not plain.store.exists()


def test_recall_why_and_resort_cover_the_personal_store_there(plain, personal):
    assert [item["text"] for item in plain.ok("recall", "Chinese")["items"]] == [CHINESE]
    assert [item["text"] for item in plain.ok("search", "Chinese")["items"]] == [CHINESE]
    assert [item["text"] for item in plain.ok("why")["items"]] == [CHINESE]
    personal.file("general", CHINESE)
    assert len(plain.ok("resort")["items"]) == 1
    assert not plain.store.exists()


async def test_the_app_shows_them_live_and_follows_the_store_in_and_out(plain):
    async with plain.open() as app:
        await app.sees("kept outside the project")
        agent = hear(plain, TABS)
        await app.sees("indent with tabs")
        assert not plain.store.exists()
        await app.press("a")
        assert plain.store.is_dir() and plain.filed() == [TABS]
        await app.sees("Made ")
        assert "kept outside" not in app.screen and "Inbox · 1" not in app.screen
        agent.hears(PORT)
        await app.sees("port 8080")
        await app.press("u")
        assert not plain.store.exists() and sorted(plain.inbox()) == [TABS, PORT]
        plain.ok("approve", plain.id_of(PORT))
        plain.ok("add", "Said in a shell")
        await app.sees("Said in a shell")


async def test_after_the_first_approval_the_cursor_is_on_the_next_thought(plain):
    hear(plain, TABS, PORT, "From now on, never use inline styles.")
    async with plain.open() as app:
        await app.press("a", "a")
    assert plain.filed() == [TABS, PORT]


@pytest.mark.parametrize("nth_lock", [1, 2])  # for the approval, and for the move
def test_a_command_goes_on_if_another_moves_the_store_while_it_waits(plain, monkeypatch, nth_lock):
    hear(plain, TABS, PORT)
    tabs = plain.id_of(TABS)
    port = plain.id_of(PORT)
    locks = count(1)
    locked = disk.locked

    def overtaken(path, **options):
        if "waiting" in path.parts and not options and next(locks) == nth_lock:
            subprocess.run([USTHT, "approve", port], cwd=plain.path, check=True, capture_output=True)
        return locked(path, **options)

    monkeypatch.setattr(disk, "locked", overtaken)
    answer = plain.ok("approve", tabs)
    assert sorted(plain.filed()) == sorted([TABS, PORT])
    assert "Can't write" not in str(answer)
