"""Copilot CLI's and OpenCode's events, as the real programs send them, and their installs."""

import json
import subprocess
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.harvest.logs import found
from ustht_tui.agents.copilot import log_path
from ustht_tui.agents.copilot import prompts as copilot_prompts
from ustht_tui.agents.registry import AGENTS
from ustht_tui.hook.answer import answer

both = pytest.mark.parametrize("tool", ["copilot", "opencode"])
RULE = "Prices are in cents"
DECISION = "From now on, never use inline styles."
FOREIGN = "Always run the linter before you stop."
PATCH = "*** Begin Patch\n*** Add File: dist/a.js\n+built\n*** End Patch"


@pytest.fixture
def shop(project):
    subprocess.run(["git", "init", "--quiet"], cwd=project.path, check=True)
    project.ok("instant", "on")
    project.file("rules", RULE)
    return project


def now():
    return datetime.now(UTC).isoformat()


def send(shop, tool, name, **fields):
    usual = {"hook_event_name": name, "session_id": "one", "timestamp": now(), "cwd": str(shop.path)}
    return answer([tool], lambda: json.dumps(usual | fields).encode())


def write_log(*records):
    path = Path(log_path("one"))
    path.parent.mkdir(parents=True)
    path.write_text("".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records))


@pytest.mark.parametrize("order", ["start prompt", "prompt start", "start prompt start"])
@pytest.mark.parametrize("source", ["new", "resume"])
def test_copilot_is_told_once_in_whichever_order_its_first_hooks_run(shop, order, source):
    if source == "resume":
        send(shop, "copilot", "SessionStart", source="new", initial_prompt="hello")
    start = {"source": source, "initial_prompt": "hello", "timestamp": now()}
    events = {
        "start": lambda: send(shop, "copilot", "SessionStart", **start),
        "prompt": lambda: send(shop, "copilot", "UserPromptSubmit", prompt="hello"),
    }
    replies = [json.loads(events[name]() or "{}") for name in order.split()]
    assert sum(RULE in reply.get("additionalContext", "") for reply in replies) == 1
    assert [each["state"] for each in shop.ok("agent", "status")["conversations"]] == ["working"]


@pytest.mark.parametrize(("tool", "code"), [("copilot", 2), ("copilot", 0), ("opencode", 2)])
def test_a_step_that_failed_does_not_count(shop, tool, code):
    shop.ok("guard", shop.id_of(RULE), "--needs", "make lint")
    shell = {"copilot": "Bash", "opencode": "bash"}[tool]
    lint = {"tool_name": shell, "tool_input": {"command": "make lint"}}
    result = {"text_result_for_llm": f"ended with exit code 9\n<shellId: 0 completed with exit code {code}>"}
    send(shop, tool, "SessionStart", source="startup")
    send(shop, tool, "PreToolUse", **lint)
    send(shop, tool, AGENTS[tool].hooks.after_tool_event, **lint, tool_result=result)
    reply = send(shop, tool, "PreToolUse", tool_name=shell, tool_input={"command": "git commit -m x"})
    assert (RULE in reply) == bool(code)


def test_claudes_hook_answers_copilot_only_until_that_has_its_own(shop, monkeypatch):
    monkeypatch.setenv("COPILOT_PROJECT_DIR", str(shop.path))
    assert RULE in json.loads(send(shop, "claude", "SessionStart", source="new"))["additionalContext"]
    shop.ok("agent", "install", "copilot")
    assert send(shop, "claude", "SessionStart", source="new", session_id="two") == ""
    assert [each["tool"] for each in shop.ok("agent", "status")["conversations"]] == ["copilot"]


def test_copilot_is_told_again_after_a_compaction(shop):
    write_log({"type": "session.start"})
    send(shop, "copilot", "SessionStart", source="new", initial_prompt="hello")
    assert RULE not in send(shop, "copilot", "UserPromptSubmit", prompt="hello")
    with open(log_path("one"), "a") as log:
        log.write('{"type":"session.compaction_complete","data":{"success":true}}\n')
    assert RULE in send(shop, "copilot", "UserPromptSubmit", prompt="go on")


@pytest.mark.parametrize("order", ["SessionStart UserPromptSubmit", "UserPromptSubmit SessionStart"])
def test_copilot_is_told_once_when_it_resumes_after_a_compaction(shop, order):
    write_log({"type": "session.start"})
    for name in ("SessionStart", "UserPromptSubmit", "SessionEnd"):
        send(shop, "copilot", name, source="new", prompt="hello")
    with open(log_path("one"), "a") as log:
        log.write('{"type":"session.compaction_complete","data":{"success":true}}\n')
    replies = [send(shop, "copilot", name, source="resume", prompt="go on") for name in order.split()]
    assert sum(RULE in reply for reply in replies) == 1


def test_copilot_gets_our_text_again_only_if_another_hook_hid_it(shop):
    def sending(added):
        event = {
            "sessionId": "one",
            "cwd": str(shop.path),
            "prompt": "ok",
            "transformedPrompt": f"ok {added}",
        }
        reply = answer(["copilot"], lambda: json.dumps(event).encode())
        return json.loads(reply or "{}").get("modifiedTransformedPrompt")

    send(shop, "copilot", "SessionStart", source="new")
    shop.file("plans", "Ship on Friday")
    ours = json.loads(send(shop, "copilot", "UserPromptSubmit", prompt="ok"))["additionalContext"]
    assert sending(ours) is None
    assert sending(FOREIGN) == f"ok {FOREIGN}\n\n{ours}"
    assert send(shop, "copilot", "UserPromptSubmit", prompt="ok") == ""
    assert sending(FOREIGN) is None


