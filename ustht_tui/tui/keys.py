"""Where a key goes: to a dialog, to the prompt, to the cursor, or to an action's flow."""

from textual import events

from ustht_tui.commands.actions import MOVEMENT, THOUGHTS, Action, typed_key
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.store.entry import Entry
from ustht_tui.tui.dialogs.base import Dialog
from ustht_tui.tui.flows.routes import flow_for
from ustht_tui.tui.host import WholeApp
from ustht_tui.tui.sync.arrivals import identity
from ustht_tui.tui.sync.chores import Chore
from ustht_tui.tui.widgets.prompt import Prompt

_MOVEMENT = {action.id for action in MOVEMENT}


async def press(app: WholeApp, event: events.Key | events.Paste) -> None:
    """Hand a key or a paste to whatever is in front."""
    app.chores.give_way()
    key = _key_name(event)
    if key == "ctrl+c":
        await _interrupt(app)
    elif isinstance(app.screen, Dialog):
        await _press_in_dialog(app, app.screen, key, event)
    elif app.prompt:
        await _press_in_prompt(app, app.prompt, key, event)
    else:
        await _press_in_pane(app, key)


def _key_name(event: events.Key | events.Paste) -> str:
    """The key as the keymap spells it; empty for a paste."""
    if isinstance(event, events.Paste):
        return ""
    if event.is_printable and event.character:
        return typed_key(event.character)
    return event.key


async def _interrupt(app: WholeApp) -> None:
    """Quit, unless an open dialog first wants to warn of what would be lost."""
    if not isinstance(app.screen, Dialog):
        app.exit()
    elif app.screen.may_leave():
        await app.screen.close()  # which drops what was typed
        app.exit()


async def _press_in_dialog(app: WholeApp, dialog: Dialog, key: str, event: events.Key | events.Paste) -> None:
    """Hand a key to the dialog. If another dialog is in front afterwards, call that one's `after_nested`."""
    if key != "escape" and key not in app.keymap.keys["quit"]:
        dialog.warned = False  # only the very next key can confirm leaving
    await dialog.press(key, event)
    front = app.screen
    if front is not dialog and isinstance(front, Dialog) and front.after_nested:
        await front.after_nested()


async def _press_in_pane(app: WholeApp, key: str) -> None:
    """Carry out the key's action. An unbound character that isn't ASCII gets a hint about the input method."""
    actions = app.keymap.actions_for(key)
    if actions:
        here = [action for action in actions if app.pane.scope in action.scopes]
        await app.perform((here or actions)[0])  # one from elsewhere is refused, with where it works
    elif len(key) == 1 and not key.isascii():
        app.complain(Message("app.input_method"))


async def _press_in_prompt(app: WholeApp, prompt: Prompt, key: str, event: events.Key | events.Paste) -> None:
    """Type into the prompt. Enter closes and submits it; Escape closes it and reports its text as empty."""
    if key not in ("enter", "escape"):
        await prompt.press(event)
        return
    await app.close_prompt()
    if key == "escape":
        prompt.changed("")
    app.message_line.clear()
    if key == "enter" and prompt.submitted:
        await prompt.submitted(prompt.field.value)


async def perform(app: WholeApp, action: Action) -> None:
    """Carry out an action in the focused pane, or refuse if it has no meaning there."""
    app.message_line.clear()
    if app.pane.scope not in action.scopes:
        places = ", ".join(say(f"app.{scope}") for scope in action.scopes)
        raise Refusal("app.not_here", action=action.label, places=places)
    app.store_sync.catch_up()
    if action.id in _MOVEMENT:
        _move(app, action.id)
        return
    app.chores.finish(Chore.LOAD)
    app.reload.catch_up()
    if action.command and app.pane.scope in THOUGHTS:
        app.last_verdict = (action.id, None)
    on_edits = app.inbox_is_focused and app.inbox.targets_a_change
    await flow_for(action.id, app.pane.scope, on_edits)(app)


def _move(app: WholeApp, action: str) -> None:
    """Scroll the detail, or move the cursor."""
    if action in ("detail_down", "detail_up"):
        half_page = max(1, app.detail.size.height // 2)
        app.detail.scroll_lines(half_page if action == "detail_down" else -half_page)
        return
    _mark_as_seen(app)
    if action == "bottom":
        app.chores.finish(Chore.LOAD)
    app.pane.step(action)
    if app.pane.rows.marked:  # a range follows the cursor
        app.pane.retitle()
    if app.pane.on_tree:
        app.footer.refresh()
    app.describe()


def _mark_as_seen(app: WholeApp) -> None:
    """Take the "new" dot from the inbox's entry that the cursor is about to leave."""
    unseen = app.store_sync.arrivals.unseen
    entry = app.inbox.rows.current
    if app.inbox_is_focused and isinstance(entry, Entry) and identity(entry) in unseen:
        unseen.remove(identity(entry))
        app.inbox.rows.redraw()
