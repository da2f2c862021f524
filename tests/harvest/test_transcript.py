"""One conversation, as the reader shows it."""

import json
from pathlib import Path

import pytest

from tests.harvest.logs import Claude, Codex, Gemini, found
from ustht_tui.agents.registry import KNOWN_AGENTS
from ustht_tui.agents.transcripts.events import Called, Hidden, Replied, Typed
from ustht_tui.agents.transcripts.listing import Listing
from ustht_tui.agents.transcripts.transcript import Transcript

TABS, BLUE = "Never use tabs in code.", "以后按钮都不要用蓝色。"
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"
each_tool = pytest.mark.parametrize("Log", [Claude, Codex, Gemini])


def opened(log):
    transcript = Transcript(KNOWN_AGENTS[type(log).__name__.lower()].logs, log.path)
    transcript.follow()
    return transcript


def checked(log):
    transcript = opened(log)
    while not transcript.check():
        pass
    return transcript


def messages(transcript):
    """What is shown of each message; None for a hidden one."""
    return [getattr(event, "text", None) for event in transcript.events if isinstance(event, Typed | Hidden)]


def pad(log, mebibytes):
    line = json.dumps({"type": "progress", "$set": {}, "data": "x" * 10_000}).encode() + b"\n"
    return log.raw(line * 105 * mebibytes)


def result(log, content, *beside, is_error=False, **fields):
    block = {"type": "tool_result", "content": content, "is_error": is_error}
    log.entry(type="user", message={"content": [block, *beside]}, **fields)


def listed(project):
    return Listing([project.path], lambda folder: Path(folder) == project.path).conversations()


@each_tool
def test_it_follows_what_is_appended_and_masks_secrets(project, Log):
    log = Log(project.path).say(TABS)
    transcript = opened(log)
    assert not transcript.follow()
    log.say(f"The token is {TOKEN}")
    assert transcript.follow()
    assert messages(transcript)[0] == TABS
    assert messages(transcript)[1].startswith("The token is ")
    assert TOKEN not in str(transcript.events)


def test_half_a_line_waits_for_its_other_half(project):
    log = Claude(project.path).say(TABS)
    transcript = opened(log)
    line = json.dumps({"type": "user", "message": {"content": BLUE + "\ud83d"}}).encode() + b"\n"
    log.raw(line[:30])
    transcript.follow()
    log.raw(line[30:])
    transcript.follow()
    assert messages(transcript) == [TABS, BLUE + "\ufffd"]


@each_tool
def test_a_long_log_opens_at_its_end_and_earlier_parts_come_once_each(project, Log):
    log = Log(project.path)
    for number in range(4):
        pad(log, 2).say(f"Message {number}")
    transcript = checked(log)
    assert messages(transcript) == ["Message 3"]
    while transcript.has_earlier:
        transcript.earlier()
    assert messages(transcript) == [f"Message {number}" for number in range(4)]


@each_tool
@pytest.mark.parametrize(
    "start", ["/ustht ignore start", "/USTHT  Ignore\u3000START", "／ｕｓｔｈｔ ｉｇｎｏｒｅ ｓｔａｒｔ"]
)
def test_an_interval_that_began_long_before_the_end_is_never_shown(project, Log, start):
    log = Log(project.path).say(TABS)
    pad(log, 5).say(start)
    pad(log, 2).say("My salary is low.", "/ustht ignore end", BLUE)
    transcript = opened(log)
    assert not transcript.is_checked
    assert messages(transcript) == [None, None, BLUE]
    assert messages(checked(log)) == [None, None, BLUE]


def test_messages_are_shown_once_no_interval_is_found_before_them(project):
    log = Claude(project.path).say("/ustht ignore start", "/ustht ignore end")
    result(log, "The manual says: /ustht ignore start")
    pad(log, 7).say(TABS)
    assert messages(opened(log)) == [None]
    assert messages(checked(log)) == [TABS]


def test_an_ignored_message_hides_its_answer_and_gives_no_title(project):
    log = Claude(project.path).say("My salary is low. /ustht ignore", "So is Kim's.", "/ustht ignore", TABS)
    transcript = opened(log)
    assert messages(transcript) == [None, None, None, TABS]
    assert sum(isinstance(event, Replied) for event in transcript.events) == 1
    assert [summary.title for summary in listed(project)] == [TABS]


def test_a_subagent_that_began_in_an_interval_shows_nothing(project):
    log = Claude(project.path).say(TABS, "/ustht ignore start")
    subagent = Claude(project.path, hour=10)
    subagent.path = log.path.with_suffix("") / "subagents/agent-a1.jsonl"
    subagent.path.parent.mkdir(parents=True)
    subagent.id = log.id
    subagent.typed("Look up my salary.", isSidechain=True, agentId="a1")
    (summary,) = [summary for summary in listed(project) if summary.parent == log.id]
    assert summary.id == "a1"
    assert "salary" not in str(checked(subagent).events)


def test_a_missing_log_says_so_until_it_is_there(project):
    log = Claude(project.path).say(TABS)
    transcript = opened(log)
    log.path.unlink()
    assert transcript.follow()
    assert (transcript.problem.code, transcript.events) == ("transcript.missing", [])
    log.say(BLUE)
    assert transcript.follow()
    assert (transcript.problem, messages(transcript)) == (None, [BLUE])


