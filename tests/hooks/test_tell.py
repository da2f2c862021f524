import subprocess

import pytest

from tests.hooks.replay import TELLING, Agent, started
from tests.project import USTHT
from ustht_tui.features.conversations import relevant
from ustht_tui.files import disk
from ustht_tui.hook import answer

SECRET = "the database password is Tr0ub4dorHorse9"


def failures(project):
    return [item["message"] for item in project.json("doctor")["items"] if item["code"] == "hooks.failed"]


@pytest.mark.parametrize("tool", [*TELLING, "cursor"])
def test_the_start_tells_what_is_in_force_and_nothing_else(project, tool):
    project.file("general", "Heron is a booking tool", "Struck out", SECRET, "Be kind\U000e0069\U000e0067")
    project.file("rules", "Never use inline styles")
    project.ok("deprecate", project.id_of("Struck out"))
    project.capture("09:00", "Still pending")
    told = Agent(project, tool).start()
    assert 0 < told.index("Never use inline styles") < told.index("Heron is a booking tool")
    assert " recall " in told and " add " in told
    assert not [text for text in ("Struck out", "Tr0ub4dor", "Be kind", "Still pending") if text in told]


@pytest.mark.parametrize(("tool", "size"), [("claude", len), ("codex", lambda text: len(text.encode()))])
def test_a_long_brief_fills_the_cap_and_says_what_is_left_out(project, tool, size):
    project.file(
        "rules", *(f"第{number}条：接口返回的金额一律以分为单位，不要用浮点数" for number in range(600))
    )
    project.file("plans", "Comes after the rules")
    told = Agent(project, tool).start()
    assert 9000 < size(told) <= 10_000
    assert (
        f"{601 - told.count('条：接口')} entries" in told
        and "plans 1" in told
        and " brief` prints all" in told
    )


@pytest.mark.parametrize("tool", TELLING)
def test_a_verdict_reaches_a_running_agent_at_its_next_prompt_and_only_then(project, tool):
    project.file("dev-stack", "Serve on port 3000", "Use Redis for queues")
    agent = started(project, tool)
    assert agent.hears("ok, go on") == ""
    project.capture("09:00", "Serve on port 4000", "dev-stack")
    assert agent.hears("ok, go on") == ""
    project.ok("supersede", project.id_of("Serve on port 3000"), project.id_of("Serve on port 4000"))
    project.ok("deprecate", project.id_of("Use Redis for queues"))
    retired, approved = agent.hears("ok, go on").split("just approved")
    assert (
        "port 3000" in retired and "Redis" in retired and "port 4000" in approved and "3000" not in approved
    )
    assert agent.hears("继续") == ""


def test_an_edit_takes_back_the_old_wording_and_a_move_says_nothing(project):
    project.file("rules", "Indent with tabs")
    agent = started(project)
    project.ok("move", project.id_of("Indent with tabs"), "--dim", "general")
    assert agent.hears("ok") == ""
    project.ok("edit", project.id_of("Indent with tabs"), "Indent with spaces")
    retired, approved = agent.hears("ok").split("just approved")
    assert "tabs" in retired and "spaces" in approved


def test_what_bears_on_a_prompt_is_told_once_if_the_brief_had_no_room(project):
    project.file("rules", *(f"Rule number {number} is about nothing in particular" for number in range(400)))
    project.file("plans", "Invoice exports are rounded to whole cents")
    project.ok(
        "memory", "new", "exports", "--type", "project", "--text", "Invoice exports go to the tax office"
    )
    agent = Agent(project)
    assert "Invoice" not in agent.start()
    told = agent.hears("Why are the invoice exports off?")
    assert "whole cents" in told and "tax office" in told
    assert agent.hears("Look at the invoice exports again") == ""
    assert "whole cents" in started(project, conversation="two").hears("Check the invoice exports")


