"""Setting, trying and lifting the guards of the rule under the cursor, and letting a stopped call through."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.agents.registry import title_of
from ustht_tui.commands.execution import invoke_for_app
from ustht_tui.commands.result import Result
from ustht_tui.features.conversations.conversation import peek_log
from ustht_tui.features.guards import stops
from ustht_tui.features.guards.offers import offered
from ustht_tui.features.guards.past import Trial, try_on_past
from ustht_tui.features.triage.hand_edit import follow
from ustht_tui.messages import Message, Refusal
from ustht_tui.store.edit.shaping import require_open
from ustht_tui.store.entry import Entry
from ustht_tui.store.scope import describe_guard
from ustht_tui.text.guard import Guard
from ustht_tui.text.times import short_when
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.list_dialog import ListDialog, Verb
from ustht_tui.tui.dialogs.reader import Reader, yes
from ustht_tui.tui.flows import steps
from ustht_tui.tui.flows.thoughts import guard_form
from ustht_tui.tui.host import Host
from ustht_tui.tui.panes.agents import AgentsPane
from ustht_tui.tui.panes.guards import Offer, offer_for


class _Closed(Exception):
    """Stops a trial whose dialog has closed."""


class _GuardList:
    """The dialog: a rule's guards and those proposed for it, each with what it would have stopped."""

    def __init__(self, app: Host, rule: Entry) -> None:
        self.app = app
        self.rule = rule
        self.proposed = offered(rule, app.session.folder)
        self.replaces: dict[Guard, Guard] = {}  # of a proposed one that was made by editing one that is set
        self.trials: dict[Guard, Trial | None] = {}  # None while it is being tried
        self.dialog: ListDialog[Guard] = ListDialog(Message("offers.title"), self._draw, self._explain)
        self.dialog.verbs = [
            Verb("open", Message("offers.set"), self._set, lambda: self._current in self.proposed),
            Verb("new", Message("offers.new"), self.write_new),
            Verb("edit", Message("keys.edit_short"), self._edit, lambda: bool(self._current)),
            Verb("t", Message("offers.only_remind"), self._toggle, partial(self._reminds, False)),
            Verb("t", Message("offers.always_stop"), self._toggle, partial(self._reminds, True)),
            Verb(
                "ignore", Message("offers.lift"), self._lift, lambda: self._current in self.rule.shape.guards
            ),
        ]

    @property
    def _current(self) -> Guard | None:
        return self.dialog.rows.current

    def _reminds(self, wanted: bool) -> bool:
        return self._current is not None and self._current.remind == wanted

    async def show(self, at: Guard | None = None) -> None:
        """List the guards with the cursor on one, and try those that are new on the past."""
        self.proposed = [
            guard for guard in dict.fromkeys(self.proposed) if guard not in self.rule.shape.guards
        ]
        self._fill(at)
        untried = [guard for guard in (*self.rule.shape.guards, *self.proposed) if guard not in self.trials]
        if untried:
            self.trials |= dict.fromkeys(untried)
            await self.app.briefly(self._try(untried))

    def _fill(self, at: Guard | None) -> None:
        guards = [*self.rule.shape.guards, *self.proposed]
        self.dialog.rows.set_items(guards)
        if at:
            self.dialog.rows.go_to(at)
        self.dialog.fill(guards, Message("offers.empty", key=self.app.keymap.label("new")))

    async def _try(self, guards: list[Guard]) -> None:
        """Try guards in a thread, while the list takes keys. Closing it stops that."""

        def progress(message: Message, done: int, total: int) -> None:
            if self.dialog.is_closed:
                raise _Closed

        with suppress(_Closed):
            scope = self.rule.shape.paths
            trial = await asyncio.to_thread(try_on_past, self.app.session, guards, scope, progress)
            if not self.dialog.is_closed:
                self.trials |= {guard: trial.of(guard) for guard in guards}
                self._fill(self._current)

    def _draw(self, guard: Guard, width: int) -> Text:
        state = styled.text(Message("offers.is_set"), "good")
        if guard in self.proposed:
            state = styled.text(Message("offers.suggested"), "muted")
        return styled.columns(styled.line(describe_guard(guard)), state, width)

    def _explain(self, guard: Guard) -> list[RenderableType]:
        blocks: list[RenderableType] = [
            styled.text(self.rule.text, "bold"),
            styled.text(describe_guard(guard), "accent"),
            Text(),
        ]
        trial = self.trials.get(guard)
        if not trial:
            return [*blocks, styled.text(Message("offers.trying"), "muted")]
        return [*blocks, styled.text(trial.summary()), *map(styled.text, trial.lines())]

    async def _change(self, old: Sequence[Guard], new: Sequence[Guard]) -> None:
        result = _replace(self.app, self.rule, old, new)
        self.rule = _as_it_is_now(self.app, self.rule)
        await self.show(next(iter(new), None))
        said = [result.data["message"], *result.notices]
        self.dialog.tell(styled.text(" ".join(map(str, said)), "warning" if result.notices else "good"))

    async def _set(self) -> None:
        guard = self._current
        assert guard
        old = []
        if guard in self.replaces:
            old.append(self.replaces[guard])
        await self._change(old, [guard])

    async def _lift(self) -> None:
        assert self._current
        await self._change([self._current], [])

    async def _toggle(self) -> None:
        guard = self._current
        assert guard
        toggled = guard._replace(remind=not guard.remind)
        if guard in self.proposed:
            await self._propose(toggled, guard)
        else:
            await self._change([guard], [toggled])

    async def _propose(self, guard: Guard, instead_of: Guard | None) -> None:
        """List a guard that the person wrote. It is set only once they have seen what it would stop."""
        if instead_of in self.proposed:
            self.proposed.remove(instead_of)
            instead_of = self.replaces.pop(instead_of, None)
        if instead_of:
            self.replaces[guard] = instead_of
        self.proposed.append(guard)
        await self.show(guard)

    async def write_new(self) -> None:
        await guard_form.write_new(self.app, self.rule, partial(self._propose, instead_of=None))

    async def _edit(self) -> None:
        guard = self._current
        assert guard
        await guard_form.write(self.app, self.rule, guard, partial(self._propose, instead_of=guard))


