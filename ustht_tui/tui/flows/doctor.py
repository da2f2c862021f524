"""The doctor's screen: every problem in the store, the settings and the library.

A finding is one problem. Here a `Kind` is the findings that share a message code and a state (a weight, or
muted), and a source is a part of the library, such as cards or memory.
"""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.commands.actions import BY_ID
from ustht_tui.commands.execution import invoke_for_app
from ustht_tui.features.doctor.clashes import across_sources
from ustht_tui.features.doctor.finding import Finding
from ustht_tui.features.doctor.report import Kind, Report
from ustht_tui.features.why.reach import crowding_problems
from ustht_tui.library.answers import Mutes
from ustht_tui.library.kinds import KINDS
from ustht_tui.messages import Message, Refusal, say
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

_MAX_UNFOLDED = 3  # a kind with more findings starts as one row
_SIGNS = {
    "error": ("✗ ", "error"),
    "warning": ("! ", "warning"),
    "minor": ("! ", "muted"),
    "hint": ("· ", "muted"),
    "muted": ("- ", "muted"),
}


class _Row(NamedTuple):
    """A line of the list: one finding, or the head of a kind that has several."""

    kind: Kind
    finding: Finding | None = None


class _Doctor:
    """The dialog that lists the findings by kind, and what its keys do."""

    def __init__(self, app: Host) -> None:
        self.app = app
        self.findings: list[Finding] = []
        self.filter = ""
        self.shows_all = False  # also hints and what is muted
        # The code and state of each kind that was folded or unfolded.
        self.toggled: set[tuple[str, str]] = set()
        self.dialog: ListDialog[_Row] = ListDialog(Message("keys.doctor"), self._draw, self._explain)
        self.dialog.add_class("-listing")
        self.dialog.verbs = self._verbs()
        self.dialog.after_nested = self.examine

    def _verbs(self) -> list[Verb]:
        """The dialog's keys, some with the rows that they are for."""

        def on_row(test: Callable[[_Row], object]) -> Callable[[], bool]:
            rows = self.dialog.rows
            return lambda: rows.current is not None and bool(test(rows.current))

        on_finding = on_row(lambda row: row.finding)
        on_kind = on_row(lambda row: not row.finding)
        on_thought = on_row(lambda row: row.finding and row.finding.entry)
        on_muted = on_row(lambda row: row.kind.state == "muted")
        on_unmuted = on_row(lambda row: row.kind.state != "muted")
        return [
            Verb("open", Message("app.go_there"), self._go_there, on_finding),
            Verb("open", Message("health.unfold"), self._fold, on_kind),
            Verb("repair", Message("keys.repair_short"), self._fix),
            Verb("restore", Message("keys.restore_short"), self._restore, on_thought),
            Verb("purge", Message("keys.purge_short"), self._purge, on_thought),
            Verb("ignore", Message("health.mute"), self._mute, on_unmuted),
            Verb("ignore", Message("health.unmute"), self._unmute, on_muted),
            Verb("filter", Message("keys.filter_short"), self._ask_for_filter),
            Verb("mark_all", Message("health.show_all"), self._show_all),
            Verb("edit_outside", Message("keys.edit_short"), self._edit, on_finding),
        ]

    async def examine(self) -> None:
        """Gather the findings of the store, the settings, the agents and the library, and list them."""
        app = self.app
        await app.library_sync.ready()
        await app.busy(Message("app.working"), app.store_sync.checkup.run_now)
        across = await app.busy(Message("app.working"), lambda: across_sources(app.session))
        crowding = await app.busy(Message("app.working"), lambda: crowding_problems(app.session))
        assert app.agent_sync
        app.agent_sync.read()
        in_library = dict.fromkeys((*app.library_sync.problems(), *app.library_sync.muted()))
        others = map(Finding, (*app.config_problems, *app.agent_sync.problems, *crowding, *in_library))
        self.findings = [*app.store_sync.checkup.findings, *others, *across]
        self._list()

    def _list(self) -> None:
        """Fill the dialog and its title from the findings. A filter also searches hints and what is muted."""
        report = Report(self.findings)
        if self.filter:
            report.narrow(self.filter)
        everything = self.shows_all or bool(self.filter)
        kinds = report.kinds(everything=everything)
        rows = [row for kind in kinds for row in self._rows_of(kind, is_alone=len(kinds) == 1)]
        title = [say("app.doctor"), str(report.counts())]
        hidden = report.count("hint") + report.count("muted")
        if hidden and not everything:
            title.append(say("health.hidden", count=hidden))
        if self.filter:
            title.append(f"/{self.filter}")
        self.dialog.retitle(styled.dotted(*title))
        self.dialog.fill(rows, Message("app.no_match" if self.filter else "cli.no_problems"))
        self.app.reload.frame()

    def _rows_of(self, kind: Kind, *, is_alone: bool) -> list[_Row]:
        """A kind's single finding; or its head, followed by its findings if it is unfolded."""
        findings = [_Row(kind, finding) for finding in kind.findings]
        if len(findings) == 1:
            return findings
        is_unfolded = is_alone or len(findings) <= _MAX_UNFOLDED
        if (kind.code, kind.state) in self.toggled:
            is_unfolded = not is_unfolded
        if is_unfolded:
            return [_Row(kind), *findings]
        return [_Row(kind)]

    def _draw(self, row: _Row, width: int) -> Text:
        """A row's line: for a kind's head its count, first message and code; for a finding its message and file."""
        kind = row.kind
        sign = Text(*_SIGNS[kind.state])
        lines = self.dialog.rows.max_lines
        if not row.finding:
            left = Text.assemble(
                sign, (f"{len(kind.findings)} × ", "bold"), styled.line(kind.findings[0].problem.message)
            )
            return styled.columns(left, styled.line(kind.code, "muted"), width, lines=lines, indent=2)
        problem = row.finding.problem
        lead = "    " if len(kind.findings) > 1 else sign  # indented under its kind's head
        left = Text.assemble(lead, styled.line(problem.message))
        where = styled.line(_file_name(problem.path), "muted")
        where.truncate(width // 3, overflow="ellipsis")
        return styled.columns(left, where, width, lines=lines, indent=len(lead))

    def _explain(self, row: _Row) -> list[RenderableType]:
        """The text below the list: the problem in full, and where it is or how many files have it."""
        finding = row.finding or row.kind.findings[0]
        problem = finding.problem
        if not row.finding:
            files = len({each.problem.path for each in row.kind.findings})
            about = Message(
                "health.kind_about", count=len(row.kind.findings), files=files, name=row.kind.code
            )
            return [styled.text(about, "bold"), styled.text(problem.message)]
        where = f"{place(self.app, problem.path, problem.line)} · {problem.message.code}"
        blocks: list[RenderableType] = [styled.text(problem.message), styled.text(where, "muted")]
        if finding.fixable:
            blocks.append(styled.text(Message("app.fixable", key=self.app.keymap.label("repair")), "good"))
        return blocks

    @property
    def _row(self) -> _Row:
        """The row under the cursor."""
        if not self.dialog.rows.current:
            raise Refusal("app.nothing_here")
        return self.dialog.rows.current

    @property
    def _finding(self) -> Finding:
        """The finding under the cursor; on a kind's head, its first."""
        return self._row.finding or self._row.kind.findings[0]

    async def _fold(self) -> None:
        """Fold or unfold the kind under the cursor."""
        kind = self._row.kind
        self.toggled ^= {(kind.code, kind.state)}
        self._list()

    async def _show_all(self) -> None:
        """Show or hide the hints and the muted findings."""
        self.shows_all = not self.shows_all
        self._list()

    async def _ask_for_filter(self) -> None:
        async def narrow(values: dict[str, str]) -> None:
            self.filter = values["filter"].strip()
            self.dialog.rows.move_to(0)
            await form.close()

        form = Form(
            Message("keys.filter_short"), [Field("filter", "", self.filter, say("health.arg_only"))], narrow
        )
        await self.app.ask(form)

    async def _mute(self) -> None:
        """Mute the finding under the cursor; on a kind's head, its whole code."""
        row = self._row
        muted = row.finding.problem if row.finding else row.kind.code
        result = await commands.dismiss(self.app, [muted])
        self._list()
        undo = Message("health.unmute_how", key=self.app.keymap.label("mark_all"))
        self.dialog.tell(styled.text(f"{result.data['message']} {undo}", "good"))

    async def _unmute(self) -> None:
        """Lift whatever mutes the row: its code, and each of its findings."""
        row = self._row
        mutes = Mutes()
        findings = [row.finding] if row.finding else row.kind.findings
        keys = [row.kind.code, *(mutes.key(finding.problem) for finding in findings)]
        result = await commands.dismiss(self.app, [key for key in keys if key in mutes.answers], restore=True)
        self._list()
        self.dialog.tell(styled.text(result.data["message"], "good"))

    @property
    def _entry(self) -> Entry:
        """The thought that the finding under the cursor is about."""
        entry = self._finding.entry
        if not entry:
            raise Refusal("app.not_a_thought")
        return entry

    async def _go_there(self) -> None:
        """Go to where the finding can be dealt with: its question, its item or entry, its source, or its file."""
        finding = self._finding
        for rivals in self.app.session.store.questions():
            if rivals.problem == finding.problem:
                await self._ask_about(rivals)
                return
        source = self._source_of(finding)
        target = self._listed_target(finding, source)
        if target:
            await self.dialog.close()
            jump_to(self.app, target)
        elif source:
            await self.dialog.close()
            self.app.library.on_tree = True
            self.app.library.open_branch(source)
            self.app.switch_to(self.app.library)
        else:
            await self._edit()

    def _listed_target(self, finding: Finding, source: str | None) -> object:
        """The library item or the entry that the finding is about, if a pane lists it."""
        library = self.app.library_sync
        for item in library.items():
            if finding.problem in item.problems:
                return item
        if source:
            for item in library.listings[source].aside:
                if item.path == finding.problem.path:
                    return item
        if finding.entry and finding.entry.status != "sorted":
            return finding.entry
        return None

    async def ask_next_question(self) -> None:
        """Ask about the first disagreement that a merge left, if there is one."""
        questions = self.app.session.store.questions()
        if questions:
            await self._ask_about(questions[0])

    async def _ask_about(self, rivals: Rivals) -> None:
        """Ask which of the versions that a git merge left to keep, or whether all, and go on to the next question."""
        steps.require_writable(self.app)

        async def keep(entry: Entry | None) -> None:
            """Keep this version, or all of them for None."""
            number = rivals.choices.index(entry) + 1 if entry else None
            steps.change(self.app, "reconcile", id=rivals.choices[0], keep=number, keep_all=not entry)
            await self.examine()
            await self.ask_next_question()

        choices = [Choice(entry, f"[{outcome_of(entry)}] {entry.text}") for entry in rivals.choices]
        choices.append(Choice(None, say("git.answer_all")))
        about = [styled.text(Message("git.question_about"))]
        wordings = dict.fromkeys(entry.text for entry in rivals.choices)
        about += (styled.text(wording, "bold") for wording in wordings)
        await self.app.ask(Picker(Message("git.question"), fuzzy(choices), keep, about=about))

    async def _fix(self) -> None:
        """Offer the repair that suits the finding; for most, all of the store's safe repairs."""
        finding = self._finding
        source = self._source_of(finding)
        if finding.problem.message.code == "memory.past_cut":
            await trimming.do_trim_index(self.app)
        elif finding.problem.message.code in ("imports.can_update", "imports.can_deprecate"):
            await self.dialog.close()
            await self.app.perform(BY_ID["resort"])
        elif source and KINDS[source].repair_verb:
            await items.repair(self.app, source)
        else:
            steps.require_writable(self.app)
            await steps.preview(
                self.app,
                Message("app.fix_safe"),
                lambda: invoke_for_app(self.app.session, "fix-store"),
            )

    def _source_of(self, finding: Finding) -> str | None:
        """The name of the library source that has this problem."""
        for name, problems in self.app.library_sync.problems_in.items():
            if finding.problem in problems:
                return name
        return None

    async def _restore(self) -> None:
        """Restore the thought that the finding is about, and examine again."""
        steps.change(self.app, "restore", ids=[self._entry])
        await self.examine()

    async def _purge(self) -> None:
        """Offer to erase for good the thought that the finding is about."""
        steps.require_writable(self.app)
        await ask_to_purge(self.app, [self._entry])

    async def _edit(self) -> None:
        """Open the finding's file in the person's editor, at its line."""
        problem = self._finding.problem
        if not (problem.path and problem.path.is_file()):
            raise Refusal("app.no_file")
        await edit_file(self.app, problem.path, problem.line or 1)
        await self.examine()


def _file_name(path: Path | None) -> str:
    """A short name for a finding's file. Every skill's file has the same name, so its folder's is given."""
    if path is None:
        return ""
    return path.parent.name if path.name == "SKILL.md" else path.name


async def do_doctor(app: Host) -> None:
    """Open the doctor, and at once ask about a disagreement that a merge left, if there is one."""
    doctor = _Doctor(app)
    await app.ask(doctor.dialog)
    await doctor.examine()
    session = app.session
    if not session.readonly and session.store.define.skill:
        await doctor.ask_next_question()
