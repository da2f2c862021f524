"""A thought shows the conversation that it came from."""

import pytest

from tests.harvest.logs import Claude, Codex, Gemini
from tests.harvest.test_transcript import TOKEN, pad
from tests.project import DAY
from ustht_tui.text.leaning import leaning_word

AGAIN = "From now on, never do that again."
PUSHED = "I force-pushed to main."


@pytest.fixture(autouse=True)
def in_utc(monkeypatch):
    import time

    with monkeypatch.context() as patch:
        patch.setenv("TZ", "UTC")
        time.tzset()
        yield
    time.tzset()


def reply(log, text):
    if isinstance(log, Claude):
        return log.entry(type="assistant", message={"content": [{"type": "text", "text": text}]})
    if isinstance(log, Codex):
        return log.item("assistant", text)
    return log.write(id=text, type="gemini", content=text)


def said_again(project, Log=Claude):
    log = reply(Log(project.path, DAY).say("Publish the fix."), PUSHED)
    minute = log.count + 1
    log.say(f"Oh no. {AGAIN}")
    project.capture(f"09:{minute:02}", AGAIN)
    return log


def context_of(project, text):
    return project.ok("show", project.id_of(text), "--context")["context"]


@pytest.mark.parametrize("Log", [Claude, Codex, Gemini])
def test_show_gives_the_message_and_the_turn_before_it_also_once_approved_and_restated(project, Log):
    log = said_again(project, Log)
    expected = {"conversation": log.id, "message": f"Oh no. {AGAIN}", "before": PUSHED}
    assert expected.items() <= context_of(project, AGAIN).items()
    project.ok("approve", project.id_of(AGAIN))
    project.ok("restate", project.id_of(AGAIN), "Never force-push.")
    assert expected.items() <= context_of(project, "Never force-push.").items()
    assert PUSHED not in str(project.contents())


def test_it_is_found_in_the_middle_of_a_long_log(project):
    log = Claude(project.path, DAY, hour=7).say(AGAIN)
    for hour in (8, 9, 10, 11):
        log.hour = hour
        for _ in range(3):
            reply(pad(log, 1), f"At {hour}, the token was {TOKEN}")
        log.say(AGAIN)
        if hour == 9:
            project.capture(f"09:{log.count - 2:02}", AGAIN)
    before = context_of(project, AGAIN)["before"]
    assert before.startswith("At 9,")
    assert TOKEN not in before


def test_a_thought_that_the_agent_added_shows_the_message_that_it_answered(project):
    log = Claude(project.path, DAY).say("tabs, ugh")
    call = {"type": "tool_use", "name": "Bash", "input": {"command": "ustht add 'Indent with spaces.'"}}
    log.entry(type="assistant", message={"content": [call]})
    project.capture("09:05", "Indent with spaces.")
    assert context_of(project, "Indent with spaces.")["message"] == "tabs, ugh"


def test_a_log_that_is_gone_or_under_ignore_gives_nothing(project):
    said_again(project).path.unlink()
    Claude(project.path, DAY).say("/ustht ignore start", AGAIN)
    assert context_of(project, AGAIN) is None
    assert "No agent's log has the message" in project.run("show", project.id_of(AGAIN), "--context").out


def test_an_agent_is_not_shown_another_tools_conversation(project, monkeypatch):
    said_again(project, Codex)
    monkeypatch.setenv("CLAUDECODE", "1")
    assert context_of(project, AGAIN) is None


async def test_the_detail_pane_shows_it_and_approving_offers_to_reword(project):
    said_again(project)
    async with project.open() as app:
        await app.sees(PUSHED)
        await app.press("a")
        await app.sees("Reword it first?")
        await app.press("enter")
        assert app.screen.count(PUSHED) >= 1
        await app.type("Never force-push.", "enter")
    assert (project.inbox(), project.filed()) == ([], ["Never force-push."])


async def test_the_same_key_again_approves_it_as_it_is(project):
    project.capture("09:00", AGAIN)
    async with project.open() as app:
        await app.press("a", "a")
    assert project.filed() == [AGAIN]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        (AGAIN, "that"),
        ("Always put new tests there.", "there"),
        ("以后都用第二种", "第二种"),
        ("Remember that there is no staging server.", ""),
        ("In this project, always use pnpm.", ""),
        ("If a test fails, fix it before committing.", ""),
        ("Use this format: type(scope): subject", ""),
        ("Never bind `this` by hand.", ""),
        ("这个项目一律用 pnpm", ""),
    ],
)
def test_a_sentence_leans_on_its_conversation_or_stands_alone(text, word):
    assert leaning_word(text) == word


def test_it_is_found_after_edits_and_approval(project):
    said_again(project)
    project.ok("edit", project.id_of(AGAIN), "Never force-push.")
    project.ok("approve", project.id_of("Never force-push."))
    project.ok("edit", project.id_of("Never force-push."), "Rewrite no shared history.")
    assert context_of(project, "Rewrite no shared history.")["before"] == PUSHED


async def test_the_detail_pane_keeps_it_after_an_edit(project):
    said_again(project)
    async with project.open() as app:
        await app.sees(PUSHED)
        await app.press("e", "ctrl+u")
        await app.type("Rewrite no shared history.", "enter")
        await app.sees(PUSHED)
    assert project.inbox() == ["Rewrite no shared history."]


@pytest.mark.parametrize(("key", "left"), [("enter", [AGAIN]), ("a", [])])
async def test_approving_several_names_those_that_lean(project, key, left):
    project.capture("09:00", AGAIN)
    project.capture("09:01", "Always use pnpm.")
    async with project.open() as app:
        await app.press("g", "space", "space", "a")
        await app.sees("Unclear without the conversation: 1")
        await app.press(key)
    assert project.inbox() == left
