"""The list of the rules with their cost and last use, where dead weight is marked and retired."""

from functools import partial

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.agents.registry import AGENTS
from ustht_tui.commands.execution import invoke
from ustht_tui.commands.result import Result
from ustht_tui.features.why.reach import agents_in_use, reaches
from ustht_tui.features.why.rules import ORDERS, Rule, in_order, list_rules
from ustht_tui.features.why.wording import LABELS, day_of
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.list_dialog import ListDialog, Verb
from ustht_tui.tui.flows import commands, steps
from ustht_tui.tui.flows.navigation import jump_to
from ustht_tui.tui.flows.thoughts.sources import offer_source
from ustht_tui.tui.host import Host
from ustht_tui.tui.panes import delivery
from ustht_tui.tui.widgets.rows import Rows


class _RuleList:
    """The dialog. Its verbs act on the marked rules, or else on the one under the cursor."""

    def __init__(self, app: Host) -> None:
        self.app = app
        self.order = ORDERS[0]
        self.rules: list[Rule] = []
        self.dialog: ListDialog[Rule] = ListDialog(Message("keys.why"), self._draw, self._explain)
        self.dialog.rows = Rows(self._draw, lambda rule: rule.id)
        self.dialog.add_class("-listing")
        self.dialog.verbs = [
            Verb("mark", Message("why.mark"), self._mark),
            Verb("deprecate", Message("keys.deprecate_short"), self._deprecate),
            Verb("undo", Message("keys.undo_short"), self._undo),
            Verb("sortin", Message("context.sort"), self._sort),
            Verb("open", Message("why.go_to"), self._go_to),
        ]

    async def read(self) -> None:
        self.rules = await self.app.busy(Message("app.working"), self._read_rules)
        self.dialog.rows.marked.clear()
        self._list()

    def _read_rules(self) -> list[Rule]:
        session = self.app.session
        assert self.app.agent_sync, "loading ends before any flow starts"
        found = reaches(session, agents_in_use(session) or list(AGENTS.values()))
        return list_rules(session, found, self.app.agent_sync.usage)

    def _list(self) -> None:
        total = say("why.total", count=len(self.rules), tokens=sum(rule.tokens for rule in self.rules))
        order = "why.by_cost" if self.order == "cost" else "why.by_use"
        self.dialog.retitle(styled.dotted(total, Message(order)))
        self.dialog.fill(in_order(self.rules, self.order), Message("why.no_rules"))

    def _draw(self, rule: Rule, width: int) -> Text:
        """A rule's row: its tokens, its text, its delivery if that falls short, and the day of its last use."""
        left = Text.assemble((f"{rule.tokens:>4,} ", "accent"), styled.line(rule.entry.text))
        right = Text()
        if rule.worst.delivery in ("on-demand", "never"):
            right.append(f"{say(LABELS[rule.worst.delivery])} ", "warning")
        right.append(day_of(rule.last_use), "muted")
        return styled.columns(left, right, width, lines=self.dialog.rows.max_lines, indent=5)

    def _explain(self, rule: Rule) -> list[RenderableType]:
        self.app.delivery_sync.compare_now(rule.entry)
        return [styled.text(rule.entry.text, "bold"), *delivery.lines(self.app, rule.entry, rule.answers)]

    @property
    def _rule(self) -> Rule:
        if not self.dialog.rows.current:
            raise Refusal("app.nothing_here")
        return self.dialog.rows.current

    async def _mark(self) -> None:
        self.dialog.rows.marked ^= {self._rule}
        self.dialog.rows.step("down")

    async def _deprecate(self) -> None:
        steps.require_writable(self.app)
        entries = [rule.entry for rule in self.dialog.rows.chosen() or [self._rule]]
        attempt = partial(invoke, self.app.session, "deprecate", ids=entries)

        async def deprecate(in_source: bool) -> None:
            await self._show(await commands.execute(self.app, partial(attempt, in_source=in_source)))

        await offer_source(self.app, entries, attempt, deprecate)

    async def _undo(self) -> None:
        await self._show(await commands.run(self.app, ["undo"]))

    async def _show(self, result: Result) -> None:
        """List the rules as a change has left them, and say what it did."""
        await self.read()
        said = [result.data["message"], *result.notices]
        self.dialog.tell(styled.text(" ".join(map(str, said)), "warning" if result.notices else "good"))

    async def _sort(self) -> None:
        self.order = ORDERS[(ORDERS.index(self.order) + 1) % len(ORDERS)]
        self._list()
        self.dialog.rows.step("top")

    async def _go_to(self) -> None:
        entry = self._rule.entry
        await self.dialog.close()
        jump_to(self.app, entry)


async def do_why(app: Host) -> None:
    if not app.session.store.exists:
        raise Refusal("app.no_store", key=app.keymap.label("new"))
    view = _RuleList(app)
    await app.ask(view.dialog)
    await view.read()
