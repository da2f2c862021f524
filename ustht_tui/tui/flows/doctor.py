"""The doctor's screen: every problem in the store, the settings and the library."""

from collections.abc import Callable
from typing import NamedTuple

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.commands.actions import BY_ID
from ustht_tui.commands.result import Result
from ustht_tui.features.doctor.clashes import across_sources
from ustht_tui.features.doctor.examiner import Finding
from ustht_tui.features.doctor.findings import Kind, Report
from ustht_tui.features.doctor.repair import plan_fixes
from ustht_tui.library.answers import Mutes
from ustht_tui.library.kinds import KINDS
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.session.store_changes import change_store
from ustht_tui.store.entry import Entry
from ustht_tui.store.merging.rivals import Rivals, outcome_of
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.form import Field, Form
from ustht_tui.tui.dialogs.list_dialog import ListDialog, Verb
from ustht_tui.tui.dialogs.picker import Choice, Picker, fuzzy
from ustht_tui.tui.flows import commands, steps
from ustht_tui.tui.flows.editing import edit_file
from ustht_tui.tui.flows.library import items, trimming
from ustht_tui.tui.flows.navigation import jump_to
from ustht_tui.tui.flows.thoughts.verdicts import ask_to_purge
from ustht_tui.tui.host import Host
from ustht_tui.tui.panes.describe import place

_UNFOLDED = 3  # a kind with more findings starts as one row
_SIGNS = {
    "error": ("✗ ", "error"),
    "warning": ("! ", "warning"),
    "hint": ("· ", "muted"),
    "muted": ("- ", "muted"),
}


class _Row(NamedTuple):
    kind: Kind
    finding: Finding | None = None  # without one, the row stands for its whole kind


