"""The doctor's screen: every problem in the store, the settings and the library."""

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.commands.result import Result
from ustht_tui.library.sources import SOURCES
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.thoughts.doctor.examiner import Finding
from ustht_tui.thoughts.doctor.mend import plan_fixes
from ustht_tui.thoughts.entry import Entry
from ustht_tui.thoughts.merging.rivals import Rivals, outcome_of
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.picker import Choice, Picker, fuzzy
from ustht_tui.tui.dialogs.review import Review, Verb
from ustht_tui.tui.flows import library, steps
from ustht_tui.tui.flows.editing import edit_file
from ustht_tui.tui.flows.navigation import jump_to
from ustht_tui.tui.flows.verdicts import ask_to_purge
from ustht_tui.tui.host import Host
from ustht_tui.tui.panes.describe import place
from ustht_tui.workspace.clashes import across_sources


class _Doctor:
    def __init__(self, app: Host) -> None:
        self.app = app
        self.review: Review[Finding] = Review(Message("keys.doctor"), self._draw, self._explain)
        self.review.verbs = [
            Verb("open", Message("app.go_there"), self._go_there),
            Verb("repair", Message("app.fix_safe"), self._fix),
            Verb("restore", Message("keys.restore_short"), self._restore),
            Verb("purge", Message("keys.purge_short"), self._purge),
            Verb("edit_outside", Message("app.edit_file"), self._edit),
        ]
        self.review.after_nested = self.examine

    async def examine(self) -> None:
        app = self.app
        await app.library_sync.ready()
        await app.busy(Message("app.working"), app.store_sync.checkup.run_now)
        across = await app.busy(Message("app.working"), lambda: across_sources(app.session))
        assert app.agent_sync
        app.agent_sync.read()
        others = map(Finding, (*app.config_problems, *app.agent_sync.problems, *app.library_sync.problems()))
        findings = sorted(
            (*app.store_sync.checkup.findings, *others, *across), key=lambda finding: finding.problem.severity
        )
        errors = sum(finding.problem.severity == "error" for finding in findings)
        counts = say("cli.problem_counts", errors=errors, warnings=len(findings) - errors)
        self.review.retitle(f"{say('app.doctor')} · {counts}")
        self.review.fill(findings, Message("cli.no_problems"))
        app.reload_frame()

    def _draw(self, finding: Finding, width: int) -> Text:
        problem = finding.problem
        sign = Text("✗ " if problem.severity == "error" else "! ", problem.severity)
        where = styled.line(problem.path.name if problem.path else "", "muted")
        return styled.columns(Text.assemble(sign, styled.line(problem.message)), where, width)

    def _explain(self, finding: Finding) -> list[RenderableType]:
        problem = finding.problem
        fixable = [styled.text(Message("app.fixable", key=self.app.keymap.label("repair")), "good")]
        where = styled.text(
            f"{place(self.app, problem.path, problem.line)} · {problem.message.code}", "muted"
        )
        return [styled.text(problem.message), where, *(fixable if finding.fixable else [])]

    @property
    def _finding(self) -> Finding:
        if not self.review.rows.current:
            raise Refusal("app.nothing_here")
        return self.review.rows.current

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
            await library.do_trim_index(self.app)
        elif source and SOURCES[source].repair:
            await library.repair(self.app, source)
        else:
            steps.require_writable(self.app)
            await steps.preview(
                self.app,
                Message("app.fix_safe"),
                lambda: Result.of(self.app.session.change_store(plan_fixes)),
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
