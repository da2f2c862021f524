"""One key for each decision about a thought.

Such a decision is a verdict. Consent is the person's yes to a thought with a likely secret or invisible text. A
dimension is one topic's file in mdbase, where thoughts are filed.
"""

from collections.abc import Awaitable, Callable
from functools import partial

from rich.text import Text

from ustht_tui.commands.execution import invoke, invoke_for_app
from ustht_tui.commands.parser import find_command
from ustht_tui.commands.result import Result
from ustht_tui.features.triage.commands import WHOLE_DIMENSION
from ustht_tui.features.triage.hand_edit import follow
from ustht_tui.features.triage.relatives import age
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.session.consent import NeedsConsent, require_consent
from ustht_tui.store.entry import Entry
from ustht_tui.store.format.dialect import BACKLOG_STATES
from ustht_tui.store.format.names import STANDARD, checked_name
from ustht_tui.store.store import Store
from ustht_tui.text.display import hidden_part
from ustht_tui.text.secrets import has_secret
from ustht_tui.text.withheld import headline
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.picker import Choice, Picker, fuzzy
from ustht_tui.tui.dialogs.reader import Answer, Reader, yes
from ustht_tui.tui.flows import steps
from ustht_tui.tui.flows.navigation import read_file
from ustht_tui.tui.flows.thoughts.pickers import older_finder
from ustht_tui.tui.flows.thoughts.sources import offer_source
from ustht_tui.tui.host import Host
from ustht_tui.tui.panes import describe, said

_MAX_NAMED = 6


def targets(app: Host) -> list[Entry]:
    """The marked entries, or the one under the cursor. Refuses if the store can't be changed."""
    steps.require_writable(app)
    return steps.targets(app)


def _listed(entries: list[Entry]) -> list[Text]:
    """The first few entries, and how many more there are."""
    lines = [styled.line(entry.text, "bold") for entry in entries[:_MAX_NAMED]]
    if len(entries) > _MAX_NAMED:
        lines.append(styled.line(Message("app.and_more", count=len(entries) - _MAX_NAMED)))
    return lines


async def _with_consent(app: Host, attempt: Callable[[bool], Awaitable[None]]) -> None:
    """Try without consent. Where the shell would then ask for `--yes`, ask here and try again with it."""
    try:
        await attempt(False)
    except NeedsConsent as gate:
        texts = "\n".join(entry.all_text for entry in gate.entries)
        blocks = _listed(gate.entries)
        hidden = hidden_part(texts)
        if hidden:
            blocks.append(styled.text(f"\n{say('invisible.warning', hidden=hidden)}"))
        if has_secret(texts):
            blocks.append(styled.text(f"\n{say('app.secret_warning')}"))
        go_ahead = yes(Message("app.go_ahead"), partial(attempt, True), grave=True)
        await app.ask(Reader(headline(texts), blocks, go_ahead))


async def decide(app: Host, entries: list[Entry], command: str, /, **values: object) -> None:
    """Run a verdict's command, asking for consent if it needs it, and move the cursor past `entries`."""

    async def attempt(consent: bool) -> None:
        async def advance(in_source: bool) -> None:
            steps.advance(app, entries, command, **values, yes=consent, in_source=in_source)

        await offer_source(
            app, entries, partial(invoke, app.session, command, **values, yes=consent), advance
        )

    await _with_consent(app, attempt)


async def _change(app: Host, entries: list[Entry], command: str, /, **values: object) -> None:
    """Run a command that bears on `entries`, and leave the cursor where it is."""

    async def change(in_source: bool) -> None:
        steps.change(app, command, **values, in_source=in_source)

    await offer_source(app, entries, partial(invoke, app.session, command, **values), change)


async def run_on_targets(command: str, app: Host) -> None:
    """Run a command on the marked entries or the one under the cursor; from the tree, on the whole dimension."""
    pane = app.mdbase
    store, dimension = pane.open_dimension
    on_dimension = app.pane is pane and dimension and (pane.on_tree or not pane.rows.current)
    if on_dimension and _takes_a_dimension(command):
        if store.is_personal:
            steps.after_store_change(app, invoke(app.session.on(store), command, dim=dimension))
        else:
            await _change(app, list(store.filed(dimension)), command, dim=dimension)
    else:
        entries = targets(app)
        if command == "approve":
            await approve(app, entries)
        else:
            await decide(app, entries, command, ids=entries)


async def approve(app: Host, entries: list[Entry], **values: object) -> None:
    """Approve the entries. If one leans on its conversation, offer to reword it first."""
    as_it_is = partial(decide, app, entries, "approve", ids=entries, **values)
    leaning = list(filter(said.word_to_reword, entries))
    if not leaning:
        await as_it_is()
    elif len(entries) == 1:
        await _offer_rewording(app, entries[0], as_it_is, values)
    else:
        others = [entry for entry in entries if not said.word_to_reword(entry)]
        answers = [_keeping(app, Message("transcript.all_as_they_are"), as_it_is)]
        if others:
            only_others = partial(decide, app, others, "approve", ids=others, **values)
            answers.insert(0, yes(Message("transcript.only_others", count=len(others)), only_others))
        title = Message("transcript.some_lean", count=len(leaning))
        await app.ask(Reader(title, _listed(leaning), *answers))


