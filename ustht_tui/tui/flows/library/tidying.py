"""Going through the library's duplicates, contradictions and stale items, and what may be done about each."""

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
from ustht_tui.tui.dialogs.list_dialog import ListDialog, Verb
from ustht_tui.tui.dialogs.picker import Choice, Picker, fuzzy
from ustht_tui.tui.dialogs.reader import Reader, yes
from ustht_tui.tui.flows import commands
from ustht_tui.tui.flows.navigation import jump_to
from ustht_tui.tui.host import Host
from ustht_tui.tui.panes.compared import compared

_BODY_LINES = 40


async def draft_merge(
    app: Host, item: Item, into: Item, tell: Callable[[Result], None] | None = None
) -> None:
    """Nothing is written until the draft is saved, and not then if either has changed since it was made."""
    app.session.require_writable()
    words = [item.source, "merge", item.id, into.id]

    async def fresh() -> dict[str, str]:
        return dict((await commands.run(app, [*words, "--dry"])).data["draft"])

    async def save(values: dict[str, str]) -> None:
        if (latest := await fresh()) != draft:
            draft.update(latest)
            raise Refusal("app.changed_meanwhile")
        if not values["text"].strip():
            raise Refusal("tidy.empty_draft")
        result = await commands.run(
            app, [*words, *(f"--{name}={value}" for name, value in values.items())], form
        )
        tell(result) if tell else commands.show_created(app, result)

    draft = await fresh()
    labels = {"description": say("tidy.field_description"), "text": say("tidy.field_text")}
    fields = [Field(name, labels[name], value, multiline=name == "text") for name, value in draft.items()]
    form = Form(Message("tidy.merge_title", id=item.name, into=into.name), fields, save)
    form.box.add_class("-large")
    await app.ask(form)


async def promote_memory(app: Host, item: Item) -> None:
    async def name_it(home: str) -> None:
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


class _Walk:
    """Each answer is a change at once, which `u` takes back."""

    def __init__(self, app: Host) -> None:
        self.app = app
        self.review: ListDialog[Case] = ListDialog(Message("tidy.title"), self._draw, self._explain)
        self.review.after_nested = self.refill

        def is_stale() -> bool:
            return bool((case := self.review.rows.current) and case.kind == "stale")

        def is_pair() -> bool:
            return bool(self.review.rows.current) and not is_stale()

        def has_other() -> bool:
            return is_pair() and bool(self._case.other)

        def can_archive() -> bool:
            return "archive" in KINDS[self._case.item.source].actions

        def can_merge() -> bool:
            item, other = self._case.item, self._case.other
            return bool(other and other.source == item.source and KINDS[item.source].can_merge)

        self.review.verbs = [
            Verb("merge", Message("tidy.merge"), self._merge, lambda: is_pair() and can_merge()),
            Verb(
                "1",
                Message("tidy.keep_first"),
                lambda: self._drop(self._case.other, self._case.item),
                has_other,
            ),
            Verb(
                "2",
                Message("tidy.keep_second"),
                lambda: self._drop(self._case.item, self._case.other),
                has_other,
            ),
            Verb("both_stand", Message("tidy.both"), self._stand, is_pair),
            Verb("still_true", Message("tidy.still_true"), self._stand, is_stale),
            Verb(
                "archive",
                Message("tidy.put_away"),
                lambda: self._drop(self._case.item, None),
                lambda: is_stale() or (is_pair() and not has_other() and can_archive()),
            ),
            Verb("open", Message("app.go_there"), self._go_there, lambda: bool(self.review.rows.current)),
            Verb("undo", Message("keys.undo_short"), self._undo),
        ]

    @property
    def _case(self) -> Case:
        if not self.review.rows.current:
            raise Refusal("app.nothing_here")
        return self.review.rows.current

    async def refill(self) -> None:
        await self.app.library_sync.ready()
        listings = self.app.library_sync.listings
        found = await self.app.busy(Message("app.working"), lambda: cases(listings))
        self.review.retitle(Message("tidy.title_count", count=len(found)))
        self.review.fill(found, Message("tidy.nothing"))

    def _draw(self, case: Case, width: int) -> Text:
        names = " ↔ ".join(item.name or item.id for item in (case.item, case.other) if item)
        where = f"{LABELS[case.kind]} · {say(f'app.{case.item.source}')}"
        return styled.columns(styled.line(names), styled.line(where, "muted"), width)

    def _explain(self, case: Case) -> list[RenderableType]:
        item, other = case.item, case.other
        if not other:
            body = "\n".join(item.body.strip().split("\n")[:_BODY_LINES])
            return [
                styled.text(case.reason, "warning"),
                styled.text(item.description, "bold"),
                styled.text(body),
            ]
        alike = case.reason.code in ("memory.duplicate", "memory.conflict", "cards.duplicate")
        blocks: list[RenderableType] = [] if alike else [styled.text(case.reason, "warning")]
        sides = ((1, item, other), (2, other, item))
        for number, one, rival in sides:
            blocks.append(Text.assemble((f"{number} ", "key"), styled.text(one.id, "bold")))
            blocks += [compared(one.description, rival.description)] if one.description else []
        for number, one, rival in sides:
            texts = ("\n".join(each.body.strip().split("\n")[:_BODY_LINES]) for each in (one, rival))
            blocks += [Text(), Text.assemble((f"{number} ", "key"), compared(*texts))]
        return blocks

    def _tell(self, result: Result) -> None:
        said = " ".join(map(str, (*result.lines, *result.notices)))
        self.review.tell(styled.text(said, "warning" if result.notices else "good"))

    async def _done(self, result: Result) -> None:
        await self.refill()
        self._tell(result)

    async def _merge(self) -> None:
        assert self._case.other
        await draft_merge(self.app, self._case.item, self._case.other, self._tell)

    async def _drop(self, item: Item | None, kept: Item | None) -> None:
        """In the gentlest way that its source has."""
        assert item
        verb, *arguments = KINDS[item.source].removal_command(item, kept)
        words = [item.source, verb, *arguments]
        if verb == "delete":  # only a sentence of it may be at fault, so the person sees all that would go
            await commands.confirm(self.app, Message("keys.delete"), words)
        else:
            await self._done(await commands.run(self.app, words))

    async def _stand(self) -> None:
        if problem := self._case.problem:
            await self._done(await commands.dismiss(self.app, [problem]))
        else:
            await self._done(
                await commands.run(self.app, [self._case.item.source, "confirm", self._case.item.id])
            )

    async def _undo(self) -> None:
        await self._done(await commands.run(self.app, ["undo"]))

    async def _go_there(self) -> None:
        item = self._case.item
        await self.review.close()
        jump_to(self.app, item)


async def walk_through(app: Host) -> None:
    walk = _Walk(app)
    await app.ask(walk.review)
    await walk.refill()
