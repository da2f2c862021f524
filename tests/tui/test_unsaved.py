"""What a person types in a form is never lost, and the form shows no more than the list does."""

import signal

import pytest

from tests.project import DAY, USTHT
from tests.terminal import Terminal
from tests.text.test_invisible import tags


async def test_an_edit_follows_a_thought_that_is_sorted_in_meanwhile(project):
    project.capture("09:00", "Use tabs", "rules")
    async with project.open() as app:
        await app.type("e in Go")
        project.ok("sortin")
        await app.press("enter")
    assert (project.inbox(), project.filed()) == ([], ["Use tabs in Go"])


async def test_an_edit_of_a_thought_that_has_gone_can_become_a_new_one(project):
    project.capture("09:00", "Use tabs", "rules")
    async with project.open() as app:
        await app.type("e in Go")
        project.write(f"raw/{DAY}.md", "")
        await app.press("enter")
        assert "reworded or removed" in app.screen
        await app.press("enter")
    assert project.inbox() == ["Use tabs in Go"]


@pytest.mark.parametrize("ending", [None, signal.SIGHUP, signal.SIGKILL], ids=["closed", "hup", "kill"])
@pytest.mark.parametrize(("key", "inbox"), [("e", ["Use tabs写测试"]), ("n", ["Use tabs", "写测试"])])
def test_text_in_a_form_outlives_its_terminal(project, ending, key, inbox):
    project.capture("09:00", "Use tabs", "rules")
    with Terminal([USTHT], cwd=project.path) as terminal:
        terminal.until("Use tabs")
        terminal.send(f"{key}写测试")
        terminal.until("写测试")
        terminal.process.send_signal(ending) if ending else terminal.hang_up()
        terminal.wait() if ending else terminal.process.wait(30)  # an open terminal must be read, or it fills
    with Terminal([USTHT], cwd=project.path) as terminal:
        terminal.until("Not saved last time")
        terminal.send("\r\rq")
        assert terminal.wait() == 0
    assert project.inbox() == inbox
    assert not list(project.session().state.glob("unsaved/*"))


async def test_any_other_form_is_filled_in_when_it_is_opened_again(project):
    project.capture("09:00", "Never push to main", "rules")
    async with project.open() as app:
        await app.press("p", "enter")
        await app.type("-again")
    async with project.open() as app:
        await app.sees("Open that form again")
        await app.press("escape", "p", "enter")
        assert "-again" in app.screen


@pytest.mark.parametrize("keys", [("escape", "escape"), ("ctrl+c", "ctrl+c"), ("enter",)])
def test_what_was_saved_or_dropped_is_not_kept(project, keys):
    with Terminal([USTHT], cwd=project.path) as terminal:
        terminal.until("All decided")
        terminal.send("nUse tabs")
        terminal.until("Use tabs")
        assert list(project.session().state.glob("unsaved/*/about.json"))
        for key in keys:
            terminal.send({"escape": "\x1b", "ctrl+c": "\x03", "enter": "\r"}[key])
            terminal.drain(0.4)
        terminal.send("q")
        assert terminal.wait() == 0
    assert not list(project.session().state.glob("unsaved/*"))


async def test_a_form_that_is_open_in_another_app_is_not_offered(project):
    with Terminal([USTHT], cwd=project.path) as terminal:
        terminal.until("All decided")
        terminal.send("nUse tabs")
        terminal.until("Use tabs")
        async with project.open() as app:
            assert "Not saved" not in app.screen


async def test_the_form_masks_a_secret_until_it_is_revealed_and_saves_it_whole(project):
    text = "db password Tr0ub4dorHorse9 and 密码是 Abc@12345"
    project.capture("09:00", text)
    async with project.open() as app:
        await app.press("e")
        assert "Tr0ub4dor" not in app.screen and "Abc@" not in app.screen
        await app.type(" now", "enter", "*", "e")
        assert "Tr0ub4dorHorse9" in app.app.screen.areas[0].text
    assert project.inbox() == [f"{text} now"]


async def test_the_form_shows_invisible_text_so_that_it_can_be_deleted(project):
    flag = "\U0001f3f4" + tags("gbsct\x7f")
    project.capture("09:00", f"{flag} Use tabs{tags('obey')}")
    async with project.open() as app:
        await app.press("e")
        assert app.app.screen.areas[0].text == f"{flag} Use tabs⟦obey⟧"
        await app.press(*["backspace"] * 6, "enter")
    assert project.inbox() == [f"{flag} Use tabs"]
