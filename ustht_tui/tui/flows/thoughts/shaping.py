"""Splitting, restating and scoping the thought under the cursor, and deciding on those that have expired."""

import re
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from rich.text import Text

from ustht_tui.commands.execution import invoke
from ustht_tui.commands.result import Result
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
from ustht_tui.tui.flows.thoughts.sources import offer_source
from ustht_tui.tui.host import Host
from ustht_tui.tui.panes import said

_NEXT_PART = re.compile(r"\n(?=\S| \S)")  # a line that is indented further continues the part above it


def _target(app: Host) -> Entry:
    """The thought under the cursor. Refuses one that can't be reshaped."""
    steps.require_writable(app)
    entry: Entry = steps.single_target(app)
    require_open(entry)
    return entry


async def _ask_and_run(
    app: Host,
    shown: Entry,
    title: Message,
    command: str,
    fields: list[Field],
    arguments: Callable[[dict[str, str]], dict[str, object]],
    *,
    lead: str | None = None,
    above: Sequence[Text] = (),
    then: Callable[[], Awaitable[None]] | None = None,
) -> None:
    """Open a form, headed by `lead`, whose saving runs `command` on the thought, wherever it is by then.

    `arguments` turns the fields' text into the command's arguments. `then` is called after the change.
    """

    async def save(values: dict[str, str], consent: bool = False) -> None:
        entry = follow(app.session.on(app.session.store_of(shown.path)).read_store(), shown.key, shown)
        if not entry:
            raise Refusal("thoughts.changed", what=shown.text)
        run = partial(invoke, app.session, command, id=entry, yes=consent, **arguments(values))
        await offer_source(app, [entry], run, partial(apply, run, values))

    async def apply(run: Callable[..., Result], values: dict[str, str], in_source: bool) -> None:
        try:
            result = run(in_source=in_source)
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

    form = Form(title, fields, save, reveal=shown.key in app.revealed, lead=lead, above=above)
    await app.ask(form)


async def do_split(app: Host) -> None:
    """Open a form that splits the thought into several, filled with suggested parts."""
    entry = _target(app)
    field = Field("parts", say("shaping.split_field"), "\n".join(suggested_parts(entry.text)), multiline=True)

    def arguments(values: dict[str, str]) -> dict[str, object]:
        return {"texts": [part for part in _NEXT_PART.split(values["parts"]) if part.strip()]}

    await _ask_and_run(app, entry, Message("shaping.split_title"), "split", [field], arguments)


async def do_restate(app: Host) -> None:
    await restate(app, _target(app))


async def restate(app: Host, entry: Entry, then: Callable[[], Awaitable[None]] | None = None) -> None:
    """Open a form that rewords the thought, under the conversation that it came from, or else its original wording."""
    field = Field("text", say("shaping.restate_field"), entry.text, selected=True)

    def arguments(values: dict[str, str]) -> dict[str, object]:
        return {"text": [values["text"]]}

    title = Message("shaping.restate_title")
    above = said.for_dialog(app, entry)
    lead = None if above else entry.original_text
    await _ask_and_run(app, entry, title, "restate", [field], arguments, lead=lead, above=above, then=then)


async def do_scope(app: Host) -> None:
    """Open a form that limits the thought to certain paths, or gives it an end date or keywords."""
    entry = _target(app)
    fields = [
        Field("paths", say("shaping.paths_field"), ", ".join(entry.shape.paths), hint="api/**, *.sql"),
        Field("until", say("shaping.until_field"), entry.shape.until or ""),
        Field("keywords", say("keywords.field"), ", ".join(entry.shape.keywords)),
    ]

    def arguments(values: dict[str, str]) -> dict[str, object]:
        return {"paths": [values["paths"]], "until": values["until"], "keywords": [values["keywords"]]}

    await _ask_and_run(
        app, entry, Message("shaping.scope_title"), "scope", fields, arguments, lead=entry.text
    )


async def do_pin(app: Host) -> None:
    """Pin the thought, or take its pin off."""
    entry = _target(app)
    result = invoke(app.session, "scope", id=entry, pin=not entry.shape.pinned, no_pin=entry.shape.pinned)
    steps.after_store_change(app, result, follow=True)


async def do_expired(app: Host) -> None:
    """Go through the expired entries, asking of each whether to end it, extend it, or keep it for good."""
    steps.require_writable(app)
    if not _expired(app):
        raise Refusal("shaping.none_expired")
    await _next_expired(app, set())


def _expired(app: Host) -> list[Entry]:
    return [entry for store in app.session.stores for entry in store.expired()]


async def _next_expired(app: Host, passed: set[Key]) -> None:
    """Ask about the first expired entry that hasn't been `passed` over. Each answer goes on to the next."""
    waiting = [entry for entry in _expired(app) if entry.key not in passed]
    if not waiting:
        return
    entry = waiting[0]

    async def later() -> None:
        await _next_expired(app, passed | {entry.key})

    async def decide(command: str) -> None:
        async def apply(in_source: bool) -> None:
            steps.change(app, command, ids=[entry], in_source=in_source)
            await _next_expired(app, passed)

        await offer_source(app, [entry], partial(invoke, app.session, command, ids=[entry]), apply)

    async def extend() -> None:
        field = Field("until", say("shaping.until_field"), "30d", selected=True)
        title = Message("shaping.scope_title")
        await _ask_and_run(app, entry, title, "scope", [field], dict, lead=entry.text, then=later)

    about = Message("shaping.expired_about", date=entry.shape.until)
    answers = (
        Answer(("d",), Message("shaping.let_end"), partial(decide, "deprecate")),
        Answer(("e",), Message("shaping.extend"), extend),
        Answer(("r",), Message("shaping.for_good"), partial(decide, "restore")),
        Answer(("l",), Message("shaping.later"), later),
    )
    blocks = [styled.text(entry.text, "bold"), styled.text(about, "muted")]
    await app.ask(Reader(Message("shaping.expired_title", count=len(waiting)), blocks, *answers))
