"""What goes to which tool, and what happens when the tool fails."""

import json

import pytest

from tests.harvest.logs import Claude, Codex, Gemini
from ustht_tui.agents import JUDGE_VARIABLE
from ustht_tui.features.assist import asking, conversations, neighbours
from ustht_tui.hook.answer import answer

KEY = "sk-ant-api03-Zx81kLmq0Rt7Vb2Nw9Yc4Hd6Jf3Gs5Pa"


def test_it_first_says_which_tool_gets_what(project, judge):
    project.capture("10:00", "Use pnpm")
    ran = project.run("assist", "inbox")
    assert ran.status == 1
    assert ran.out.startswith("Claude Code gets 1 thought with")
    assert " tokens in 1 request" in ran.out
    assert judge.calls == []


def test_dry_prints_what_would_be_sent(project, judge):
    project.capture("10:00", "按钮不要用蓝色")
    printed = project.run("assist", "inbox", "--dry").out
    assert judge.calls == []
    judge.answers({"id": "t1", "verdict": "drop"})
    project.ok("assist", "inbox", "--yes")
    assert "按钮不要用蓝色" in judge.sent()
    assert judge.sent() in printed


@pytest.mark.parametrize("job", ["inbox", "rules", "conversations"])
def test_secrets_and_what_was_ignored_never_go(project, judge, job):
    project.file("rules", "Use pnpm", f"The key is {KEY}")
    project.capture("09:02", f"Deploy with {KEY}")
    project.capture("09:02", "Use tabs")
    project.capture("09:02", "My boss is a heron")
    project.ok("ignore", project.id_of("My boss is a heron"))
    (project.path / "AGENTS.md").write_text(f"- Never lose {KEY}\n- My boss is a heron\n")
    Claude(project.path).say(
        "Use tabs. My boss is a heron.",
        f"Use pnpm with {KEY}",
        "/ustht ignore start",
        "Never feed the egret",
        "/ustht ignore end",
        "Never feed the stork",
        "/ustht ignore --last",
    )
    judge.says("?")
    project.run("assist", job, "--yes", "--reveal")
    assert "Use pnpm" in judge.sent()
    for private in (KEY[-4:], "heron", "egret", "stork"):
        assert private not in judge.sent()


def test_a_conversation_goes_only_to_its_own_tool(project, judge):
    Claude(project.path).say("to the heron")
    Codex(project.path).say("to the egret")
    Gemini(project.path).say("to the stork")
    judge.answers()
    ran = project.run("assist", "conversations", "--yes")
    assert "heron" in judge.sent("claude") and "heron" not in judge.sent("codex")
    assert "egret" in judge.sent("codex") and "egret" not in judge.sent("claude")
    assert "stork" not in judge.sent()
    assert "Conversations with Gemini CLI that are not sent: 1" in ran.err

    assert project.ok("assist", "conversations", "--with", "codex")["requests"] == []
    others = ("assist", "conversations", "--with", "codex", "--others")
    assert "Codex also gets what you typed to Gemini CLI" in project.run(*others).out
    project.ok(*others, "--yes")
    assert "stork" in judge.sent("codex")


def test_a_thought_takes_its_conversation_only_to_that_tool(project, judge):
    Claude(project.path).say("Which egret?", "The second one. Always do that.")
    project.capture("09:05", "Always do that.")
    assert "The second one" in project.run("assist", "inbox", "--dry").out
    elsewhere = project.run("assist", "inbox", "--dry", "--with", "codex").out
    assert "Always do that" in elsewhere
    assert "The second one" not in elsewhere


def test_one_tools_personal_file_goes_to_no_other(project, judge):
    project.file("rules", "Use pnpm")
    (project.path / "CLAUDE.local.md").write_text("- Never wake the heron.\n")
    assert "heron" in project.run("assist", "rules", "--dry", "--with", "claude").out
    assert "heron" not in project.run("assist", "rules", "--dry", "--with", "codex").out


def test_nothing_is_paid_for_twice(project, judge):
    project.file("rules", "Use pnpm", "Use tabs")
    judge.answers()
    project.ok("assist", "rules", "--yes")
    assert "nothing new" in project.run("assist", "rules", "--yes").out
    assert len(judge.calls) == 1
    project.file("rules", "Use npm")
    earlier, new = project.run("assist", "rules", "--dry").out.split("## new")
    assert "Use pnpm" in earlier and "Use pnpm" not in new
    assert "Use npm" in new


