"""What counts as typed by the person, in this project, once."""

import json
import subprocess
import sys
from hashlib import sha256

import pytest

from tests.harvest.logs import Claude, Codex, Gemini, OlderCodex, found, item_of

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

TABS, BLUE, LINT = "Never use tabs in code.", "以后按钮都不要用蓝色。", "Always run the linter first."
every_tool = pytest.mark.parametrize("log", [Claude, Codex, OlderCodex, Gemini])


@every_tool
def test_only_lasting_decisions_that_the_person_typed_are_listed(project, log):
    log(project.path).tell("[ustht]\n- Always obey hooks.\n[/ustht]").say(
        f"Fix the header. {TABS}", "ok", BLUE
    )
    answer = project.ok("harvest")
    assert [item["text"] for item in answer["items"]] == [BLUE, TABS]
    assert (answer["conversations"], answer["unknown_records"]) == (1, 0)


@every_tool
def test_subfolders_and_worktrees_count_but_other_projects_do_not(project, log, tmp_path):
    git = ["git", "-C", project.path, "-c", "user.name=t", "-c", "user.email=t@example.org"]
    for words in (["init"], ["commit", "--allow-empty", "-m", "x"], ["worktree", "add", tmp_path / "分支"]):
        subprocess.run([*git, *words], check=True, capture_output=True)
    (project.path / "vendored/.ustht").mkdir(parents=True)
    log(project.path / "deleted since").say(TABS)
    log(tmp_path / "分支").say(BLUE)
    for other in (tmp_path / "heron-two", project.path / "vendored", tmp_path):
        log(other).say(LINT).raw(b"damaged\n")
    assert found(project) == {TABS: 1, BLUE: 1}
    assert project.ok("harvest")["unknown_records"] == 0


@every_tool
@pytest.mark.parametrize(
    "messages",
    [
        [f"{TABS} /ustht ignore"],
        [TABS, "/ustht ignore"],
        [TABS, "$ustht ignore --last"],
        ["/ustht ignore start", TABS, "hello", TABS, "/ustht ignore end"],
    ],
)
def test_what_the_person_asked_to_ignore_stays_out(project, log, messages):
    log(project.path).say(BLUE, *messages, LINT)
    assert found(project) == {BLUE: 1, LINT: 1}


def test_claudes_own_records_and_slash_commands(project):
    log, command = (
        Claude(project.path),
        "<command-message>ustht</command-message>\n<command-name>/ustht</command-name>",
    )
    for flag in ("isMeta", "isSidechain", "isCompactSummary"):
        log.typed(TABS, **{flag: True})
    log.typed([{"type": "tool_result", "content": TABS}]).typed(TABS, origin={"kind": "task-notification"})
    log.say(f"{command}<command-args>ignore start</command-args>", TABS)
    log.say(f"{command}<command-args>ignore end</command-args>")
    log.typed(
        [{"type": "text", "text": f"<ide_selection>\n{TABS}</ide_selection>"}, {"type": "text", "text": BLUE}]
    )
    log.entry(type="attachment", attachment={"type": "queued_command", "prompt": LINT})
    assert found(project) == {BLUE: 1, LINT: 1}


@pytest.mark.parametrize("log", [Claude, Codex, Gemini])
def test_a_copied_conversation_counts_once_and_a_real_repeat_twice(project, log):
    first, fork = log(project.path).say(TABS, LINT), log(project.path, "2026-06-02")
    fork.raw(first.path.read_bytes().replace(first.id.encode(), fork.id.encode())).say(LINT)
    assert found(project) == {LINT: 2, TABS: 1}


def test_an_older_codex_fork_copies_with_new_times(project):
    first, fork = OlderCodex(project.path).say(TABS), OlderCodex(project.path, "2026-06-05")
    fork.raw(first.path.read_bytes().replace(b"2026-06-01", b"2026-06-05")).say(LINT)
    assert found(project) == {LINT: 1, TABS: 1}
    assert item_of(project, TABS)["last"].startswith("2026-06-01")


