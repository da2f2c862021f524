"""Going through the library's duplicates, contradictions and stale items, and what may be done about each.

A case is one such finding, about one item or about two (`item` and `other`).
"""

from collections.abc import Callable

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.commands.result import Result
from ustht_tui.features.promotion.memory import suggested_name
from ustht_tui.library.item import Item
from ustht_tui.library.kinds import KINDS
from ustht_tui.library.tidying import LABELS, Case, cases
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.text.secrets import has_secret
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.form import Field, Form
from ustht_tui.tui.dialogs.list_dialog import Verb
from ustht_tui.tui.dialogs.picker import Choice, Picker, fuzzy
from ustht_tui.tui.dialogs.reader import Reader, yes
from ustht_tui.tui.flows import commands
from ustht_tui.tui.flows.navigation import jump_to
from ustht_tui.tui.flows.review import ReviewFlow
from ustht_tui.tui.host import Host
from ustht_tui.tui.panes.compared import compared

_BODY_LINES = 40
# These reasons say only that two items are alike, which the comparison shows better.
_SELF_EVIDENT = ("memory.duplicate", "memory.conflict", "cards.duplicate")


async def draft_merge(
    app: Host, item: Item, into: Item, tell: Callable[[Result], None] | None = None
) -> None:
    """Offer the merged text of two items for editing.

    Nothing is written until the draft is saved, and not then if either item has changed since it was made.
    """
    app.session.require_writable()
    words = [item.source, "merge", item.id, into.id]

    async def fresh_draft() -> dict[str, str]:
        return dict((await commands.run(app, [*words, "--dry"])).data["draft"])

    async def save(values: dict[str, str]) -> None:
        """Merge with the edited text. If either item has changed since the draft was made, refuse once."""
        latest = await fresh_draft()
        if latest != draft:
            draft.update(latest)
            raise Refusal("app.changed_meanwhile")
        if not values["text"].strip():
            raise Refusal("tidy.empty_draft")
        options = [f"--{name}={value}" for name, value in values.items()]
        result = await commands.run(app, [*words, *options], form)
        if tell:
            tell(result)
        else:
            commands.show_created(app, result)

    draft = await fresh_draft()
    labels = {"description": say("tidy.field_description"), "text": say("tidy.field_text")}
    fields = [Field(name, labels[name], value, multiline=name == "text") for name, value in draft.items()]
    form = Form(Message("tidy.merge_title", id=item.name, into=into.name), fields, save)
    form.box.add_class("-large")
    await app.ask(form)


async def promote_memory(app: Host, item: Item) -> None:
    """Ask whether a memory becomes a rule or a card, and under what name. A likely secret is warned of first."""

    async def name_it(home: str) -> None:
        """Ask for a name, and create the rule or the card, as `home` says."""

        async def create(values: dict[str, str]) -> None:
            words = [item.source, "promote", item.id, "--to", home, f"--name={values['name']}", "--yes"]
            commands.show_created(app, await commands.run(app, words, closing=form))

        title = Message("app.home_rule" if home == "rule" else "app.home_card")
        form = Form(title, [Field("name", say("app.name"), suggested_name(item))], create)
        await app.ask(form)

    async def choose() -> None:
        choices = [
            Choice("rule", say("app.home_rule"), also="rule"),
            Choice("card", say("app.home_card"), also="card"),
        ]
        await app.ask(
            Picker(Message("tidy.promote"), fuzzy(choices), name_it, about=[styled.line(item.name)])
        )

    if has_secret(f"{item.name}\n{item.description}\n{item.body}"):
        warning = styled.text(Message("tidy.copies_secret"), "warning")
        await app.ask(Reader(item.name, [warning], yes(Message("tidy.promote"), choose, grave=True)))
    else:
        await choose()


async def walk_through(app: Host) -> None:
    """List the library's duplicates, contradictions and stale items, for an answer to each."""
    review = _TidyReview(app)
    await review.open()
    await review.refill()