def _keeping(app: Host, label: Message, as_it_is: Callable[[], Awaitable[None]]) -> Answer:
    """The answer that approves without rewording: the same key again."""
    return Answer(tuple(app.keymap.keys["approve"]) or ("a",), label, as_it_is)


async def _offer_rewording(
    app: Host, entry: Entry, as_it_is: Callable[[], Awaitable[None]], values: dict[str, object]
) -> None:
    from ustht_tui.tui.flows.thoughts.shaping import restate

    async def approve_reworded() -> None:
        pending = app.session.on(app.session.store_of(entry.path)).read_store().day(entry.date).pending
        reworded = [other for other in pending if other.original_text == entry.text][:1]
        if reworded:
            await decide(app, reworded, "approve", ids=reworded, **values)

    word = said.word_to_reword(entry)
    blocks = [styled.text(entry.text, "bold"), styled.text(Message("transcript.leans", word=word), "warning")]
    reword = yes(Message("transcript.reword_and_approve"), partial(restate, app, entry, approve_reworded))
    keep = _keeping(app, Message("transcript.as_it_is"), as_it_is)
    blocks += [Text(), *said.for_dialog(app, entry)]
    await app.ask(Reader(Message("transcript.reword_title"), blocks, reword, keep))


def _takes_a_dimension(name: str) -> bool:
    command, _ = find_command([name])
    return WHOLE_DIMENSION in command.arguments


def named(entries: list[Entry]) -> Message | str:
    """One entry's text, or how many there are."""
    if len(entries) == 1:
        return entries[0].text
    return Message("thoughts.several", count=len(entries))


def open_dimensions(app: Host, *, standard_first: bool = False) -> list[str]:
    """The dimensions that can take entries: the store's own and the standard ones, unless deprecated."""
    store = steps.store_at_cursor(app)
    if standard_first:
        names = [*STANDARD, *store.dimensions()]
    else:
        names = [*store.dimensions(), *STANDARD]
    return [name for name in dict.fromkeys(names) if not store.is_deprecated(name)]


async def pick_dimension(
    app: Host, title: Message, subject: Message | str, then: Callable[[str], Awaitable[None]]
) -> None:
    """Ask for a dimension for `subject`, and call `then` with it. A new name can be typed."""
    names = open_dimensions(app)
    store = steps.store_at_cursor(app)
    existing = fuzzy([Choice(name, name, f"{len(store.filed(name)):,}") for name in names])

    def find(query: str) -> list[Choice]:
        choices = existing(query)
        try:
            name = checked_name(query)
        except Refusal:
            if choices:
                return choices
            raise
        if name not in names:
            choices.append(Choice(name, say("app.create_dimension", name=name)))
        return choices

    await app.ask(Picker(title, find, then, about=[styled.line(subject)]))


async def move_to(app: Host, entries: list[Entry], dimension: str) -> None:
    """Move the entries to a dimension, and remember that for the key that repeats the last verdict."""
    app.last_verdict = ("move", dimension)
    if app.pane is app.inbox:  # it stays under the cursor, for the key that approves it
        steps.change(app, "move", ids=entries, dim=dimension)
    else:
        steps.advance(app, entries, "move", ids=entries, dim=dimension)


async def do_move(app: Host) -> None:
    """Ask for a dimension, and move the chosen entries there."""
    entries = targets(app)
    await pick_dimension(app, Message("keys.move"), named(entries), partial(move_to, app, entries))


async def do_supersede(app: Host) -> None:
    """Let the newer of two marked entries replace the older. For one entry, find or ask what it replaces."""
    entries = targets(app)
    if len(entries) > 2:
        raise Refusal("app.supersede_two")
    newer = max(entries, key=age)

    async def supersede(older: Entry) -> None:
        await decide(app, [older, newer], "supersede", old=older, new=newer)

    relatives = []
    if app.store_sync.neighbours:
        relatives = [other for other, _ in app.store_sync.neighbours.of(newer)]
    if len(entries) == 2:
        await supersede(next(entry for entry in entries if entry is not newer))
    elif (
        len(relatives) == 1 and newer.status == "pending" and relatives[0].store_folder == newer.store_folder
    ):
        await supersede(relatives[0])
    else:
        find = older_finder(app, newer)
        about = [styled.line(newer.text)]
        await app.ask(Picker(Message("app.which_replaced"), find, supersede, about=about, large=True))


