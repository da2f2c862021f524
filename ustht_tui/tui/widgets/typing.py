"""Handing keys to a text field at once, so that none overtakes another on its way through the queues."""

from typing import TYPE_CHECKING

from textual import events

from ustht_tui.text.display import displayable

if TYPE_CHECKING:
    from textual.widgets import Input, TextArea


def insert(field: "Input | TextArea", text: str) -> None:
    """Put text in place of the field's selection, with escapes made harmless."""
    from textual.widgets import Input

    if not (len(text) == 1 and text.isprintable()):  # a variation selector is typed apart from its character
        text = "\t".join(map(displayable, text.split("\t")))
    if isinstance(field, Input):
        field.replace(" ".join(text.splitlines()), *field.selection)
    else:
        field.replace(text, *field.selection, maintain_selection_offset=False)


async def type_into(field: "Input | TextArea", event: events.Key | events.Paste) -> None:
    """Insert a paste or a character, or run the field's own binding for the key."""
    if isinstance(event, events.Paste):
        insert(field, event.text.replace("\r\n", "\n").replace("\r", "\n"))
    elif event.is_printable and event.character:
        insert(field, event.character)
    else:
        bound = field.screen.active_bindings.get(event.key)
        if bound and bound.node is field:
            await field.run_action(bound.binding.action)
