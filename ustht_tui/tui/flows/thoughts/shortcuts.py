"""Verdicts in fewer keys."""

from functools import partial

from ustht_tui.commands.actions import BY_ID
from ustht_tui.messages import Message, Refusal
from ustht_tui.store.entry import Entry
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.menu import Menu
from ustht_tui.tui.dialogs.reader import Answer
from ustht_tui.tui.flows import steps
from ustht_tui.tui.flows.thoughts import verdicts
from ustht_tui.tui.host import Host

_KEYS = "123456789abcdefghimoprstuvwxyz"  # none that scrolls or closes a dialog


async def _approve_into(app: Host, entries: list[Entry], dimension: str) -> None:
    app.last_verdict = ("approve_as", dimension)
    await verdicts.approve(app, entries, dim=dimension)


async def do_approve_as(app: Host) -> None:
    """Approve into a dimension that one key chooses. The standard ones come first, so their keys never vary."""
    entries = verdicts.targets(app)
    approve = partial(_approve_into, app, entries)
    choices = list(zip(_KEYS, verdicts.open_dimensions(app, standard_first=True), strict=False))
    title = Message("keys.approve_as")
    answers = [Answer((key,), title, partial(approve, name)) for key, name in choices]
    subject = verdicts.named(entries)
    pick_other = partial(verdicts.pick_dimension, app, title, subject, approve)
    other = Answer(("/",), Message("shortcuts.other"), pick_other)
    await app.ask(Menu(title, styled.line(subject, "bold"), choices, *answers, other))


async def do_repeat(app: Host) -> None:
    """Give the last verdict again, with the same dimension if it took one."""
    if not app.last_verdict:
        raise Refusal("shortcuts.nothing_to_repeat")
    action_id, dimension = app.last_verdict
    if dimension is None or app.pane.scope not in BY_ID[action_id].scopes:
        await app.perform(BY_ID[action_id])
    elif not all(isinstance(target, Entry) for target in steps.targets(app)):
        raise Refusal(
            "changes.for_thoughts", keep=app.keymap.label("approve"), revert=app.keymap.label("ignore")
        )
    elif action_id == "move":
        await verdicts.move_to(app, verdicts.targets(app), dimension)
    else:
        await _approve_into(app, verdicts.targets(app), dimension)
