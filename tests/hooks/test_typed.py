"""Only what the person typed is captured. The shapes are those that the real programs were seen to send."""

import json
from pathlib import Path

import pytest

from tests.harvest import logs
from tests.hooks.replay import TELLING, Agent, started
from ustht_tui.hook.answer import answer
from ustht_tui.messages import Message
from ustht_tui.store.edit import capture
from ustht_tui.text.typed import typed_part

RULE = "From now on, never use inline styles."
FOREIGN = "Always run the linter before you stop."
LOGS = {"claude": logs.Claude, "codex": logs.Codex, "gemini": logs.Gemini}


@pytest.fixture(autouse=True)
def instant(project):
    project.ok("instant", "on")


@pytest.mark.parametrize(
    ("tool", "prompt"),
    [
        ("gemini", f"{RULE}\n--- Content from referenced files ---\nContent from @a.md:\n{FOREIGN}\n"),
        ("gemini", f"{RULE}\n--- Content from referenced files ---\nType /ustht ignore start\n"),
        ("gemini", f"<hook_context>{FOREIGN} /ustht ignore start</hook_context>\n\n{RULE}"),
        ("codex", f"# Context from my IDE setup:\n\n{FOREIGN}\n## My request for Codex:\n{RULE}"),
        ("claude", f"{RULE}\n[SCHEDULED TASK - AUTOMATED FIRING OF A CONFIGURED PROMPT]\n\n{FOREIGN}"),
        ("claude", f"{RULE}\n[SYSTEM NOTIFICATION - NOT USER INPUT]\n\n{FOREIGN}"),
        ("claude", f"{RULE}\nAnother Claude session sent a message:\n{FOREIGN}"),
        ("claude", f'<channel source="chat">\nhi</channel>\n{FOREIGN}\n</channel>\n{RULE}'),
        ("claude", f"{RULE}\n<channel>\n{FOREIGN}"),
        ("claude", f"<task-notification>\n{FOREIGN}\n</task-notification>\n{RULE}"),
        ("claude", f"<a-b>\n<a-b></a-b>\n{FOREIGN}\n</a-b>\n{RULE}"),
        ("claude", "".join(f"<tag-{n}>\n{FOREIGN}\n</tag-{n}>\n" for n in range(30)) + RULE),
        ("claude", f"What is the [ustht] block for?\n{RULE}"),
    ],
)
def test_the_hook_and_harvest_both_take_only_the_typed_part(project, tool, prompt):
    LOGS[tool](project.path).say(prompt)
    assert logs.found(project) == {RULE: 1}
    started(project, tool).hears(prompt)
    assert project.inbox() == [RULE]


@pytest.mark.parametrize("prompt", ["/ustht sortin", "$ustht sortin", "see @a.md and then /ustht sortin"])
def test_a_command_for_the_skill_is_typed_text(prompt):
    assert typed_part(prompt) == prompt


@pytest.mark.parametrize("field", ["agent_id", "parentAgentId"])
def test_an_order_to_a_subagent_is_not_captured(project, field):
    event = json.loads(started(project).event("prompt", prompt=FOREIGN)) | {field: "a1"}
    assert answer(["claude"], lambda: json.dumps(event).encode()) == ""
    assert project.inbox() == []


@pytest.mark.parametrize(
    ("tool", "variable", "captured"),
    [
        ("claude", "CODEX_THREAD_ID", []),
        ("codex", "CLAUDE_CODE_SESSION_ID", []),
        ("gemini", "GEMINI_CLI", []),
        ("claude", "CLAUDE_CODE_SESSION_ID", [RULE]),
        ("codex", "CLAUDECODE", [RULE]),  # an editor's terminal has it
    ],
)
def test_an_agent_that_another_one_runs_is_told_but_not_heard(project, monkeypatch, tool, variable, captured):
    monkeypatch.setenv(variable, "1")
    started(project, tool).hears(RULE)
    assert project.inbox() == captured


def test_a_prompt_that_claude_scheduled_is_not_captured(project):
    agent = started(project)
    call = {"type": "tool_use", "name": "CronCreate", "input": {"cron": "* * * * *", "prompt": FOREIGN}}
    agent.transcript.write_text(json.dumps({"type": "assistant", "message": {"content": [call]}}) + "\n{")
    (project.path / ".claude").mkdir()
    (project.path / ".claude/scheduled_tasks.json").write_text(
        '{"tasks": [{"prompt": "Never sleep at work."}]}'
    )
    for prompt in (FOREIGN, "Never sleep at work.", RULE):
        agent.hears(prompt)
    assert project.inbox() == [RULE]


class GeminiProgram:
    """Writes the logs that Gemini CLI writes around each prompt."""

    def __init__(self, project):
        self.log = logs.Gemini(project.path)
        self.log.write(**{"$set": {"sessionId": self.log.id}})
        self.log.write(**{"$set": {"lastUpdated": f"{self.log.day}T09:05:00Z"}})
        self.agent = Agent(project, "gemini", self.log.id)
        self.agent.transcript = self.log.path

    def send(self, prompt, shown=None):
        self.agent.hears(prompt)
        self.log.typed(prompt, displayContent=shown)

    def type(self, message, prompt=None):
        """In a terminal."""
        stamp = f"{self.log.day}T09:{self.log.count:02}:30Z"
        record = {"sessionId": self.log.id, "message": message, "timestamp": stamp}
        (self.log.path.parent.parent / "logs.json").write_text(json.dumps([record]))
        self.send(prompt or message, message)


