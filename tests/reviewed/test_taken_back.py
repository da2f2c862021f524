"""An agent isn't shown what the person took back or told another tool, and can't reword a thought unseen."""

import pytest

from tests.harvest.logs import Claude, Gemini
from tests.hooks.replay import started
from tests.reviewed.people import as_agent
from ustht_tui.agents.running import OTHER, RunningAgent
from ustht_tui.commands.execution import run_words
from ustht_tui.config.settings import user_config

PRIVATE = "Never tell my manager about my interview."
LEFT_OUT = "session.ignored_left_out"
REFUSED = "session.ignored_refused"


def codes(answer):
    return [notice["code"] for notice in answer.get("notices", ())]


def texts(answer):
    return [item["text"] for item in answer["items"]]


@pytest.fixture
def claude(ruled):
    """A conversation in which the person has taken a sentence back."""
    agent = started(ruled)
    agent.hears(PRIVATE)
    agent.hears("/ustht ignore")
    assert ruled.ignored() == [PRIVATE]
    return agent


@pytest.mark.parametrize(
    "command", ["search manager", "log", "ignore show", "ignore --text=other --dry", "harvest --all"]
)
def test_an_agent_is_told_that_ignored_thoughts_were_left_out(ruled, claude, command):
    Claude(ruled.path).say(PRIVATE)
    assert PRIVATE in ruled.run(*command.split()).out
    with as_agent():
        for answer in (ruled.ok(*command.split()), ruled.ok("run", command)):
            assert "interview" not in str(answer)
            assert LEFT_OUT in codes(answer)


@pytest.mark.parametrize(
    "command",
    [
        "show ID",
        "restore ID",
        "approve ID",
        "edit ID other --dry",
        "restate ID other",
        "promote ID",
        "purge ID --dry",
        "propose move ID plans --reason why",
        "undo",
        "undo --dry",
    ],
)
def test_an_agent_can_neither_name_an_ignored_thought_nor_bring_it_back(ruled, claude, command):
    words = command.replace("ID", ruled.id_of(PRIVATE)).split()
    with as_agent("gemini"):
        assert ruled.json(*words)["error"]["code"] == REFUSED
    assert ruled.ignored() == [PRIVATE]


def test_the_person_can_type_the_command(ruled, claude):
    claude.hears("/ustht ignore show")
    with as_agent():
        assert texts(ruled.ok("run", "/ustht ignore show")) == [PRIVATE]
    claude.hears("/ustht undo")
    with as_agent():
        ruled.ok("run", "/ustht undo")
    assert ruled.inbox() == [PRIVATE]


def test_the_log_leaves_out_earlier_wordings_too(ruled):
    edited = ruled.ok("edit", ruled.ok("add", PRIVATE)["id"], "Keep quiet")
    ruled.ok("ignore", edited["id"])
    with as_agent():
        log = ruled.run("log").out
    assert "Prices are in cents" in log
    assert "interview" not in log
    assert "quiet" not in log


def test_the_doctor_quotes_no_ignored_thought_to_an_agent(ruled):
    ruled.ok("ignore", "--text", "For the interview use password: Zx81kLmq0aa")
    assert "interview" in str(ruled.ok("doctor"))
    with as_agent():
        answer = ruled.ok("doctor")
    assert "interview" not in str(answer)
    assert LEFT_OUT in codes(answer)


def test_watch_tells_an_agent_only_that_something_was_ignored(ruled):
    id = ruled.ok("add", PRIVATE)["id"]
    with as_agent():
        stream = run_words(ruled.session(), ["watch"]).stream
    next(stream)
    ruled.ok("ignore", id)
    assert next(stream).data == {"event": "withheld"}
    ruled.ok("add", "Use tabs")
    assert next(stream).data["text"] == "Use tabs"
    stream.close()


def test_an_agent_harvests_only_its_own_tools_logs_until_allowed_more(ruled):
    Claude(ruled.path).say(PRIVATE)
    Gemini(ruled.path).say("Never use tabs.")
    started(ruled, "gemini").hears("/ustht harvest")
    with as_agent("gemini"):
        for answer in (ruled.ok("harvest"), ruled.ok("harvest", "--all")):
            assert texts(answer) == ["Never use tabs."]
            assert "harvest.withheld" in codes(answer)
        user_config().parent.mkdir(parents=True, exist_ok=True)
        user_config().write_text('[memory]\nreaders = ["gemini"]\n')
        answer = ruled.ok("harvest")
    assert PRIVATE in texts(answer)
    assert "harvest.withheld" not in codes(answer)


@pytest.mark.parametrize("words", [["edit", "Always use tabs"], ["split", "Never", "use tabs"]])
def test_an_agents_rewording_keeps_the_persons_words(ruled, words):
    command, *wordings = words
    id = ruled.ok("add", "Never use tabs")["id"]
    with as_agent():
        ruled.ok(command, id, *wordings)
    inbox = ruled.ok("raw")
    assert texts(inbox) == wordings
    assert {item["original"] for item in inbox["items"]} == {"Never use tabs"}
    ruled.ok("undo")
    ruled.ok(command, id, *wordings)
    assert {item["original"] for item in ruled.ok("raw")["items"]} == {None}


@pytest.mark.parametrize("tool", ["claude", "codex", "gemini"])
def test_an_agents_add_obeys_its_conversations_interval(ruled, tool):
    agent = started(ruled, tool)
    agent.hears("/ustht ignore start")
    with as_agent(tool):
        ruled.ok("add", "Never tell Bob")
    ruled.ok("add", "From the shell")
    started(ruled, tool, "two")
    with as_agent(tool, CLAUDE_CODE_SESSION_ID="two", CODEX_SESSION_ID="two"):
        ruled.ok("add", "From another conversation")
    agent.hears("/ustht ignore end")
    with as_agent(tool):
        ruled.ok("add", "Afterwards")
    assert ruled.ignored() == ["Never tell Bob"]
    assert ruled.inbox() == ["From the shell", "From another conversation", "Afterwards"]


def test_an_unnamed_agent_obeys_the_latest_conversations_interval(ruled):
    started(ruled, "codex").hears("/ustht ignore start")
    session = ruled.session()
    session.started_by = RunningAgent(OTHER)
    run_words(session, ["add", "Never tell Bob"])
    assert ruled.ignored() == ["Never tell Bob"]
