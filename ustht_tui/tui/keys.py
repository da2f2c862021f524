"""Where a key goes: to a dialog, to the prompt, to the cursor, or to an action's flow."""

from typing import Protocol

from textual import events
from textual.screen import Screen

from ustht_tui.commands.actions import MOVEMENT, Action, typed_key
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.store.entry import Entry
from ustht_tui.tui.dialogs.base import Dialog
from ustht_tui.tui.flows.routes import flow_for
from ustht_tui.tui.host import Host
from ustht_tui.tui.sync.arrivals import identity
from ustht_tui.tui.sync.chores import Chore
from ustht_tui.tui.sync.display import Display
from ustht_tui.tui.widgets.lines import Bar, Page
from ustht_tui.tui.widgets.prompt import Prompt

_MOVEMENT = {action.id for action in MOVEMENT}


class Keyboard(Host, Display, Protocol):
    prompt: Prompt | None
    detail: Page
    footer: Bar

    @property
    def screen(self) -> Screen[object]: ...
    async def close_prompt(self) -> None: ...
    def clear_message(self) -> None: ...


async def press(app: Keyboard, event: events.Key | events.Paste) -> None:
    app.chores.give_way()
    key = ""
    if isinstance(event, events.Key):
        key = typed_key(event.character) if event.is_printable and event.character else event.key
    if key == "ctrl+c":
        if not isinstance(app.screen, Dialog):
            app.exit()
        elif app.screen.may_leave():
            await app.screen.close()  # which drops what was typed
            app.exit()
    elif isinstance(app.screen, Dialog):
        app.screen.warned &= key == "escape" or key in app.keymap.keys["quit"]
        await (pressed := app.screen).press(key, event)
        if app.screen is not pressed and isinstance(app.screen, Dialog) and app.screen.after_nested:
            await app.screen.after_nested()
    elif app.prompt:
        await _press_in_prompt(app, app.prompt, key, event)
    elif actions := app.keymap.actions_for(key):
        await app.perform(next((a for a in actions if app.pane.scope in a.scopes), actions[0]))
    elif len(key) == 1 and not key.isascii():
        app.complain(Message("app.input_method"))


async def _press_in_prompt(app: Keyboard, prompt: Prompt, key: str, event: events.Key | events.Paste) -> None:
    if key not in ("enter", "escape"):
        await prompt.press(event)
        return
    await app.close_prompt()
    if key == "escape":
        prompt.changed("")
    app.clear_message()
    if key == "enter" and prompt.submitted:
        await prompt.submitted(prompt.field.value)


async def perform(app: Keyboard, action: Action) -> None:
    app.clear_message()
    if app.pane.scope not in action.scopes:
        places = ", ".join(say(f"app.{scope}") for scope in action.scopes)
        raise Refusal("app.not_here", action=action.label, places=places)
    app.store_sync.catch_up()
    if action.id in _MOVEMENT:
        _move(app, action.id)
        return
    app.chores.finish(Chore.LOAD)
    app.catch_up()
    if action.command and app.pane is not app.library:
        app.last_verdict = (action.id, None)
    on_edits = app.inbox_is_focused and app.inbox.targets_a_change
    await flow_for(action.id, app.pane.scope, on_edits)(app)


def _move(app: Keyboard, action: str) -> None:
    if action in ("detail_down", "detail_up"):
        app.detail.scroll_lines(max(1, app.detail.size.height // 2) * (1 if action == "detail_down" else -1))
        return
    unseen, seen = app.store_sync.arrivals.unseen, app.inbox.rows.current
    if app.inbox_is_focused and isinstance(seen, Entry) and identity(seen) in unseen:
        unseen.remove(identity(seen))
        app.inbox.rows.redraw()
    if action == "bottom":
        app.chores.finish(Chore.LOAD)
    app.pane.step(action)
    app.pane.retitle()
    if app.pane.on_tree:
        app.footer.refresh()
    app.describe()
