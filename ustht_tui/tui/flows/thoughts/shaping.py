"""Splitting, restating and scoping the thought under the cursor, and deciding on those that have expired."""

import re
from collections.abc import Awaitable, Callable
from functools import partial

from ustht_tui.commands.execution import invoke
from ustht_tui.features.triage.hand_edit import follow
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.session.consent import NeedsConsent
from ustht_tui.store.edit.shaping import require_open, suggested_parts
from ustht_tui.store.entry import Entry, Key
from ustht_tui.text.withheld import headline
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.form import Field, Form
from ustht_tui.tui.dialogs.reader import Answer, Reader, yes
from ustht_tui.tui.flows import steps
from ustht_tui.tui.host import Host


def _target(app: Host) -> Entry:
    steps.require_writable(app)
    entry: Entry = steps.single_target(app)
    require_open(entry)
    return entry


async def _ask(
    app: Host,
    shown: Entry,
    title: Message,
    command: str,
    fields: list[Field],
    arguments: Callable[[dict[str, str]], dict[str, object]],
    then: Callable[[], Awaitable[None]] | None = None,
) -> None:
    """The command runs on the thought wherever it is by then."""

    async def save(values: dict[str, str], consent: bool = False) -> None:
        if not (entry := follow(app.session.read_store(), shown.key, shown)):
            raise Refusal("thoughts.changed", what=shown.text)
        try:
            result = invoke(app.session, command, id=entry, yes=consent, **arguments(values))
        except NeedsConsent as gate:
            texts = "\n".join(risky.text for risky in gate.entries)
            blocks = [styled.text(texts, "bold"), styled.text(f"\n{say('shaping.held_from_agents')}")]
            go_ahead = yes(Message("app.go_ahead"), partial(save, values, True), grave=True)
            await app.ask(Reader(headline(texts), blocks, go_ahead))
            return
        await form.close()
        steps.after_store_change(app, result, follow=True)
        if then:
            await then()

    lead = None if command == "split" else shown.original_text if command == "restate" else shown.text
    form = Form(title, fields, save, reveal=shown.key in app.revealed, lead=lead)
    await app.ask(form)


async def do_split(app: Host) -> None:
    entry = _target(app)
    field = Field("parts", say("shaping.split_field"), "\n".join(suggested_parts(entry.text)), multiline=True)

    def arguments(values: dict[str, str]) -> dict[str, object]:
        return {"texts": [part for part in re.split(r"\n(?=\S| \S)", values["parts"]) if part.strip()]}

    await _ask(app, entry, Message("shaping.split_title"), "split", [field], arguments)


async def do_restate(app: Host) -> None:
    entry = _target(app)
    field = Field("text", say("shaping.restate_field"), entry.text, selected=True)
    await _ask(
        app, entry, Message("shaping.restate_title"), "restate", [field], lambda v: {"text": [v["text"]]}
    )


async def do_scope(app: Host) -> None:
    entry = _target(app)
    fields = [Field("paths", say("shaping.paths_field"), ", ".join(entry.shape.paths), "api/**, *.sql")]
    fields.append(Field("until", say("shaping.until_field"), entry.shape.until or ""))
    await _ask(
        app, entry, Message("shaping.scope_title"), "scope", fields, lambda v: {**v, "paths": [v["paths"]]}
    )


async def do_expired(app: Host) -> None:
    steps.require_writable(app)
    if not app.session.store.expired():
        raise Refusal("shaping.none_expired")
    await _next_expired(app, set())


async def _next_expired(app: Host, passed: set[Key]) -> None:
    if not (waiting := [entry for entry in app.session.store.expired() if entry.key not in passed]):
        return
    entry = waiting[0]

    async def later() -> None:
        await _next_expired(app, passed | {entry.key})

    async def decide(command: str) -> None:
        steps.change(app, command, ids=[entry])
        await _next_expired(app, passed)

    async def extend() -> None:
        field = Field("until", say("shaping.until_field"), "30d", selected=True)
        await _ask(app, entry, Message("shaping.scope_title"), "scope", [field], lambda v: {**v}, later)

    about = Message("shaping.expired_about", date=entry.shape.until)
    answers = (
        Answer(("d",), Message("shaping.let_end"), partial(decide, "deprecate")),
        Answer(("e",), Message("shaping.extend"), extend),
        Answer(("r",), Message("shaping.for_good"), partial(decide, "restore")),
        Answer(("l",), Message("shaping.later"), later),
    )
    blocks = [styled.text(entry.text, "bold"), styled.text(about, "muted")]
    await app.ask(Reader(Message("shaping.expired_title", count=len(waiting)), blocks, *answers))