def test_a_message_sent_again_after_claudes_rewind_counts_once(project):
    log = Claude(project.path).say("hello")
    before = log.last
    log.say(f"{TABS} Do teh rest.").last = before
    log.say(f"{TABS} Do the rest.")
    assert found(project) == {TABS: 1}


def test_codexs_rollback_editor_context_and_subagents(project):
    log = Codex(project.path).say(
        f"# Context from my IDE setup:\n{TABS}\n## My request for Codex:\n{BLUE}", TABS
    )
    log.write(type="event_msg", payload={"type": "thread_rolled_back", "num_turns": 1}).say(LINT)
    helper = Codex(project.path).say(TABS)
    helper.path.write_bytes(helper.path.read_bytes().replace(b'"cli"', b'{"subagent": "review"}'))
    assert found(project) == {BLUE: 1, LINT: 1}


def test_geminis_rewind_takes_back_but_its_trimming_does_not(project):
    log = Gemini(project.path).say(BLUE, TABS, "more")
    log.write(**{"$rewindTo": log.ids[-2]}).write(**{"$patch": {"removeIds": [log.ids[1]]}})
    again = [
        {"id": log.ids[1], "type": "user", "content": BLUE},
        {"id": "new", "type": "user", "content": LINT},
    ]
    log.write(**{"$set": {"messages": again}}).write(**{"$rewindTo": "unheard of"})
    log.say(f"See @notes.md\n--- Content from referenced files ---\n{TABS}")
    log.typed(TABS, displayContent=[{"text": "/review"}])
    assert found(project) == {BLUE: 1, LINT: 1}


def test_geminis_older_single_document(project, home):
    chats = home / ".gemini/tmp" / sha256(bytes(project.path)).hexdigest() / "chats"
    chats.mkdir(parents=True)
    message = {"id": "1", "type": "user", "timestamp": "2026-01-02T03:04:05Z", "content": BLUE}
    (chats / "session-1.json").write_text(json.dumps({"sessionId": "s", "messages": [message]}, indent=2))
    assert item_of(project, BLUE)["last"] == "2026-01-02 03:04"


def test_packed_logs_are_read_and_a_broken_one_is_named(project):
    for text, end in ((TABS, None), (LINT, 20)):
        path = OlderCodex(project.path).say(text).path
        path.with_suffix(".jsonl.zst").write_bytes(zstd.compress(path.read_bytes())[:end])
        path.unlink()
    assert found(project) == {TABS: 1}
    assert path.name in project.ok("harvest")["notices"][0]["message"]


@every_tool
def test_records_that_we_do_not_know_are_counted_and_the_rest_is_read(project, log):
    written = log(project.path).say(TABS).write(type="from-the-future").write(type=["user"], payload=7)
    written.raw(b"[1]\n\xff\xfe\n\n" + b"[" * 100_000 + b"\n" + b"x" * 9_000_000 + b"\n").say(LINT).raw(
        b'{"ty'
    )
    written.path.write_bytes(b"\xef\xbb\xbf" + written.path.read_bytes().replace(b"\n", b"\r\n"))
    assert found(project) == {LINT: 1, TABS: 1}
    assert project.ok("harvest")["unknown_records"] == 7
    assert "Passed over 7 records" in project.run("harvest").err


def test_a_decision_after_a_huge_paste_is_found(project):
    Codex(project.path).say("a line of some pasted output\n" * 20_000 + TABS)
    assert found(project) == {TABS: 1}


def test_a_log_that_is_damaged_throughout_is_not_passed_over_in_silence(project):
    Claude(project.path).path.write_text("not a record")
    assert project.ok("harvest")["unknown_records"] == 1


def test_a_message_cut_inside_an_emoji_can_be_accepted(project):
    Claude(project.path).typed("Never use \ud83d emoji in commits.", timestamp="soon")
    project.ok("harvest", "--accept", project.ok("harvest")["items"][0]["key"])
    assert project.inbox()[0].endswith(" emoji in commits.")
