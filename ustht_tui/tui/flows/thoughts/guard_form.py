"""Writing a guard by hand: a menu of the kinds, and a form for each."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, NamedTuple

from ustht_tui.features.guards import patterns
from ustht_tui.messages import Message, say
from ustht_tui.store.entry import Entry
from ustht_tui.text.guard import DEFAULT_BEFORE, Guard
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.form import Field, Form
from ustht_tui.tui.dialogs.menu import Menu
from ustht_tui.tui.dialogs.reader import Answer
from ustht_tui.tui.host import Host

Written = Callable[[Guard], Awaitable[None]]


class _Kind(NamedTuple):
    """How a guard of one kind is written."""

    key: str  # in the menu
    title: str  # a message's code
    fields: list[Field]  # each named for a part of `Guard`, and labelled by a message's code


_KINDS = {
    "command": _Kind(
        "c",
        "offers.kind_command",
        [
            Field("pattern", "offers.field_command", hint="npm install"),
            Field("unless", "offers.field_unless"),
        ],
    ),
    "path": _Kind("p", "offers.kind_path", [Field("pattern", "offers.field_path", hint="dist/")]),
    "text": _Kind(
        "t",
        "offers.kind_text",
        [Field("pattern", "offers.field_text", hint="console.log"), Field("within", "offers.field_within")],
    ),
    "needs": _Kind(
        "s",
        "offers.kind_needs",
        [
            Field("pattern", "offers.field_needs", hint="make lint"),
            Field("before", "offers.field_before", hint=DEFAULT_BEFORE),
        ],
    ),
}


async def write_new(app: Host, rule: Entry, then: Written) -> None:
    """Ask for the kind of guard, and open its form."""
    choices = []
    answers = []
    for name, kind in _KINDS.items():
        choices.append((kind.key, say(kind.title)))
        answers.append(
            Answer((kind.key,), Message(kind.title), partial(write, app, rule, Guard(name, ""), then))
        )
    await app.ask(Menu(Message("offers.which_kind"), styled.text(rule.text, "bold"), choices, *answers))


async def write(app: Host, rule: Entry, start: Guard, then: Written) -> None:
    """Open a form that is filled from a guard. `then` gets the guard as it was typed, once that is sound."""
    kind = _KINDS[start.kind]
    fields = [
        field._replace(label=say(field.label), value=getattr(start, field.name)) for field in kind.fields
    ]

    async def save(values: dict[str, str]) -> None:
        typed: dict[str, Any] = {name: value.strip() for name, value in values.items()}
        if "before" in typed and not typed["before"]:
            typed["before"] = DEFAULT_BEFORE
        for field in fields:
            if typed[field.name] or field.name == "pattern":
                patterns.checked_line(typed[field.name], field.label.partition("\t")[0])
        guard = patterns.checked(start._replace(**typed), app.session.folder)
        await form.close()
        await then(guard)

    form = Form(Message(kind.title), fields, save, lead=rule.text)
    await app.ask(form)
