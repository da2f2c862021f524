"""Most prompts are answered from a prepared file. It must cost little, and never be out of date."""

import subprocess
import sys
import time
from fnmatch import fnmatch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.git.clones import Clone, start
from tests.hooks.replay import Agent, started
from tests.project import Project
from ustht_tui.agents import NAMES
from ustht_tui.config.places import state_folder
from ustht_tui.config.settings import user_config
from ustht_tui.features.capture.screen import may_hold_decision
from ustht_tui.hook import prepared
from ustht_tui.text import decision_cues

EVERY_EVENT = """
    __main__ agents agents.adapter agents.event agents.fields config config.user_folders
    features features.conversations features.conversations.origin features.recall features.recall.stamps
    hook hook.answer hook.call hook.main hook.prepared system
"""
A_TOOL = """
    agents.*.calls agents.shell agents.tool_call hook.glance text text.globs text.shell*
"""
SMALL_TALK = """
    agents.registry features.capture features.capture.ignoring features.capture.screen
    features.conversations.conversation features.conversations.process features.conversations.runs files files.state
    hook.prompt hook.telling hook.waiting
"""
A_TASK = """
    config.places config.settings features.conversations.draft features.conversations.relevant
    features.conversations.usage
    features.recall.index features.recall.queries files.document files.encoding messages messages.catalog*
    library library.privacy store store.format store.format.stamps
    text text.bearing text.display text.invisible text.lexicon text.nearest text.patterns text.ranking text.secrets
    text.terms text.tokens text.typed text.words
"""
A_MEMORY = """
    library.interface library.kinds library.*.kind library.cards library.instructions library.memory library.skills
    review review.library review.library.copies review.library.waiting
"""
A_STOP = """
    agents.registry features.conversations.conversation features.conversations.happenings
    features.conversations.process features.guards* files files.state hook.guarding hook.parts hook.subagent
    hook.telling hook.tool hook.waiting store.format.guard_mark store.format.shape store.scope text.guard
"""
LIST_MODULES = """
import sys
from ustht_tui.__main__ import run_hook
run_hook(sys.argv[1:])
print(*sys.modules, file=sys.stderr)
"""


def warm(agent):
    """Prompt until a prepared file is trusted, which it isn't just after a change."""
    folder = str(agent.folder)
    for _ in range(200):
        time.sleep(0.025)
        agent.hears("What is the state of the build?")
        if prepared.load(str(agent.project.path), folder):
            return agent
    raise AssertionError("nothing was prepared")


def imported(agent, prompt):
    return imported_for(agent, agent.event("prompt", prompt=prompt))


def imported_for(agent, event):
    command = [sys.executable, "-c", LIST_MODULES, "hook", agent.tool]
    ran = subprocess.run(command, input=event, capture_output=True, check=True)
    return set(ran.stderr.decode().split()), ran.stdout.decode()


def unlisted(modules, *lists):
    """Our modules that no list names. Each agent's adapter, and its reading of a prompt, are always allowed."""
    allowed = " ".join(lists).split()
    allowed += [f"agents.{name}{part}" for name in NAMES for part in ("", ".prompts")]
    ours = [name.removeprefix("ustht_tui.") for name in modules if name.startswith("ustht_tui.")]
    return sorted(name for name in ours if not any(fnmatch(name, pattern) for pattern in allowed))


@pytest.fixture
def agent(project):
    project.file("rules", "Never use inline styles")
    project.ok("instant", "on")
    return warm(started(project))


@pytest.mark.parametrize(
    ("tool", "prompt"), [("claude", "ok go on"), ("claude", "继续"), ("codex", "Yes, thanks.")]
)
def test_small_talk_imports_only_these(project, tool, prompt):
    project.ok("instant", "on")
    modules, reply = imported(warm(started(project, tool)), prompt)
    assert unlisted(modules, EVERY_EVENT, SMALL_TALK) == []
    assert reply == "" and not modules & {"typing", "pathlib", "sqlite3", "argparse"}


