"""Guards before a tool runs, with the events that the real agents send."""

import itertools
import json
import shutil
import time
from pathlib import Path

import pytest

from tests.hooks.replay import TELLING, Agent
from tests.hooks.test_light import A_TOOL, EVERY_EVENT, imported_for, unlisted, warm
from ustht_tui.features.conversations import usage
from ustht_tui.features.guards import findings
from ustht_tui.hook.answer import answer

RULE = "依赖一律用 pnpm, never npm"
every_tool = pytest.mark.parametrize("tool", TELLING)
_numbers = itertools.count()


class Guarded(Agent):
    """Each call gives the reason for which it was stopped, or "" if it ran."""

    def calls(self, name, arguments, call_id=None):
        ids = dict.fromkeys(("tool_use_id", "timestamp"), call_id or str(next(_numbers)))
        event = self.event("before_tool", tool_name=name, tool_input=arguments, **ids)
        reply = json.loads(answer([self.tool], lambda: event) or "{}")
        self.shown = reply.get("systemMessage", "")
        assert reply.get("decision") == ("block" if "reason" in reply else None)
        return reply.get("reason", "")


def guarded(project, *flags, tool="claude"):
    project.file("rules", RULE)
    project.ok("guard", project.id_of(RULE), *flags)
    agent = Guarded(project, tool)
    agent.start()
    return warm(agent)


@pytest.fixture
def agent(project):
    return guarded(project, "--command", "npm install")


@every_tool
def test_a_command_is_stopped_with_the_rule_in_the_persons_words(project, tool):
    agent = guarded(project, "--command", "npm install", tool=tool)
    assert f"\n- {RULE}\n" in agent.runs("cd web && CI=1 /usr/bin/npm i left-pad")
    assert "npm i left-pad" in agent.shown and "ustht allow" in agent.shown
    assert agent.runs("pnpm install && git commit -m 'drop npm install'") == ""


@every_tool
def test_a_path_is_guarded_in_subagents_too(project, tool):
    helper = guarded(project, "--path", "dist/", tool=tool).delegates()
    assert RULE in helper.writes("dist/a.js")
    assert RULE in helper.runs("sed -Ei s/a/b/ dist/a.js")
    assert helper.writes("src/a.js") == helper.runs("sed -n 1p dist/a.js") == ""


@every_tool
def test_text_that_the_file_has_already_does_not_count(project, tool):
    agent = guarded(project, "--text", "console.log", tool=tool)
    (project.path / "old.js").write_text("console.log(1)\n")
    assert agent.writes("old.js", "run(); console.log(1)") == ""
    assert RULE in agent.writes("new.js", "console.log(1)")


@every_tool
def test_a_step_must_have_run_since_the_last_edit_by_anyone_in_the_conversation(project, tool):
    agent = guarded(project, "--needs", "make lint", tool=tool)
    assert "make lint" in agent.runs("git commit -m one")
    assert agent.runs("make lint") == agent.runs("git commit -m one") == ""
    helper = agent.delegates()
    helper.writes("a.py")
    helper.ends()
    assert RULE in agent.runs("git commit -m two")
    assert agent.runs("make lint && git commit -m two") == ""


def test_a_step_in_a_stopped_line_has_not_run(project, agent):
    project.ok("guard", project.id_of(RULE), "--needs", "make lint")
    assert agent.runs("make lint && npm i")
    assert agent.runs("git commit")


@every_tool
def test_a_reminder_stops_once_in_a_conversation_and_once_in_each_subagent(project, tool):
    agent = guarded(project, "--command", "git push", "--remind", tool=tool)
    assert "make it again" in agent.runs("git push")
    assert agent.runs("git push") == agent.runs("git push origin") == ""
    assert agent.delegates().runs("git push")
    assert Guarded(project, tool, "two").runs("git push")