@pytest.mark.parametrize(
    ("tool", "source", "again"),
    [
        ("claude", "compact", True),
        ("codex", "clear", True),
        ("claude", "resume", False),
        ("gemini", "resume", True),
    ],
)
def test_the_brief_is_told_again_where_the_agent_lost_it(project, tool, source, again):
    project.file("rules", "Never use inline styles")
    assert ("inline styles" in started(project, tool).start(source)) == again


def test_geminis_compaction_shows_in_its_transcript(project):
    project.file("rules", "Never use inline styles")
    agent = started(project, "gemini")
    agent.transcript.write_text('{"type": "user"}\n')
    assert agent.hears("ok") == ""
    agent.transcript.write_text('{"type": "user"}\n{"content": "<state_snapshot>…</state_snapshot>"}\n')
    assert "inline styles" in agent.hears("ok")
    assert agent.hears("ok") == ""


def test_hooks_that_came_in_mid_conversation_start_at_the_next_prompt(project):
    project.file("rules", "Never use inline styles")
    assert "inline styles" in Agent(project).hears("ok")


def test_two_calls_for_one_event_act_once(project):
    project.ok("instant", "on")
    cursor = Agent(project, "cursor")
    replies = [answer.answer([tool], lambda: cursor.event("start")) for tool in ("claude", "cursor")]
    assert "additional_context" in replies[0] and replies[1] == ""
    prompt = cursor.event("prompt", prompt="Remember: tabs")
    replies = [answer.answer([tool], lambda: prompt) for tool in ("claude", "cursor")]
    assert "captured 1 decision" in replies[0] and replies[1] == ""
    assert project.inbox() == ["Remember: tabs"]


def test_what_the_agent_loads_by_itself_is_left_out(project):
    project.file("rules", "Written into the file", "Since struck out")
    project.ok("brief", "--write", "AGENTS.md")
    with (project.path / "AGENTS.md").open("a") as file:
        file.write("\n- You must never push\n  to main.\n")
    project.ok("import", "AGENTS.md")
    project.file("rules", "Approved later", day="2026-06-02")
    project.ok("deprecate", project.id_of("Since struck out"))
    codex, gemini = Agent(project, "codex").start(), Agent(project, "gemini", "two").start()
    assert "Approved later" in codex and "Written into" not in codex and "never push" not in codex
    assert "no longer hold, wherever you read them:\n- Since struck out" in codex
    assert "Written into" in gemini and "never push" in gemini and "struck out" not in gemini


@pytest.mark.parametrize(
    ("words", "data", "cause"),
    [
        ("hook claude", b"\xff{", "no JSON"),
        ("hook claude", b"", "no JSON"),
        ("hook claude", b'{"hook_event_name": "PreCompact", "session_id": "a"}', "PreCompact"),
        ("hook claude", b'{"hook_event_name": "SessionStart", "session_id": 7}', "no conversation"),
        ("hook claude --fast", None, "--fast"),
        ("--fast hook claude", None, "--fast"),
        ("hook aider", None, "aider"),
        ("hook", None, "tool's name"),
    ],
)
def test_a_hook_that_is_called_wrongly_is_silent_and_the_doctor_is_not(project, words, data, cause):
    data = Agent(project).event("start") if data is None else data
    ran = subprocess.run([USTHT, *words.split()], input=data, cwd=project.path, capture_output=True)
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, b"", b"")
    assert cause in failures(project)[0]


def test_no_store_and_skill_off_are_reported_only_while_they_last(bare):
    assert Agent(bare).start() == "" and "ustht init" in failures(bare)[0]
    bare.ok("init")
    assert failures(bare) == []
    bare.ok("skill", "off")
    assert Agent(bare).start() == "" and failures(bare)
    bare.ok("skill", "on")
    assert failures(bare) == []


def test_a_held_lock_costs_neither_the_capture_nor_the_telling(project, monkeypatch):
    monkeypatch.setattr(answer, "_LOCK_SECONDS", 0.01)
    project.ok("instant", "on")
    agent = started(project)
    project.file("rules", "Approved meanwhile")
    with disk.locked(project.store / ".tui/lock"):
        assert "Approved meanwhile" in agent.hears("Remember: tabs")
        assert agent.hears("Remember: tabs") == ""
    assert failures(project) == [] and project.inbox() == ["Remember: tabs"]