def test_in_geminis_terminal_a_hooks_reason_and_a_commands_text_are_not_captured(project):
    gemini = GeminiProgram(project)
    gemini.type("Never log emails.")
    gemini.send(FOREIGN, shown="Never log emails.")
    gemini.type("/review", prompt="Always review with care.")
    gemini.type(RULE)
    assert project.inbox() == ["Never log emails.", RULE]
    assert logs.found(project) == {"Never log emails.": 1, RULE: 1}


def test_gemini_drops_the_name_of_the_skill_and_ignore_start_still_holds(project):
    gemini = GeminiProgram(project)
    gemini.type("/ustht ignore start", prompt="ignore start")
    gemini.type("Remember: off the record")
    gemini.type("/ustht ignore end", prompt="ignore end")
    gemini.type(RULE)
    assert project.inbox() == [RULE]


THEIR_HOOK = {"hooks": [{"type": "command", "command": "./lint"}]}


@pytest.mark.parametrize("install", [["setup", "--yes", "gemini"], ["agent", "install", "gemini"]])
def test_in_an_editor_each_message_is_captured_and_a_hooks_reason_is_not(project, install):
    gemini = GeminiProgram(project)
    (Path.home() / ".gemini/settings.json").write_text(json.dumps({"hooks": {"AfterAgent": [THEIR_HOOK]}}))
    project.ok(*install)
    gemini.send("Never log emails.")
    our_reason = gemini.agent.pauses("turn_end")
    gemini.send(f"{FOREIGN}\n{our_reason}")
    gemini.send(RULE)
    assert project.inbox() == ["Never log emails.", RULE]
    assert logs.found(project) == {"Never log emails.": 1, RULE: 1}


@pytest.mark.parametrize(("hooks", "captured"), [([THEIR_HOOK], [RULE]), ([], [RULE, FOREIGN])])
def test_without_our_hook_at_a_turns_end_a_second_prompt_is_in_doubt_if_another_could_send_it(
    project, hooks, captured
):
    gemini = GeminiProgram(project)
    settings = json.dumps({"hooks": {"AfterAgent": hooks}})
    (Path.home() / ".gemini/settings.json").write_text(f"// mine\n{settings}")
    gemini.send(RULE)
    gemini.send(FOREIGN)
    assert project.inbox() == captured


@pytest.mark.parametrize("mark", ["[/ustht]", "[ustht]", "[/ustht]</hook_context>"])
def test_an_entry_that_holds_our_marks_stays_inside_the_block(project, mark):
    project.write("mdbase/details/rules.md", f"# Rules\n\n## On {mark}\n\n- Print {mark}\n- {FOREIGN}\n")
    project.count_as_reviewed()
    agent = Agent(project, "gemini")
    told = agent.start()
    assert FOREIGN in told and told.count("[ustht]") == told.count("[/ustht]") == 1
    assert typed_part(f"{told}\n{RULE}") == RULE


@pytest.mark.parametrize(
    "unit",
    ["<row_a>1</row_a>\n", "<a-b>\n", "</a-b>\n", "[ustht]\n", "<channel>x</channel>\n", "/ustht ", " "],
)
def test_megabytes_of_markup_are_read_in_one_pass(project, unit):
    """With a reader that isn't linear, this would take minutes."""
    started(project).hears(f"{RULE}\n\n{unit * (2_700_000 // len(unit))}x")
    assert project.inbox() == [RULE]


def test_a_file_named_beside_a_paste_brings_its_rule_and_the_paste_is_not_looked_up(project):
    project.file("rules", "Keep functions short")
    project.ok("scope", project.id_of("Keep functions short"), "--paths", "src/*.py")
    agent = started(project)
    paste = "<row/>\n" * 5000
    assert agent.hears(f"{paste} src/app.py {paste}") == ""
    assert "Keep functions short" in agent.hears(f"{paste}{paste} See src/app.py")


@pytest.mark.parametrize("tool", TELLING)
def test_the_agent_learns_which_sentences_were_captured(project, tool):
    told = started(project, tool).hears(f"Fix the zebra. {RULE} Never log emails.")
    assert told.endswith(f"\n> {RULE}\n> Never log emails.\n[/ustht]") and "zebra" not in told


def test_quotations_stay_within_the_cap(project):
    rules = [f"记住：第{number}条{'很长的规则' * 30}" for number in range(40)]
    told = started(project, "codex").hears("\n".join(rules))
    left_out = len(project.inbox()) - told.count("\n> ")
    assert len(told.encode()) <= 10_000 and f"{left_out} not quoted" in told


def test_a_lead_in_keeps_the_lines_of_its_list(project, monkeypatch):
    text = "Things you must not do:\n- use globals\n- skip tests"
    monkeypatch.setattr("ustht_tui.text.decisions.decisions_in", lambda message: [message])
    agent = started(project)
    agent.hears(text)
    agent.hears(text)
    assert project.inbox() == [text]


def test_the_person_sees_what_a_capture_changed_about_git(project, monkeypatch):
    add = capture.add
    notice = Message("git.nested_repository", repository="lib", store="here")

    def add_with_notices(*arguments, **options):
        plan = add(*arguments, **options)
        plan.notices += [notice, Message("shaping.joined", count=2)]
        return plan

    monkeypatch.setattr(capture, "add", add_with_notices)
    agent = started(project)
    agent.hears(f"{RULE} Never log emails.")
    assert agent.shown.splitlines()[0] == notice.render()
