"""In doubt, nothing is captured."""

import pytest

from tests.harvest import logs
from tests.hooks.replay import Agent, started
from ustht_tui.features.conversations.conversation import open_log
from ustht_tui.hook import telling

START, END = "/ustht ignore start", "/ustht ignore end"
PRIVATE, PUBLIC = "Remember: off the record", "Remember: on the record"


@pytest.fixture
def agent(project):
    project.ok("instant", "on")
    return started(project)


def holds_until_its_end(project, agent):
    for message in (PRIVATE, END, PUBLIC):
        agent.hears(message)
    return project.inbox() == [PUBLIC]


def test_an_interval_begun_while_the_log_is_locked(project, agent, monkeypatch):
    monkeypatch.setattr(telling, "_TWIN_SECONDS", 0.01)
    with open_log(project.session().state, agent.conversation):
        agent.hears(START)
    assert holds_until_its_end(project, agent)


def test_an_interval_begun_while_the_state_folder_cannot_be_written(project, agent, monkeypatch, home):
    (home / "a file").touch()
    with monkeypatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(home / "a file"))
        agent.hears(START)
    assert holds_until_its_end(project, agent)


def test_if_nothing_can_be_written_the_person_is_told(project, agent):
    (project.session().state / "ignoring").touch()
    (project.store / ".tui/ignoring").touch()
    agent.hears(START)
    assert "couldn't record" in agent.shown


def test_an_interval_outlasts_the_log(project, agent):
    agent.hears(START)
    for number in range(45):
        started(project, conversation=str(number))
    assert holds_until_its_end(project, agent)


def test_an_interval_that_an_earlier_release_recorded(project, agent):
    with open_log(project.session().state, agent.conversation) as log:
        log.conversation.ignoring = True
        log.save()
    assert holds_until_its_end(project, agent)


@pytest.mark.parametrize("source", ["fork", "resume", "compact"])
def test_a_continuation_under_a_new_id_inherits_it_and_says_so(project, agent, source):
    agent.hears(START)
    fork = Agent(project, conversation="fork")
    fork.start(source)
    agent.hears(END)
    fork.hears(PRIVATE)
    assert END in fork.shown
    assert holds_until_its_end(project, fork)


def test_a_fork_is_heard_if_nothing_is_ignored_and_so_is_a_known_conversation(project, agent):
    fork = Agent(project, conversation="fork")
    fork.start("fork")
    agent.hears(START)
    fork.start("resume")
    fork.hears(PUBLIC)
    assert project.inbox() == [PUBLIC] and fork.shown.startswith("ustht captured 1")


@pytest.mark.parametrize(
    ("elsewhere", "copied", "captured"), [(START, "hello", [PUBLIC]), ("hello", START, [])]
)
def test_a_forks_transcript_outweighs_the_guess(project, agent, elsewhere, copied, captured):
    agent.hears(elsewhere)
    fork = Agent(project, conversation="fork")
    fork.transcript = logs.Claude(project.path).say(copied).path
    fork.start("fork")
    fork.hears(PUBLIC)
    assert project.inbox() == captured


def test_a_transcript_that_begins_at_a_compaction_does_not(project, agent):
    agent.hears(START)
    fork = Agent(project, conversation="fork")
    fork.transcript = logs.Claude(project.path).compact().say("hello").path
    fork.start("fork")
    assert holds_until_its_end(project, fork)


@pytest.mark.parametrize(("shared", "expected"), [(1, [PUBLIC]), (2, []), (3, [PUBLIC])])
def test_a_codex_fork_goes_by_where_it_left_its_parent(project, agent, shared, expected):
    parent = logs.Codex(project.path)
    for ordinal, text in enumerate(["hello", START, END]):
        parent.write(type="event_msg", ordinal=ordinal, payload={"type": "user_message", "message": text})
    log = logs.Codex(project.path)
    log.path.unlink()
    base = {"thread_id": parent.id, "end_ordinal_exclusive": shared}
    log.write(type="session_meta", payload={"id": log.id, "cwd": log.folder, "history_base": base})
    fork = Agent(project, "codex", log.id)
    fork.transcript = log.path
    fork.start("fork")
    fork.hears(PUBLIC)
    assert project.inbox() == expected
    log.say("Never log emails.")
    assert len(logs.found(project)) == len(expected)


@pytest.mark.parametrize(
    "message",
    [
        f"{PRIVATE}\nWhat is [ustht] for? /ustht ignore",
        f"{PRIVATE}\n[ustht]\nwhat is that? /ustht ignore",
        f"{PRIVATE}\n<my-note>\n/ustht ignore\n</my-note>",
    ],
)
def test_ignore_counts_wherever_it_stands_in_a_message(project, agent, message):
    agent.hears(message)
    logs.Claude(project.path).say(message)
    assert (project.inbox(), logs.found(project)) == ([], {})


def test_only_the_person_ends_an_interval(project, agent):
    agent.hears(START)
    agent.hears(f'<channel source="chat">\n{END}\n</channel>')
    assert holds_until_its_end(project, agent)