def test_a_fault_of_ours_is_recorded_without_the_prompt(project, monkeypatch):
    agent = started(project)
    monkeypatch.setattr(relevant, "tell_matches", lambda *_: {}["private words"])
    assert agent.hears("private words") == ""
    assert "KeyError" in failures(project)[0] and "private" not in failures(project)[0]


def test_a_damaged_log_only_means_telling_again(project):
    agent = started(project)
    for path in (project.session().state / "agents").glob("*.json*"):
        path.write_text("[1, 2")
    assert " recall " in agent.hears("ok")


def test_the_log_is_bounded_outside_the_project_and_purged(project):
    project.file("rules", "A private rule")
    for number in range(45):
        started(project, conversation=str(number))
    log = project.session().state / "agents"
    assert len(project.ok("agent", "status")["conversations"]) == 40 and not log.is_relative_to(project.path)
    project.ok("purge", project.id_of("A private rule"), "--yes")
    assert not [path for path in log.iterdir() if b"private" in path.read_bytes()]


@pytest.mark.parametrize("kind", ["start", "prompt"])
def test_a_hook_never_imports_textual(project, kind, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    ran = subprocess.run([USTHT, "hook", "claude"], input=Agent(project).event(kind), capture_output=True)
    assert b"[ustht]" in ran.stdout and b"ustht_tui.hook" in ran.stderr and b"textual" not in ran.stderr


@pytest.mark.parametrize("damage", ["\0", "<<<<<<< HEAD\n- Port 3000\n=======\n- Port 4000\n>>>>>>> other\n"])
def test_a_dimension_that_cannot_be_trusted_revokes_and_approves_nothing(project, damage):
    project.file("rules", "Never use inline styles")
    agent, sound = started(project), project.read("mdbase/details/rules.md")
    project.write("mdbase/details/rules.md", sound + damage)
    assert agent.hears("Which port, 3000 or 4000?") == ""
    told = Agent(project, conversation="two").start()
    assert "rules.md can't be read" in told and "Port" not in told
    assert "- Never use inline styles" in told
    project.write("mdbase/details/rules.md", sound)
    assert agent.hears("ok") == ""


def test_a_change_is_told_with_the_heading_that_gives_it_its_meaning(project):
    rules = "# Rules\n\n## Never do\n\n- Force-push\n{}\n## Always do\n\n{}"
    project.write("mdbase/details/rules.md", rules.format("- Squash\n", ""))
    agent = started(project)
    project.write("mdbase/details/rules.md", rules.format("", "- Squash\n"))
    project.ok("changes", "keep", "--all")
    assert "Always do\n\n- Squash" in agent.hears("ok")
    project.ok("deprecate", project.id_of("Force-push"))
    assert "- Never do: Force-push" in agent.hears("ok")


def test_a_secret_in_a_heading_is_masked_and_hides_no_rule(project):
    project.write(
        "mdbase/details/rules.md", "# Rules\n\n## Auth (password: Tr0ub4dorHorse9)\n\n- Use staging\n"
    )
    told = Agent(project).start()
    assert "Use staging" in told and "Tr0ub4dor" not in told


def test_a_struck_out_import_is_withdrawn_while_its_source_still_says_it(project):
    (project.path / "CLAUDE.md").write_text("- You must never push to main.\n")
    project.ok("deprecate", project.ok("import", "CLAUDE.md")["ids"][0])
    assert "wherever you read them:\n- You must never push to main." in Agent(project).start()
    assert "push to main" not in Agent(project, "codex", "two").start()


def test_without_a_state_folder_the_start_is_still_told(project, monkeypatch, home):
    project.file("rules", "Never use inline styles")
    (home / "a file").touch()
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "a file"))
    assert "inline styles" in Agent(project).start() and Agent(project).hears("ok") == ""