async def do_everywhere(app: Host) -> None:
    """Make the chosen entries personal, or the project's if they are personal. Pending ones are approved."""
    entries = targets(app)
    app.last_verdict = ("everywhere", None)

    async def attempt(consent: bool) -> None:
        move = partial(invoke_for_app, app.session, "move-to-other-store", ids=entries, yes=consent)
        steps.advance_after(app, entries, move)

    await _with_consent(app, attempt)


async def do_backlog_state(app: Host) -> None:
    """Give the entries the backlog state that follows the first one's, going round."""
    entries = targets(app)
    position = BACKLOG_STATES.index(entries[0].marks.state or "pending")
    state = BACKLOG_STATES[(position + 1) % len(BACKLOG_STATES)]
    await _change(app, entries, "backlog", ids=entries, state=state)


async def do_new(app: Host) -> None:
    """Ask for a new thought, for the dimension that is open in mdbase. Without a store, offer to create one."""
    from ustht_tui.tui.flows.setup import offer_store

    store = app.session.store
    branch = ""
    if app.pane is app.mdbase:
        store, branch = app.mdbase.open_dimension
    if not store.exists and not app.session.readonly:
        await offer_store(app)
        return
    dimension = branch if branch in store.dimensions() else None
    await ask_for_wording(app, None, "", dimension, store=store)


async def do_edit(app: Host) -> None:
    """Open the form that rewords the thought under the cursor."""
    steps.require_writable(app)
    entry = steps.single_target(app)
    await ask_for_wording(app, entry.date, entry.text, None, entry, app.session.store_of(entry.path))


async def ask_for_wording(
    app: Host,
    date: str | None,
    text: str,
    dimension: str | None,
    shown: Entry | None = None,
    store: Store | None = None,
) -> None:
    """Open the form that rewords the thought with this date and text, or without a text adds a new one.

    The thought is found again on saving, wherever it is by then. If it is gone, saving once more adds it anew.
    """
    from ustht_tui.tui.dialogs.form import Field, Form

    steps.require_writable(app)
    is_new = not text

    async def save(values: dict[str, str]) -> None:
        nonlocal is_new
        session = app.session.on(store or app.session.store)
        if is_new:
            await finish(invoke_for_app(session, "new-thought", text=values["text"], dimension=dimension))
            return
        entry = follow(session.read_store(), (date, text), shown)
        if not entry:
            is_new = True
            raise Refusal("kept.thought_gone")
        edit = partial(invoke, app.session, "edit", id=entry, text=[values["text"]])
        await offer_source(app, [entry], edit, lambda in_source: finish(edit(in_source=in_source)))

    async def finish(result: Result) -> None:
        await form.close()
        if is_new:
            app.switch_to(app.inbox)
        steps.after_store_change(app, result, follow=True)

    form = Form(
        Message("app.new_thought" if is_new else "app.edit_thought"),
        [Field("text", value=text, hint=say("app.new_thought_hint") if is_new else "")],
        save,
        reveal=(date, text) in app.revealed,
        about=[date, text, dimension],
    )
    await app.ask(form)


async def do_purge(app: Host) -> None:
    """Offer to erase the chosen entries for good."""
    await ask_to_purge(app, targets(app))


async def ask_to_purge(app: Host, entries: list[Entry]) -> None:
    """Warn that a purge can't be undone, and purge the entries on a yes."""

    async def remove() -> None:
        result = await app.busy(
            Message("app.purging"), lambda: invoke(app.session, "purge", ids=entries, yes=True)
        )
        app.pane.clear_marks()
        steps.after_store_change(app, result)
        app.store_sync.arrivals.log.clear()
        await app.library_sync.read()

    blocks = [*_listed(entries), styled.text(f"\n{say('app.purge_warning')}")]
    title = Message("app.purge_title", count=len(entries))
    await app.ask(Reader(title, blocks, yes(Message("keys.purge_short"), remove, grave=True)))


async def do_promote(app: Host) -> None:
    """Ask where else the thought should live, such as a rule or a card, and copy it there."""
    from ustht_tui.features.promotion.homes import suggested_name
    from ustht_tui.tui.flows.thoughts.promoting import choose_home

    app.session.require_writable()
    entry = steps.single_target(app)

    reference = f"{app.session.store_of(entry.path).name}:{entry.id}"

    async def attempt(consent: bool) -> None:
        require_consent([entry], given=consent)
        await choose_home(app, entry.text, suggested_name(entry), ["promote", reference, "--decide"])

    await _with_consent(app, attempt)


async def do_open(app: Host) -> None:
    """Show an entry in full; or, from the tree, the whole file, with its tables and prose."""
    pane = app.pane
    files = []
    if pane.on_tree or not pane.rows.current:
        store, dimension = app.mdbase.open_dimension
        files = store.dimension_files(dimension if pane is app.mdbase else "")
    if files:
        await read_file(app, files[0].document.path)
    elif pane.on_tree:
        pane.step("right")
        app.describe()
    else:
        await app.ask(Reader(Message("app.detail"), describe.entry(app, steps.under_cursor(app)), large=True))