@pytest.mark.parametrize(("runner", "is_captured"), [("one", False), ("a-subagent", False), ("two", True)])
def test_copilots_add_is_ignored_where_it_may_come_from_an_ignored_conversation(
    shop, runner, is_captured, monkeypatch
):
    send(shop, "copilot", "UserPromptSubmit", prompt="/ustht ignore start")
    send(shop, "copilot", "UserPromptSubmit", prompt="hello", session_id="two")
    monkeypatch.setenv("COPILOT_CLI", "1")
    monkeypatch.setenv("COPILOT_AGENT_SESSION_ID", runner)
    shop.ok("add", DECISION)
    assert (DECISION in shop.inbox()) == is_captured


@pytest.mark.parametrize("command", ["setup --yes", "agent install"])
def test_installing_says_that_copilot_will_ask(shop, command):
    assert "Copilot CLI will ask before each `ustht add`" in shop.run(*command.split(), "copilot").out


def test_harvest_takes_only_what_was_typed_to_copilot(shop):
    def message(text, **data):
        return {"type": "user.message", "id": text, "data": {"content": text, **data}}

    write_log(
        {"type": "session.start", "data": {"sessionId": "one", "context": {"cwd": str(shop.path)}}},
        message(DECISION),
        message("Always count the zebras.") | {"agentId": "helper"},
        message("Always read the skill first.", source="skill-pdf"),
        message("Never stop before the end.", isAutopilotContinuation=True),
        {"type": "hook.end", "data": {"hookType": "agentStop", "output": {"reason": FOREIGN}}},
        message(FOREIGN),
    )
    assert found(shop) == {DECISION: 1}


@pytest.mark.parametrize(
    ("tool", "name", "arguments"),
    [("copilot", "Edit", PATCH), ("opencode", "apply_patch", {"patchText": PATCH})],
)
def test_a_patch_is_guarded(shop, tool, name, arguments):
    shop.ok("guard", shop.id_of(RULE), "--path", "dist/")
    assert RULE in send(shop, tool, "PreToolUse", tool_name=name, tool_input=arguments)


@pytest.mark.parametrize(
    ("tool", "variable"),
    [
        ("copilot", "COPILOT_AGENT_SESSION_ID"),
        ("copilot", "CLAUDE_CODE_SESSION_ID"),
        ("opencode", "OPENCODE_SESSION_ID"),
        ("claude", "COPILOT_AGENT_SESSION_ID"),
    ],
)
def test_a_prompt_that_an_agents_command_gave_is_not_captured(shop, tool, variable, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("OPENCODE" if tool == "opencode" else "COPILOT_CLI", "1")
        if tool != "claude":
            send(shop, tool, "UserPromptSubmit", prompt=DECISION)
        patch.setenv(variable, "parent")
        send(shop, tool, "UserPromptSubmit", prompt=FOREIGN, session_id="inner")
    assert shop.inbox() == [DECISION] * (tool != "claude")


def test_only_the_typed_parts_of_opencodes_message_are_captured(shop):
    parts = [
        {"type": "text", "text": FOREIGN, "synthetic": True},
        {"type": "file", "url": "file:///notes.md"},
        {"type": "text", "text": f'"{DECISION}"'},
    ]
    send(shop, "opencode", "UserPromptSubmit", parts=parts, arguments=["run", DECISION])
    assert shop.inbox() == [DECISION]


def files_in(folder):
    return {path for path in folder.rglob("*") if path.is_file() and ".ustht" not in path.parts}


@both
def test_uninstalling_takes_all_back(shop, tool):
    before = files_in(shop.path)
    shop.ok("agent", "install", tool)
    (item,) = [item for item in shop.ok("agent", "status")["items"] if item["tool"] == tool]
    assert item["skill"] and item["told"]
    shop.ok("agent", "uninstall", tool)
    assert files_in(shop.path) == before


@pytest.mark.parametrize(
    ("tool", "names"),
    [("copilot", ["hooks/ustht.json"]), ("opencode", ["ustht.json", "plugins/ustht.js"])],
)
def test_setup_writes_into_its_home_and_takes_that_back(bare, tool, names):
    home = AGENTS[tool].home
    bare.ok("setup", "--yes", tool)
    assert files_in(home) == {home / name for name in (*names, "skills/ustht/SKILL.md")}
    bare.ok("setup", "--remove", "--yes")
    assert not home.exists()


def test_the_doctor_misses_opencodes_plugin(shop):
    AGENTS["opencode"].home.mkdir(parents=True)
    shop.ok("agent", "install", "opencode")
    (shop.path / ".opencode/plugins/ustht.js").unlink()
    assert "reach.no_plugin" in [item["code"] for item in shop.json("doctor")["items"]]


def test_no_server_is_promised_to_opencode(shop):
    assert "can't add its MCP server" in shop.run("agent", "install", "opencode", "--mcp").err
    assert not (shop.path / ".opencode").exists()


@pytest.mark.parametrize(("prompt", "typed"), [(FOREIGN, ""), ("Never log emails.", "Never log emails.")])
def test_a_prompt_is_judged_once_copilots_log_has_caught_up(tmp_path, monkeypatch, prompt, typed):
    def append(kind, **data):
        with log.open("a") as file:
            print(json.dumps({"type": kind, "data": data}, separators=(",", ":")), file=file)

    log = tmp_path / "events.jsonl"
    append("hook.start", hookType="userPromptSubmitted", input={"prompt": "Fix the header."})
    clock = SimpleNamespace(
        sleep=lambda _: append("hook.end", hookType="agentStop", output={"reason": FOREIGN})
    )
    monkeypatch.setattr(copilot_prompts, "time", clock)
    assert copilot_prompts.typed_message(prompt, "one", str(log), "") == typed