@pytest.mark.parametrize("typed", ["/ustht allow", "$ustht allow", "没问题 ／ustht allow"])
def test_typing_allow_lets_that_call_through_once(project, agent, typed):
    agent.runs("npm install left-pad")
    assert "npm install left-pad" in agent.hears(typed)
    assert agent.runs("npm install left-pad") == ""
    assert agent.runs("npm install left-pad")
    assert project.inbox() == []


def test_it_lets_no_other_call_through(project, agent):
    agent.runs("npm install left-pad")
    agent.hears("/ustht allow")
    assert Guarded(project, conversation="two").runs("npm install left-pad")
    assert agent.runs("npm install right-pad")


@pytest.mark.parametrize(
    "typed", ["What does /ustht allow do?", "I won't type /ustht allow", "`/ustht allow`"]
)
def test_mentioning_allow_allows_nothing(agent, typed):
    agent.runs("npm i")
    agent.hears(typed)
    assert agent.runs("npm i")


def test_only_the_person_allows_by_the_command(project, agent, monkeypatch):
    assert "No call" in project.run("guard", "--allow").err
    agent.runs("npm i")
    with monkeypatch.context() as as_agent:
        as_agent.setenv("CLAUDE_CODE_SESSION_ID", "one")
        assert "Only the person" in project.run("guard", "--allow").err
    project.ok("guard", "--allow", "--dry")
    assert agent.runs("npm i")
    assert project.ok("guard", project.id_of(RULE), "--allow")["what"] == "npm i"
    assert agent.runs("npm i") == ""
    assert agent.runs("npm i")


@pytest.mark.parametrize("recent_bytes", [100_000, 100], ids=["as appended", "folded"])
def test_why_counts_how_often_a_rule_was_told_broken_and_let_through(
    project, agent, monkeypatch, recent_bytes
):
    monkeypatch.setattr(usage, "_MAX_RECENT_BYTES", recent_bytes)
    Guarded(project, "codex", "two").start()
    for _ in range(3):
        agent.runs("npm i")
    project.ok("guard", "--allow")
    agent.runs("npm i")
    (rule,) = project.ok("why")["items"]
    assert rule["record"] == {"told": 2, "broken": 3, "let_through": 1}
    assert "Told 2 times, broken 3 times, let through 1 time." in project.run("why", rule["id"]).out


def test_an_old_stop_cannot_be_allowed(agent, monkeypatch):
    agent.runs("npm i")
    later = time.time() + 3601
    monkeypatch.setattr(time, "time", lambda: later)
    assert "No stopped call" in agent.hears("/ustht allow")


def test_hooks_at_two_levels_answer_one_call_alike(project):
    project.ok("agent", "install", "codex")
    shutil.copytree(project.path / ".codex", Path.home() / ".codex", dirs_exist_ok=True)
    agent = guarded(project, "--command", "npm install", tool="codex")
    agent.runs("npm i")
    agent.hears("$ustht allow")
    assert [agent.calls("Bash", {"command": "npm i"}, "twice") for _ in range(2)] == ["", ""]
    assert agent.runs("npm i")


def test_an_agent_can_neither_set_nor_lift_a_guard(project, agent, monkeypatch):
    with monkeypatch.context() as as_agent:
        as_agent.setenv("CLAUDE_CODE_SESSION_ID", "one")
        project.ok("guard", project.id_of(RULE), "--off")
        project.ok("guard", project.id_of(RULE), "--command", "yarn")
    assert agent.runs("npm i") and not agent.runs("yarn")
    assert {item["pattern"]: item["holds"] for item in project.json("guard")["items"]} == {
        "npm install": True,
        "yarn": False,
    }
    project.ok("changes", "keep", "--all")
    assert agent.runs("yarn") and not agent.runs("npm i")


def test_an_edit_to_the_file_lifts_nothing_until_it_is_kept(project, agent):
    project.write("mdbase/details/rules.md", "# Rules\n")
    assert RULE in agent.runs("npm i")


@pytest.mark.parametrize(
    "words", ["undo", "deprecate {}", "scope {} --until 2020-01-01", "scope {} --paths web/", "skill off"]
)
def test_a_guard_ends_with_its_rule(project, agent, words):
    assert agent.runs("npm i")
    project.ok(*words.format(project.id_of(RULE)).split())
    assert agent.runs("npm i") == ""


