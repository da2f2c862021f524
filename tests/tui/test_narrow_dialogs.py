"""Beside an agent the app has 50 to 70 columns, and no dialog may lose a key there."""

import pytest
from rich.text import Text

from tests.project import Project
from ustht_tui.commands.actions import ACTIONS, EVERYWHERE, MOVEMENT, PANES
from ustht_tui.messages import Message, set_language
from ustht_tui.tui import demo
from ustht_tui.tui.dialogs.base import Dialog
from ustht_tui.tui.dialogs.form import Field, Form
from ustht_tui.tui.dialogs.list_dialog import ListDialog, Verb
from ustht_tui.tui.dialogs.picker import Choice, Picker, fuzzy
from ustht_tui.tui.dialogs.reader import Answer, Reader

SMALLEST = (50, 24)
# These open no dialog, and would change what the next action meets.
NO_DIALOG = {
    "quit",
    "edit_outside",
    "undo",
    "redo",
    "repeat",
    "skill",
    "instant",
    "zoom",
    "filter",
    "command",
}
NO_DIALOG |= {"mark", "mark_range", "mark_all", "next_pane", "previous_pane", "back", "sortin", "everywhere"}
NO_DIALOG |= {action.id for action in MOVEMENT} | {pane.name for pane in PANES}
LONG = "A sentence that takes more than one line of a narrow terminal. " * 3


def lost_keys(app):
    hints = (f"{key} {label}" for key, label in app.app.screen.hints())
    screen = app.screen
    return [hint for hint in hints if hint not in screen]


def actions_to_try():
    """Each action once, in the first pane that has it; those that each pane does its own way, in all."""
    for scope in EVERYWHERE:
        for action in ACTIONS:
            if action.command or action.id in NO_DIALOG or scope not in action.scopes:
                continue
            if scope == action.scopes[0] or action.id in ("open", "edit", "new", "more"):
                yield scope, action


async def go_to(app, scope):
    pane = app.app.pane_named(next(pane.name for pane in PANES if scope in pane.scopes))
    if pane is app.app.library:
        pane.open_branch(scope)
    pane.on_tree = False
    app.app.switch_to(pane)


@pytest.mark.parametrize("language", ["en", "zh"])
async def test_every_dialog_that_an_action_opens_shows_all_of_its_keys(home, language):
    project = Project(demo.build(home / "heron").project)
    set_language(language)
    opened = set()
    async with project.open(size=SMALLEST) as app:
        for scope, action in actions_to_try():
            await go_to(app, scope)
            await app.app.guarded(app.app.perform(action))
            if not isinstance(app.app.screen, Dialog):
                continue
            opened.add(action.id)
            await app.press()
            await app.until(lambda: not lost_keys(app))
            while isinstance(app.app.screen, Dialog):
                await app.app.screen.close()
    assert opened >= {"resort", "harvest", "doctor", "why", "context", "purge", "edit", "move", "help"}


async def nothing(*_):
    pass


def crowded_list():
    dialog = ListDialog(Message("keys.doctor"), lambda item, width: Text(item), lambda item: [Text(LONG)])
    dialog.verbs = [Verb(key, Message("keys.brief_budget"), nothing) for key in "12345"]
    return dialog


CROWDED = {
    "reader": lambda: Reader(
        "Title", [Text(LONG)] * 12, *(Answer((key,), Message("keys.export"), nothing) for key in "123")
    ),
    "picker": lambda: Picker(
        "Title", fuzzy([Choice(n, str(n)) for n in range(50)]), nothing, about=[Text(LONG)] * 3
    ),
    "form": lambda: Form("Title", [Field(name, name, LONG, multiline=True) for name in "abcd"], nothing),
    "list": crowded_list,
}


@pytest.mark.parametrize("size", [SMALLEST, (60, 30)])
async def test_a_full_dialog_with_a_long_complaint_still_shows_its_keys(project, size):
    async with project.open(size=size) as app:
        for make in CROWDED.values():
            await app.app.ask(make())
            app.app.complain(LONG * 2)
            await app.sees("! A sentence")
            await app.press()
            await app.until(lambda: not lost_keys(app))
            await app.app.screen.close()