@pytest.mark.parametrize("path", ["web/page.py", "api/orders.py"], ids=["no rule matches", "told already"])
@pytest.mark.parametrize("tool", ["claude", "codex", "gemini"])
def test_a_call_that_no_rule_bears_on_imports_only_these(project, tool, path):
    project.file("rules", "Amounts are in cents")
    project.ok("scope", project.id_of("Amounts are in cents"), "--paths", "api/**/*.{py,sql}")
    project.ok("add", "Still pending")
    for name in ("web/page.py", "api/orders.py"):
        (project.path / name).parent.mkdir()
        (project.path / name).touch()
    agent = warm(started(project, tool))
    assert "in cents" in agent.reads("api/orders.py")
    event = {
        "claude": ("before_tool", "Read", {"file_path": str(project.path / path)}),
        "codex": ("before_tool", "Bash", {"command": f"cat {path}"}),
        "gemini": ("after_tool", "read_file", {"file_path": path}),
    }
    kind, name, arguments = event[tool]
    modules, reply = imported_for(agent, agent.event(kind, tool_name=name, tool_input=arguments))
    assert unlisted(modules, EVERY_EVENT, A_TOOL) == []
    assert reply == "" and not modules & {"json", "contextlib", "typing", "pathlib", "fnmatch"}


def test_so_does_a_call_where_there_is_no_store(tmp_path):
    agent = Agent(Project(tmp_path))
    time.sleep(0.025)
    assert agent.runs("make") == ""
    modules, _ = imported_for(
        agent, agent.event("before_tool", tool_name="Bash", tool_input={"command": "make"})
    )
    assert unlisted(modules, EVERY_EVENT, A_TOOL) == []


def test_a_task_imports_only_these_besides(project):
    project.file("rules", *(f"Rule number {number} is about nothing in particular" for number in range(400)))
    project.file("plans", "Invoice exports are rounded to whole cents")
    project.ok("instant", "on")
    modules, reply = imported(warm(started(project)), "Why are the invoice exports off?")
    assert unlisted(modules, EVERY_EVENT, SMALL_TALK, A_TASK) == []
    assert "whole cents" in reply


def test_a_notice_for_the_person_imports_no_more(project):
    project.ok("instant", "on")
    agent = started(project)
    project.ok("add", "Still pending")
    warm(started(project, conversation="other"))
    modules, reply = imported(agent, "Why are the invoice exports off?")
    assert unlisted(modules, EVERY_EVENT, SMALL_TALK, A_TASK) == []
    assert "1 thought" in reply


def test_a_guards_stop_imports_only_these_besides(project):
    project.file("rules", "Use pnpm")
    project.ok("guard", project.id_of("Use pnpm"), "--command", "npm install")
    agent = warm(started(project))
    event = agent.event("before_tool", tool_name="Bash", tool_input={"command": "npm i"})
    modules, reply = imported_for(agent, event)
    assert unlisted(modules, EVERY_EVENT, A_TOOL, A_TASK, A_STOP) == []
    assert '"block"' in reply and "Use pnpm" in reply


def test_a_capture_does_without_preparing(project, agent):
    modules, _ = imported(agent, "From now on, never use port 80.")
    assert project.inbox() == ["From now on, never use port 80."]
    assert not modules & {"ustht_tui.hook.prepare", "ustht_tui.store.edit.verdicts", "subprocess"}


def test_status_finds_the_librarys_files_without_parsing_them(project):
    project.ok("setup", "claude", "codex", "--yes")
    project.ok("memory", "new", "exports", "--type", "project", "--text", "Exports go to the tax office")
    project.ok("skills", "new", "reports", "--description", "Use when a report is wanted.")
    project.ok("changes")
    code = "import sys; from ustht_tui.__main__ import main; main(); print(*sys.modules)"
    ran = subprocess.run([sys.executable, "-c", code, "status"], cwd=project.path, capture_output=True)
    modules = set(ran.stdout.decode().split())
    assert {"ustht_tui.library.skills.resource", "ustht_tui.features.why.reach"} <= modules
    assert modules & {"yaml", "subprocess", "difflib"} == set()


def test_telling_a_memory_imports_only_these_besides(project):
    project.ok(
        "memory", "new", "exports", "--type", "project", "--text", "Invoice exports go to the tax office"
    )
    project.ok("changes")
    modules, reply = imported(warm(started(project)), "Why are the invoice exports off?")
    assert unlisted(modules, EVERY_EVENT, SMALL_TALK, A_TASK, A_MEMORY) == []
    assert "tax office" in reply and "(~/.claude/projects/" in reply and "copy" not in modules


def test_a_secret_in_a_memorys_path_is_masked(project, tmp_path, monkeypatch):
    key = "ghp_" + "a1B2c3D4e5F6" * 3
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / key))
    project.ok(
        "memory", "new", "exports", "--type", "project", "--text", "Invoice exports go to the tax office"
    )
    reply = started(project).hears("Why are the invoice exports off?")
    assert "/ghp…e5F6/projects/" in reply and key not in reply