class _TidyReview(ReviewFlow[Case]):
    """The list of cases. Each answer changes the library at once, and the undo key takes it back."""

    title = Message("tidy.title")

    def __init__(self, app: Host) -> None:
        super().__init__(app)
        self.dialog.after_nested = self.refill

    async def refill(self) -> None:
        """List the cases in the library as it is now."""
        await self.app.library_sync.ready()
        listings = self.app.library_sync.listings
        found = await self.app.busy(Message("app.working"), lambda: cases(listings))
        self.dialog.retitle(Message("tidy.title_count", count=len(found)))
        self.dialog.fill(found, Message("tidy.nothing"))

    def verbs(self) -> list[Verb]:
        """The keys, each offered only for the cases that it suits."""

        def when(test: Callable[[Case], bool]) -> Callable[[], bool]:
            return lambda: self.rows.current is not None and test(self.rows.current)

        return [
            Verb("merge", Message("tidy.merge"), self._merge, when(_can_merge)),
            Verb("1", Message("tidy.keep_first"), self._keep_first, when(_has_two_items)),
            Verb("2", Message("tidy.keep_second"), self._keep_second, when(_has_two_items)),
            Verb("both_stand", Message("tidy.both"), self._let_stand, when(lambda case: not _is_stale(case))),
            Verb("still_true", Message("tidy.still_true"), self._let_stand, when(_is_stale)),
            Verb("archive", Message("tidy.put_away"), self._put_away, when(_can_put_away)),
            Verb("open", Message("app.go_there"), self._go_there, when(lambda case: True)),
            Verb("undo", Message("keys.undo_short"), self._undo),
        ]

    def sign(self, row: Case) -> Text:
        """Nothing, since an answered case leaves the list."""
        return Text()

    def columns(self, row: Case) -> tuple[Text, Text]:
        """The names of the case's items, and at the right what is wrong and their kind."""
        names = " ↔ ".join(item.name or item.id for item in (row.item, row.other) if item)
        source = say(f"app.{row.item.source}")
        return styled.line(names), styled.line(f"{LABELS[row.kind]} · {source}", "muted")

    def explain(self, row: Case) -> list[RenderableType]:
        """The reason, and the item; or both items with their differences marked."""
        reason = styled.text(row.reason, "warning")
        if not row.other:
            return [reason, styled.text(row.item.description, "bold"), styled.text(_start_of_body(row.item))]
        blocks: list[RenderableType] = []
        if row.reason.code not in _SELF_EVIDENT:
            blocks.append(reason)
        sides = ((1, row.item, row.other), (2, row.other, row.item))
        for number, one, rival in sides:
            blocks.append(Text.assemble((f"{number} ", "key"), styled.text(one.id, "bold")))
            if one.description:
                blocks.append(compared(one.description, rival.description))
        for number, one, rival in sides:
            body = compared(_start_of_body(one), _start_of_body(rival))
            blocks += [Text(), Text.assemble((f"{number} ", "key"), body)]
        return blocks

    def _tell(self, result: Result) -> None:
        """Show a command's output and notices in the dialog."""
        said = " ".join(map(str, (*result.lines, *result.notices)))
        self.dialog.tell(styled.text(said, "warning" if result.notices else "good"))

    async def _show_outcome(self, result: Result) -> None:
        await self.refill()
        self._tell(result)

    async def _run(self, *words: str) -> None:
        """Run a command line, list the cases again, and show its output."""
        await self._show_outcome(await commands.run(self.app, words))

    async def _merge(self) -> None:
        """Offer a draft that merges the first item into the second."""
        assert self.current.other
        await draft_merge(self.app, self.current.item, self.current.other, self._tell)

    async def _keep_first(self) -> None:
        assert self.current.other
        await self._remove(self.current.other, kept=self.current.item)

    async def _keep_second(self) -> None:
        await self._remove(self.current.item, kept=self.current.other)

    async def _put_away(self) -> None:
        """Take the case's item out of use, with no other in its place."""
        await self._remove(self.current.item, kept=None)

    async def _remove(self, item: Item, kept: Item | None) -> None:
        """Take the item out of use, in the gentlest way that its kind has."""
        verb, *arguments = KINDS[item.source].removal_command(item, kept)
        words = [item.source, verb, *arguments]
        if verb == "delete":  # only a sentence of it may be at fault, so the person sees all that would go
            await commands.confirm(self.app, Message("keys.delete"), words)
        else:
            await self._run(*words)

    async def _let_stand(self) -> None:
        """Remember that the case needs no change, so that it doesn't come back."""
        case = self.current
        if case.problem:
            await self._show_outcome(await commands.dismiss(self.app, [case.problem]))
        else:
            await self._run(case.item.source, "confirm", case.item.id)

    async def _undo(self) -> None:
        await self._run("undo")

    async def _go_there(self) -> None:
        item = self.current.item
        await self.dialog.close()
        jump_to(self.app, item)


def _is_stale(case: Case) -> bool:
    return case.kind == "stale"


def _has_two_items(case: Case) -> bool:
    return case.other is not None


def _can_merge(case: Case) -> bool:
    source = case.item.source
    return case.other is not None and case.other.source == source and KINDS[source].can_merge


def _can_put_away(case: Case) -> bool:
    """Whether it is stale, or clashes with something outside the library and can be archived."""
    return _is_stale(case) or (case.other is None and "archive" in KINDS[case.item.source].actions)


def _start_of_body(item: Item) -> str:
    return "\n".join(item.body.strip().split("\n")[:_BODY_LINES])