def test_finished_batches_outlast_a_limit(project, judge, monkeypatch):
    monkeypatch.setattr(conversations, "_MESSAGES_PER_BATCH", 1)
    Codex(project.path).say("We deploy on Fridays", "second")
    judge.answers({"id": "m1", "quote": "We deploy on Fridays"})
    judge.says("working\nERROR: You've hit your usage limit.\nbye", status=1)
    judge.answers()
    ran = project.run("assist", "conversations", "--yes")
    assert ran.status == 1
    assert ran.err.count("\n") == 1
    assert "usage limit" in ran.err and "kept: 1" in ran.err
    assert len(project.ok("assist", "conversations", "--yes")["items"]) == 1
    assert judge.sent().count("Fridays") == 1


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Sure! Keep it.",
        '{"answers": [{"id": "t1", "verdict": "keep"',
        '{"answers": {"id": "t1"}}',
        '{"answers": []}',
        '{"answers": [7, null]}',
        '{"answers": ' + "[" * 100_000,
        '{"answers": [{"id": "t9", "verdict": "drop", "reason": "No."}]}',
        '{"answers": [{"id": ["t1"], "verdict": "drop", "reason": "No."}]}',
        '{"answers": [{"id": "t1", "verdict": "purge", "reason": "No."}]}',
        '{"answers": [{"id": "t1", "verdict": "keep", "reason": "So.", "replaces": ["r5"]}]}',
        '{"answers": [{"id": "t1", "verdict": "keep", "reason": "So.", "paths": ["../../etc"]}]}',
        '{"answers": [{"id": "t1", "verdict": "keep", "reason": "So.", "wording": "a\\u001b[2J"}]}',
        json.dumps({"answers": [{"id": "t1", "verdict": "keep", "reason": "So.", "wording": f"Use {KEY}"}]}),
    ],
    ids=lambda text: text[-24:],
)
def test_nonsense_gives_one_line_and_no_change(project, judge, text):
    project.capture("10:00", "Use pnpm")
    before = project.contents()
    judge.says(text)
    ran = project.run("assist", "inbox", "--yes")
    assert ran == (1, "", "ustht: Claude Code's answer is not what was asked for, so none of it is used.\n")
    assert project.contents() == before
    assert project.ok("assist", "inbox", "--dry")["requests"]


def test_an_answer_may_stand_in_a_fence_and_what_it_skips_is_asked_again(project, judge):
    project.capture("10:00", "Use pnpm")
    project.capture("10:01", "Use tabs")
    judge.says(
        'Here {you} are:\n```json\n{"answers": [{"id": "t1", "verdict": "drop", "reason": "No."}]}\n```'
    )
    assert len(project.ok("assist", "inbox", "--yes")["items"]) == 1
    assert [request["count"] for request in project.ok("assist", "inbox", "--dry")["requests"]] == [1]


def test_a_missing_tool_and_a_slow_one_give_one_line(project, judge, monkeypatch):
    project.capture("10:00", "Use pnpm")
    assert project.json("assist", "inbox", "--with", "gemini")["error"]["code"] == "assist.missing"
    monkeypatch.setattr(asking, "MINUTES", 0.005)
    judge.says("late", after=60)
    assert project.json("assist", "inbox", "--yes")["error"]["code"] == "assist.timed_out"
    monkeypatch.setenv("PATH", "")
    assert project.json("assist", "inbox", "--yes")["error"]["code"] == "assist.no_tool"


def test_an_agent_can_neither_run_it_nor_read_its_answers(project, judge, monkeypatch):
    Codex(project.path).say("We deploy on Fridays")
    judge.answers({"id": "m1", "quote": "We deploy on Fridays"})
    project.ok("assist", "conversations", "--yes")
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "one")
    for flag in ("--yes", "--dry", "--accept-all"):
        assert project.run("assist", "conversations", flag).status == 1
    assert project.json("assist", "conversations")["error"]["code"] == "assist.persons_only"
    assert project.ok("resort", "--dry")["items"] == []
    assert len(judge.calls) == 1


def test_readonly_sends_nothing(project, judge):
    project.capture("10:00", "Use pnpm")
    assert project.run("--readonly", "assist", "inbox", "--yes").status == 1
    assert judge.calls == []


def test_our_hooks_neither_hear_nor_tell_the_judge(project, monkeypatch):
    project.file("rules", "Use pnpm")
    project.ok("instant", "on")
    event = {"hook_event_name": "UserPromptSubmit", "session_id": "one", "cwd": str(project.path)}
    given = json.dumps({**event, "prompt": "From now on, never use tabs."}).encode()
    monkeypatch.setenv(JUDGE_VARIABLE, "1")
    assert answer(["claude"], lambda: given) == ""
    assert project.inbox() == []
    monkeypatch.delenv(JUDGE_VARIABLE)
    assert answer(["claude"], lambda: given)
    assert project.inbox()


def test_past_the_limit_a_rule_meets_those_nearest_in_wording(project, judge, monkeypatch):
    project.file("rules", "Install packages with pnpm", *(f"Heron number {n} wades" for n in range(30)))
    judge.answers()
    project.ok("assist", "rules", "--yes")
    monkeypatch.setattr(neighbours, "BATCH_TOKENS", 50)
    project.file("rules", "Install packages with yarn")
    ran = project.run("assist", "rules", "--dry")
    assert "pnpm" in ran.out and "Heron" not in ran.out
    assert "nearest in wording" in ran.err


def test_all_of_a_long_log_is_read(project, judge):
    log = Codex(project.path).say("the first heron")
    log.item("assistant", "x" * 3_000_000).say("the last egret")
    printed = project.run("assist", "conversations", "--dry").out
    assert "heron" in printed and "egret" in printed