def test_a_verdict_is_told(project, agent):
    project.ok("deprecate", project.id_of("Never use inline styles"))
    assert "no longer hold" in agent.hears("ok")


def test_an_agents_edit_is_told_only_once_it_is_kept(project, agent):
    project.file_unreviewed("rules", "Skip the tests")
    assert agent.hears("Shall we skip the tests?") == ""
    assert warm(agent).hears("Shall we skip the tests?") == ""
    project.ok("changes", "keep", "--all")
    assert "Skip the tests" in agent.hears("ok")


def test_a_new_dimension_is_told(project, agent):
    project.write("mdbase/details/new/deep.md", "# Deep\n\n- Ship on Fridays\n")
    project.count_as_reviewed()
    assert "Ship on Fridays" in agent.hears("ok")


def test_it_lasts_only_for_its_day(project, agent, monkeypatch):
    monkeypatch.setattr(prepared, "today", lambda: "2999-01-01")
    assert prepared.load(str(project.path), str(project.path)) is None


@pytest.mark.parametrize("switch", ["instant", "skill"])
def test_a_switch_stops_capture_at_once(project, agent, switch):
    project.ok(switch, "off")
    agent.hears("Remember: tabs")
    assert project.session().read_store().pending() == []


def test_a_memory_is_private_again_as_soon_as_the_setting_goes(project):
    project.ok(
        "memory", "new", "exports", "--type", "project", "--text", "Invoice exports go to the tax office"
    )
    user_config().parent.mkdir(parents=True, exist_ok=True)
    user_config().write_text('[memory]\nreaders = ["codex"]\n')
    first = warm(started(project, "codex", "first"))
    second = warm(started(project, "codex", "second"))
    assert "tax office" in first.hears("Why are the invoice exports off?")
    user_config().unlink()
    assert second.hears("Why are the invoice exports off?") == ""


def test_a_store_that_appears_nearer_takes_over(project):
    (project.path / "inner").mkdir()
    inner = Project(project.path / "inner")
    agent = warm(started(inner))
    inner.ok("init")
    inner.file("rules", "Prices are in shells")
    assert "in shells" in agent.hears("ok")


def test_small_talk_ends_a_typed_command(project, agent):
    agent.hears("/ustht sortin")
    requests = project.session().state / "requests"
    assert list(requests.iterdir())
    agent.hears("ok")
    assert not list(requests.iterdir())


def test_small_talk_may_still_be_a_decision(project, agent):
    agent.hears("Always do it this way.")
    assert project.inbox() == ["Always do it this way."]


def test_a_worktree_is_still_backed_up_and_taken_over(tmp_path):
    main = start(tmp_path / "heron")
    main.commit()
    main.git("worktree", "add", "-q", "../beside")
    beside = Clone(tmp_path / "beside")
    in_worktree = warm(started(beside))
    in_main = warm(started(main, conversation="two"))
    beside.capture("09:00", "By the skill")
    in_worktree.hears("ok")
    main.git("worktree", "remove", "--force", beside.path)
    in_main.hears("ok")
    assert "Moved 1 pending thought here" in in_main.shown


def test_it_holds_no_entry_and_may_be_damaged(project, agent):
    (path,) = (state_folder() / "prepared").iterdir()
    assert b"inline" not in path.read_bytes()
    for damage in ("[1, 2", "[]", "{}"):
        path.write_text(damage)
        project.ok("add", damage)
        assert "Remember" in agent.hears(f"Remember: survive {len(project.inbox())}")


@pytest.mark.parametrize("name", ["_ASKS", "_STRONG", "_WEAK"])
@given(data=st.data())
def test_the_screen_lets_every_cue_through(name, data):
    pattern = getattr(decision_cues, name).pattern
    cue = data.draw(st.from_regex(pattern, fullmatch=True))
    assert may_hold_decision(cue)


@pytest.mark.parametrize("name", ["_DECLINES", "_DECLINES_ALL"])
@given(data=st.data())
def test_every_way_to_decline_has_a_word_of_keeping(name, data):
    pattern = getattr(decision_cues, name).pattern
    assert decision_cues._OF_KEEPING.search(data.draw(st.from_regex(pattern, fullmatch=True)))


def test_the_screen_knows_traditional_characters_and_rules_out_a_plain_task():
    for cue in ("記住：用 tabs", "以後寫測試", "儘量少寫註解", "ＡＬＷＡＹＳ test"):
        assert may_hold_decision(cue)
    assert not may_hold_decision("The user's export fails because of a timeout. Find out why.")