def _as_it_is_now(app: Host, rule: Entry) -> Entry:
    entry = follow(app.session.on(app.session.store_of(rule.path)).read_store(), rule.key, rule)
    if not entry:
        raise Refusal("thoughts.changed", what=rule.text)
    return entry


def _replace(app: Host, rule: Entry, old: Sequence[Guard], new: Sequence[Guard]) -> Result:
    steps.require_writable(app)
    result = invoke_for_app(app.session, "replace-guards", entry=_as_it_is_now(app, rule), old=old, new=new)
    steps.after_store_change(app, result, follow=rule is app.pane.rows.current)
    return result


def _offer(app: Host) -> Offer:
    entry: Entry = steps.single_target(app)
    require_open(entry)
    return offer_for(app, entry)


async def _open_list(app: Host, rule: Entry) -> _GuardList:
    view = _GuardList(app, rule)
    await app.ask(view.dialog)
    await view.show()
    return view


async def do_guard(app: Host) -> None:
    """Set the guards that the detail pane offers. Where it offers none, open the list, or write the first."""
    steps.require_writable(app)
    rule, guards, _ = _offer(app)
    if guards and not rule.shape.guards:
        _replace(app, rule, [], guards)
        return
    view = await _open_list(app, rule)
    if not rule.shape.guards:
        await view.write_new()


async def do_guards(app: Host) -> None:
    await _open_list(app, _offer(app).rule)


async def do_allow(app: Host) -> None:
    """Show the call that was last stopped, and let it through on a yes. In the Agents pane, it is the open one's."""
    app.session.require_writable()
    conversation = ""
    if isinstance(app.pane, AgentsPane) and app.pane.conversation:
        conversation = app.pane.conversation.root
    stop = stops.waiting_stop(app.session.state, conversation=conversation)
    if not stop:
        raise Refusal("guards.nothing_to_allow")

    async def allow() -> None:
        stops.allow(app.session.state, stop)
        app.tell(Message("guards.allowed", what=stop.what))

    ids = {id.partition("-")[0] for id in stop.rules}
    guarded = (entry for store in app.session.stores for entry in store.filed() if entry.shape.guards)
    rules = [styled.text(entry.text, "muted") for entry in guarded if entry.id in ids]
    tool = peek_log(app.session.state, stop.conversation).tool
    origin = styled.text(styled.dotted(title_of(tool), short_when(stop.at)), "muted")
    blocks = [styled.text(stop.what, "bold"), *rules, origin]
    await app.ask(
        Reader(Message("offers.allow_title"), blocks, yes(Message("offers.allow"), allow, grave=True))
    )