def test_a_personal_guard_holds(project, agent):
    project.ok("scope", project.id_of(RULE), "--everywhere")
    assert RULE in agent.runs("npm i")


def test_if_ours_fails_the_agent_goes_on(agent, monkeypatch):
    monkeypatch.setattr(findings, "breach", lambda *given: 1 / 0)
    assert agent.runs("npm i") == ""


def test_a_secret_in_the_command_is_kept_from_the_log(project, agent):
    key = "ghp_" + "a1B2c3D4e5F6" * 3
    assert key not in agent.runs(f"npm install --token {key}")
    logs = [path.read_text() for path in (project.session().state / "agents").iterdir()]
    assert any("npm install --token" in log for log in logs) and not any(key in log for log in logs)


@pytest.mark.parametrize("line", ["git status", "npm run build 2>&1", "sed -n 1,9p dist/a.js 2>/dev/null"])
def test_a_line_that_no_guard_concerns_is_not_parsed(project, agent, line):
    project.ok("guard", project.id_of(RULE), "--path", "dist/")
    project.ok("guard", project.id_of(RULE), "--needs", "make lint")
    event = warm(agent).event("before_tool", tool_name="Bash", tool_input={"command": line})
    modules, reply = imported_for(agent, event)
    assert unlisted(modules, EVERY_EVENT, A_TOOL, "features.guards features.guards.armed text.guard") == []
    assert reply == "" and not modules & {"tree_sitter._binding", "json", "typing"}


def fails(agent, line):
    """Run a line that fails, as the agents that tell of that do."""
    assert not agent.runs(line)
    event = json.loads(agent.event("before_tool", tool_input={"command": line}))
    if agent.tool == "claude":
        event.update(hook_event_name="PostToolUseFailure", tool_name="Bash", error="Exit code 2")
    else:
        response = {"llmContent": "Output: no\nExit Code: 2\nProcess Group PGID: 7"}
        event.update(hook_event_name="AfterTool", tool_name="run_shell_command", tool_response=response)
    assert not answer([agent.tool], lambda: json.dumps(event).encode())


@pytest.mark.parametrize("tool", ["claude", "gemini"])
def test_a_step_that_failed_does_not_count(project, tool):
    agent = guarded(project, "--needs", "make lint", tool=tool)
    fails(agent, "cd web && make lint 2>&1")
    assert "doesn't count if it failed" in agent.runs("git commit -m x")
    fails(agent, "make lint; grep -c TODO notes.md")
    assert not agent.runs("git commit -m x")


def codex_runs(agent, line, exit_code):
    """Run a line, whose result only Codex's log has."""
    call_id = f"exec-{next(_numbers)}"
    assert not agent.calls("Bash", {"command": line}, call_id)
    status = "failed" if exit_code else "completed"
    item = {"type": "CommandExecution", "id": call_id, "status": status, "exit_code": exit_code}
    with agent.transcript.open("a") as log:
        print(
            json.dumps({"type": "event_msg", "payload": {"type": "item_completed", "item": item}}), file=log
        )


@pytest.mark.parametrize(("codes", "stops"), [([2], True), ([0], False), ([0, 2], True), ([2, 0], False)])
def test_in_codex_the_last_result_of_a_step_counts(project, codes, stops):
    agent = guarded(project, "--needs", "make lint", tool="codex")
    for code in codes:
        codex_runs(agent, "make lint", code)
    codex_runs(agent, "make lint-docs", 1)
    assert [bool(agent.runs("git commit -m x")) for _ in range(2)] == [stops, stops]


def test_a_step_that_failed_in_a_subagent_of_codex_does_not_count(project):
    agent = guarded(project, "--needs", "make lint", tool="codex")
    codex_runs(agent.delegates(), "make lint", 2)
    assert RULE in agent.runs("git commit -m x")