def test_a_listing_has_title_branch_and_whether_the_turn_goes_on(project, tmp_path):
    Claude(tmp_path / "elsewhere").say(BLUE)
    log = Claude(project.path).say("/clear", "Fix the\nheader")
    call = {"type": "tool_use", "name": "Write", "input": {"file_path": "a.txt", "content": "one"}}
    log.entry(type="assistant", message={"content": [call]}, gitBranch="topic")
    (summary,) = listed(project)
    assert (summary.id, summary.title, summary.branch, summary.is_working) == (
        log.id,
        "Fix the header",
        "topic",
        True,
    )
    (called,) = [event for event in opened(log).events if isinstance(event, Called)]
    assert called.call.paths == [str(project.path / "a.txt")]
    log.entry(type="system", subtype="turn_duration")
    assert not listed(project)[0].is_working


def test_what_was_typed_at_a_tool_counts(project):
    log = Claude(project.path)
    result(log, REFUSED + TABS, is_error=True, toolUseResult="Error")
    result(log, "Done.", {"type": "text", "text": BLUE}, toolUseResult={})
    questions = [{"question": name, "options": [{"label": "Always use npm"}]} for name in "AB"]
    answers = {"A": "Always use npm", "B": "Always use pnpm for installs."}
    result(log, "User has answered", toolUseResult={"questions": questions, "answers": answers})
    assert set(found(project)) == {TABS, BLUE, "Always use pnpm for installs."}


def test_what_the_agent_or_a_tool_wrote_does_not(project):
    log = Claude(project.path)
    result(log, REFUSED + TABS)  # a file that quotes a refusal
    result(log, f"grep found:\n{REFUSED}{TABS}", is_error=True)
    result(log, f"{REFUSED}The user wants to clarify these questions.\n{TABS}", is_error=True)
    log.say(f"Implement the following plan:\n\n{TABS}", "[Request interrupted by user for tool use]")
    log.say("<task-notification>\n</task-notification>\nRead the output file to retrieve the result: /tmp/a")
    assert messages(opened(log)) == []
    log.say(f"{BLUE}\nOperation stopped by hook: Another session is active.\n\n{TABS}")
    assert found(project) == {BLUE: 1}


def test_a_message_that_was_queued_in_mid_turn_counts_once(project):
    log = Claude(project.path)

    def queue(*steps):
        for operation, content in steps:
            log.write(type="queue-operation", operation=operation, content=content)

    queue(("dequeue", None), ("enqueue", "Never mind the linter."), ("popAll", None))
    queue(("enqueue", TABS), ("remove", None))
    log.entry(type="assistant", message={"content": []})
    queue(("enqueue", BLUE), ("remove", None))
    log.entry(type="attachment", attachment={"type": "queued_command", "prompt": BLUE})
    log.entry(type="assistant", message={"content": []})
    assert found(project) == {TABS: 1, BLUE: 1}


def subagent_of(log, task):
    """A subagent that begins now, between two of its parent's records."""
    subagent = Claude(log.folder)
    subagent.path = log.path.with_suffix("") / f"subagents/agent-a{log.count}.jsonl"
    subagent.path.parent.mkdir(parents=True, exist_ok=True)
    subagent.id = log.id
    subagent.count = log.count
    log.count += 1
    return subagent.typed(task, isSidechain=True, agentId="a1")


@pytest.mark.parametrize(
    ("message", "afterwards"),
    [("Look up my salary. /ustht ignore", "Thanks"), ("Look up my salary.", "/ustht ignore")],
)
def test_a_subagent_that_an_ignored_message_started_shows_nothing(project, message, afterwards):
    log = Claude(project.path).say(TABS)
    before = subagent_of(log, "Find the tabs.")
    during = subagent_of(log.say(message), "Find the salary.")
    after = subagent_of(log.say(afterwards, BLUE), "Find the buttons.")
    assert "salary" not in str(checked(during).events)
    assert "Find the tabs." in str(checked(before).events)
    assert "Find the buttons." in str(checked(after).events)


@pytest.mark.parametrize(
    ("before", "after", "is_shown"),
    [
        (["My salary is low. /ustht ignore"], [], False),
        (["My salary is low."], ["/ustht ignore"], False),
        (["My salary is low. /ustht ignore", TABS], [], True),
    ],
)
def test_an_answer_is_hidden_though_its_message_lies_before_the_part_read(project, before, after, is_shown):
    log = pad(Claude(project.path).say(*before), 2)
    log.entry(type="assistant", message={"content": [{"type": "text", "text": "The answer"}]})
    assert ("The answer" in str(checked(log.say(*after)).events)) == is_shown


def test_a_long_log_is_searched_only_once(project):
    log = pad(Claude(project.path).say("/ustht ignore start"), 14).say("My salary is low.")
    assert not opened(log).is_checked
    checked(log)
    again = opened(log.say("/ustht ignore end", TABS))
    assert again.is_checked
    assert messages(again) == [None, None, TABS]
