"""Ticking what to import from documents."""

import os
import shlex
from pathlib import Path

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.agents.tools import INSTRUCTION_FILES
from ustht_tui.commands.result import Result
from ustht_tui.features.importing.candidates import count_lines, find_candidates
from ustht_tui.features.importing.filing import Candidate, plan_import
from ustht_tui.files.diff import short_path
from ustht_tui.messages import Message, Problem, Refusal, say
from ustht_tui.session.store_changes import change_store
from ustht_tui.store.entry import Block, Entry
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.form import Field, Form
from ustht_tui.tui.dialogs.list_dialog import ListDialog, Verb
from ustht_tui.tui.flows import steps
from ustht_tui.tui.flows.thoughts.verdicts import pick_dimension
from ustht_tui.tui.host import Host


class _Ticking:
    def __init__(self, app: Host, found: list[Candidate]) -> None:
        self._app, self._found = app, found
        self._passed = count_lines([candidate for candidate in found if candidate.passed])
        self._shows_passed = all(candidate.passed for candidate in found)
        self._dimensions: dict[Candidate, str] = {}
        self.review: ListDialog[Candidate] = ListDialog(Message("keys.import"), self._draw, self._explain)
        self.review.decided = self._dimensions
        self.review.verbs = [
            Verb("mark", Message("app.tick"), self._tick),
            Verb("mark_all", Message("app.tick_all"), self._tick_all),
            Verb("move", Message("imports.dimension"), self._choose_dimension),
            Verb("more", Message("imports.show_passed"), self._toggle_passed, lambda: bool(self._passed)),
            Verb("open", Message("app.import_ticked"), self._apply),
        ]
        self._rows = self.review.rows
        self._rows.marked = {candidate for candidate in found if not candidate.passed}

    def show(self) -> None:
        """A passed-over line stays in the list once it is ticked."""
        shown = (c for c in self._found if self._shows_passed or not c.passed or c in self._rows.marked)
        self.review.fill(list(shown), "")
        self._count()

    def _count(self) -> None:
        parts = [say("keys.import"), say("imports.ticked_count", count=len(self._rows.marked))]
        parts += [say("imports.passed_count", count=self._passed)] if self._passed else []
        self.review.retitle(" · ".join(parts))

    def _draw(self, candidate: Candidate, width: int) -> Text:
        is_left = candidate.passed and candidate not in self._rows.marked
        dimension = self._dimensions.get(candidate, candidate.dimension)
        return styled.columns(
            styled.line(candidate.text, "muted" if is_left else ""),
            styled.line("–", "muted") if is_left else styled.line(dimension, "accent"),
            width,
        )

    def _explain(self, candidate: Candidate) -> list[RenderableType]:
        why = [styled.text(candidate.passed, "warning")] if candidate.passed else []
        return [
            styled.text(candidate.text),
            styled.text(f"{candidate.source}:{candidate.line}", "muted"),
            *why,
        ]

    async def _tick(self) -> None:
        self._rows.marked ^= {self._rows.current} if self._rows.current else set()
        self._rows.step("down")
        self._count()

    async def _tick_all(self) -> None:
        shown = set(self._rows.choices())
        self._rows.marked = set() if self._rows.marked == shown else shown
        self._count()

    async def _toggle_passed(self) -> None:
        self._shows_passed = not self._shows_passed
        self.show()

    async def _choose_dimension(self) -> None:
        if not (candidate := self._rows.current):
            raise Refusal("app.nothing_here")

        async def choose(name: str) -> None:
            self._dimensions[candidate] = name
            self._rows.marked.add(candidate)
            self.show()

        block = Block(Path(candidate.source), candidate.source)
        entry = Entry(candidate.text, None, None, candidate.dimension, "pending", block)
        await pick_dimension(self._app, Message("keys.move"), [entry], choose)

    async def _apply(self) -> None:
        if not self._rows.marked:
            raise Refusal("app.nothing_ticked", key=self._app.keymap.label("mark"))
        ticked = [c._replace(dimension=self._dimensions.get(c, c.dimension)) for c in self._rows.chosen()]
        plan = change_store(self._app.session, lambda store: plan_import(store, ticked))
        await self.review.close()
        steps.after_store_change(self._app, Result.of(plan))


def _paths_in(typed: str, project: Path) -> list[str]:
    """One path may have spaces as it is. Among several, it is quoted."""
    if os.path.lexists(project / os.path.expanduser(typed)):
        return [typed]
    try:
        return shlex.split(typed)
    except ValueError:
        return typed.split()


async def do_import(app: Host) -> None:
    steps.require_writable(app)
    session = app.session
    project = session.folder

    async def look(values: dict[str, str]) -> None:
        problems: list[Problem] = []
        paths = _paths_in(values["path"].strip(), project)
        found = await app.busy(
            Message("app.working"), lambda: find_candidates(session.store, project, paths, problems)
        )
        if not found:
            raise Refusal("app.no_candidates", cause=problems[0].message if problems else "")
        await form.close()
        ticking = _Ticking(app, found)
        await app.ask(ticking.review)
        ticking.show()
        if problems:
            app.complain(*(problem.message for problem in problems[:3]))

    usual = next((name for name in (*INSTRUCTION_FILES, "docs") if (project / name).exists()), "")
    if app.pane is app.library and (item := app.library.rows.current):
        usual = short_path(item.path, project)
    label = f"{say('app.import_path')}\t{say('imports.ask_paths')}"
    form = Form(Message("keys.import"), [Field("path", label, usual)], look)
    await app.ask(form)