class _Doctor:
    def __init__(self, app: Host) -> None:
        self.app = app
        self.findings: list[Finding] = []
        self.filter, self.everything, self.unfolded = "", False, set[tuple[str, str]]()
        self.review: ListDialog[_Row] = ListDialog(Message("keys.doctor"), self._draw, self._explain)
        self.review.add_class("-listing")

        def when(test: Callable[[_Row], object]) -> Callable[[], bool]:
            return lambda: bool((row := self.review.rows.current) and test(row))

        is_thought = when(lambda row: row.finding and row.finding.entry)
        self.review.verbs = [
            Verb("open", Message("app.go_there"), self._go_there, when(lambda row: row.finding)),
            Verb("open", Message("health.unfold"), self._fold, when(lambda row: not row.finding)),
            Verb("repair", Message("keys.repair_short"), self._fix),
            Verb("restore", Message("keys.restore_short"), self._restore, is_thought),
            Verb("purge", Message("keys.purge_short"), self._purge, is_thought),
            Verb("ignore", Message("health.mute"), self._mute, when(lambda row: row.kind.state != "muted")),
            Verb(
                "ignore", Message("health.unmute"), self._unmute, when(lambda row: row.kind.state == "muted")
            ),
            Verb("filter", Message("keys.filter_short"), self._ask_for_filter),
            Verb("mark_all", Message("health.show_all"), self._show_all),
            Verb("edit_outside", Message("keys.edit_short"), self._edit, when(lambda row: row.finding)),
        ]
        self.review.after_nested = self.examine

    async def examine(self) -> None:
        app = self.app
        await app.library_sync.ready()
        await app.busy(Message("app.working"), app.store_sync.checkup.run_now)
        across = await app.busy(Message("app.working"), lambda: across_sources(app.session))
        assert app.agent_sync
        app.agent_sync.read()
        in_library = dict.fromkeys((*app.library_sync.problems(), *app.library_sync.muted()))
        others = map(Finding, (*app.config_problems, *app.agent_sync.problems, *in_library))
        self.findings = [*app.store_sync.checkup.findings, *others, *across]
        self._list()

    def _list(self) -> None:
        report, rows = Report(self.findings), []
        if self.filter:
            report.narrow(self.filter)
        kinds = report.kinds(everything=self.everything or bool(self.filter))
        for kind in kinds:
            rows += [_Row(kind)] if len(kind.findings) > 1 else []
            if len(kind.findings) == 1 or (len(kind.findings) <= _UNFOLDED or len(kinds) == 1) != (
                kind[:2] in self.unfolded
            ):
                rows += (_Row(kind, finding) for finding in kind.findings)
        quiet = report.count("hint") + report.count("muted")
        hidden = say("health.hidden", count=quiet) if quiet and not (self.everything or self.filter) else ""
        parts = (say("app.doctor"), str(report.counts()), hidden, self.filter and f"/{self.filter}")
        self.review.retitle(" · ".join(filter(None, parts)))
        self.review.fill(rows, Message("app.no_match" if self.filter else "cli.no_problems"))
        self.app.reload_frame()

    def _draw(self, row: _Row, width: int) -> Text:
        kind, sign = row.kind, Text(*_SIGNS[row.kind.state])
        if not row.finding:
            left = Text.assemble(
                sign, (f"{len(kind.findings)} × ", "bold"), styled.line(kind.findings[0].problem.message)
            )
            return styled.columns(left, styled.line(kind.code, "muted"), width)
        problem = row.finding.problem
        # Every skill's file has the same name.
        names = problem.path.parts[-2 if problem.path.name == "SKILL.md" else -1 :] if problem.path else ()
        left = Text.assemble("    " if len(kind.findings) > 1 else sign, styled.line(problem.message))
        where = styled.line("".join(names[:1]), "muted")
        where.truncate(width // 3, overflow="ellipsis")
        return styled.columns(left, where, width)

    def _explain(self, row: _Row) -> list[RenderableType]:
        finding = row.finding or row.kind.findings[0]
        problem, label = finding.problem, self.app.keymap.label
        if not row.finding:
            files = len({each.problem.path for each in row.kind.findings})
            about = Message(
                "health.kind_about", count=len(row.kind.findings), files=files, name=row.kind.code
            )
            return [styled.text(about, "bold"), styled.text(problem.message)]
        fixable = [styled.text(Message("app.fixable", key=label("repair")), "good")]
        where = styled.text(
            f"{place(self.app, problem.path, problem.line)} · {problem.message.code}", "muted"
        )
        return [styled.text(problem.message), where, *(fixable if finding.fixable else [])]

    @property
    def _row(self) -> _Row:
        if not self.review.rows.current:
            raise Refusal("app.nothing_here")
        return self.review.rows.current

    @property
    def _finding(self) -> Finding:
        return self._row.finding or self._row.kind.findings[0]

    async def _fold(self) -> None:
        self.unfolded ^= {self._row.kind[:2]}
        self._list()

    async def _show_all(self) -> None:
        self.everything = not self.everything
        self._list()

    async def _ask_for_filter(self) -> None:
        async def narrow(values: dict[str, str]) -> None:
            self.filter = values["filter"].strip()
            self.review.rows.move_to(0)
            await form.close()

        form = Form(
            Message("keys.filter_short"), [Field("filter", "", self.filter, say("health.arg_only"))], narrow
        )
        await self.app.ask(form)

    async def _mute(self) -> None:
        row = self._row
        result = await commands.dismiss(self.app, [row.finding.problem if row.finding else row.kind.code])
        self._list()
        undo = Message("health.unmute_how", key=self.app.keymap.label("mark_all"))
        self.review.tell(styled.text(f"{result.data['message']} {undo}", "good"))

    async def _unmute(self) -> None:
        row, mutes = self._row, Mutes()
        keys = (
            row.kind.code,
            *(mutes.key(f.problem) for f in ([row.finding] if row.finding else row.kind.findings)),
        )
        result = await commands.dismiss(self.app, [key for key in keys if key in mutes.answers], restore=True)
        self._list()
        self.review.tell(styled.text(result.data["message"], "good"))

    @property
    def _entry(self) -> Entry:
        if not (entry := self._finding.entry):
            raise Refusal("app.not_a_thought")
        return entry

    async def _go_there(self) -> None:
        finding = self._finding
        if rivals := next(
            (r for r in self.app.session.store.questions() if r.problem == finding.problem), None
        ):
            await self.ask_about(rivals)
            return
        item = next(
            (item for item in self.app.library_sync.items() if finding.problem in item.problems), None
        )
        source = self._source_of(finding)
        if not item and source:
            pages = self.app.library_sync.listings[source].aside
            item = next((page for page in pages if page.path == finding.problem.path), None)
        if target := item or (finding.entry and finding.entry.status != "sorted" and finding.entry):
            await self.review.close()
            jump_to(self.app, target)
        elif source:
            await self.review.close()
            self.app.library.on_tree = True
            self.app.library.open_branch(source)
            self.app.switch_to(self.app.library)
        else:
            await self._edit()

    async def ask_about(self, rivals: Rivals) -> None:
        steps.require_writable(self.app)

        async def keep(entry: Entry | None) -> None:
            number = rivals.choices.index(entry) + 1 if entry else None
            steps.change(self.app, "reconcile", id=rivals.choices[0], keep=number, keep_all=not entry)
            await self.examine()
            if following := self.app.session.store.questions():
                await self.ask_about(following[0])

        choices = [Choice(entry, f"[{outcome_of(entry)}] {entry.text}") for entry in rivals.choices]
        choices.append(Choice(None, say("git.answer_all")))
        about = [styled.text(Message("git.question_about"))]
        wordings = dict.fromkeys(entry.text for entry in rivals.choices)
        about += (styled.text(wording, "bold") for wording in wordings)
        await self.app.ask(Picker(Message("git.question"), fuzzy(choices), keep, about=about))

    async def _fix(self) -> None:
        finding = self._finding
        source = self._source_of(finding)
        if finding.problem.message.code == "memory.past_cut":
            await trimming.do_trim_index(self.app)
        elif finding.problem.message.code in ("imports.can_update", "imports.can_deprecate"):
            await self.review.close()
            await self.app.perform(BY_ID["resort"])
        elif source and KINDS[source].repair_verb:
            await items.repair(self.app, source)
        else:
            steps.require_writable(self.app)
            await steps.preview(
                self.app,
                Message("app.fix_safe"),
                lambda: Result.of(change_store(self.app.session, plan_fixes)),
            )

    def _source_of(self, finding: Finding) -> str | None:
        return next(
            (name for name, found in self.app.library_sync.problems_in.items() if finding.problem in found),
            None,
        )

    async def _restore(self) -> None:
        steps.change(self.app, "restore", ids=[self._entry])
        await self.examine()

    async def _purge(self) -> None:
        steps.require_writable(self.app)
        await ask_to_purge(self.app, [self._entry])

    async def _edit(self) -> None:
        problem = self._finding.problem
        if not (problem.path and problem.path.is_file()):
            raise Refusal("app.no_file")
        await edit_file(self.app, problem.path, problem.line or 1)
        await self.examine()


async def do_doctor(app: Host) -> None:
    doctor = _Doctor(app)
    await app.ask(doctor.review)
    await doctor.examine()
    session = app.session
    if not session.readonly and session.store.define.skill and (questions := session.store.questions()):
        await doctor.ask_about(questions[0])
