"""Ticking what to import from documents.

A candidate is a statement in a document. It is "passed over" (`passed` gives the reason) if it doesn't read like a
decision, or its decision record isn't in force.
"""

import os
from pathlib import Path

from rich.console import RenderableType
from rich.text import Text

from ustht_tui import system
from ustht_tui.agents.registry import INSTRUCTION_FILES
from ustht_tui.features.importing.candidates import count_lines, find_candidates
from ustht_tui.features.importing.filing import Candidate
from ustht_tui.files.diff import short_path
from ustht_tui.messages import Message, Problem, Refusal, say
from ustht_tui.store import scope
from ustht_tui.store.format.shape import Shape
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.form import Field, Form
from ustht_tui.tui.dialogs.list_dialog import Verb
from ustht_tui.tui.flows import steps
from ustht_tui.tui.flows.review import ACCEPT, ReviewFlow
from ustht_tui.tui.flows.thoughts.verdicts import pick_dimension
from ustht_tui.tui.host import Host

_PROBLEMS_SHOWN = 3


async def do_import(app: Host) -> None:
    """Ask which documents to read, then list what they have decided."""
    steps.require_writable(app)
    project = app.session.folder

    async def read_documents(values: dict[str, str]) -> None:
        """Find the candidates in the typed paths, and open their list in place of the form."""
        problems: list[Problem] = []
        paths = _paths_in(values["path"].strip(), project)
        found = await app.busy(
            Message("app.working"), lambda: find_candidates(app.session.store, project, paths, problems)
        )
        if not found:
            raise Refusal("app.no_candidates", cause=problems[0].message if problems else "")
        await form.close()
        review = _ImportReview(app, found)
        await review.open()
        review.show()
        if problems:
            app.complain(*(problem.message for problem in problems[:_PROBLEMS_SHOWN]))

    label = f"{say('app.import_path')}\t{say('imports.ask_paths')}"
    form = Form(Message("keys.import"), [Field("path", label, _suggested_path(app))], read_documents)
    await app.ask(form)


def _suggested_path(app: Host) -> str:
    """The library item under the cursor, else the project's first instruction file, else its `docs`."""
    project = app.session.folder
    if app.pane is app.library and app.library.rows.current:
        return short_path(app.library.rows.current.path, project)
    for name in (*INSTRUCTION_FILES, "docs"):
        if (project / name).exists():
            return name
    return ""


def _paths_in(typed: str, project: Path) -> list[str]:
    """Split what was typed into paths. One path may have spaces as it is; among several, it is quoted."""
    if os.path.lexists(project / os.path.expanduser(typed)):
        return [typed]
    try:
        return system.split_words(typed)
    except ValueError:
        return typed.split()


class _ImportReview(ReviewFlow[Candidate]):
    """Candidates start ticked. Those that were passed over start unticked, and are hidden until asked for."""

    title = Message("keys.import")
    is_checklist = True

    def __init__(self, app: Host, found: list[Candidate]) -> None:
        super().__init__(app)
        self._found = found
        self._passed_lines = count_lines([candidate for candidate in found if candidate.passed])
        self._shows_passed = all(candidate.passed for candidate in found)
        self._chosen_dimensions: dict[Candidate, str] = {}
        self.dialog.decided = self._chosen_dimensions
        self.verdicts.update((candidate, ACCEPT) for candidate in found if not candidate.passed)

    def show(self) -> None:
        """Fill the list. A passed-over line stays in it once it is ticked."""
        shown = [row for row in self._found if self._shows_passed or not self._is_left_out(row)]
        self.dialog.fill(shown, "")
        self._show_ticks()

    def verbs(self) -> list[Verb]:
        """The keys: tick, tick all, choose a dimension, show what was passed over, and import."""
        return [
            self.answer_verb("mark", Message("app.tick"), ACCEPT),
            Verb("mark_all", Message("app.tick_all"), self._tick_all),
            Verb("move", Message("imports.dimension"), self._choose_dimension),
            Verb("more", Message("imports.show_passed"), self._toggle_passed, lambda: self._passed_lines > 0),
            Verb("open", Message("app.import_ticked"), self._import_ticked),
        ]

    def sign(self, row: Candidate) -> Text:
        """Nothing, since the list draws the ticks itself, as marks."""
        return Text()

    def columns(self, row: Candidate) -> tuple[Text, Text]:
        """The candidate's text, and the dimension that it would go to; dim with a dash if it is left out."""
        if self._is_left_out(row):
            return styled.line(row.text, "muted"), styled.line("–", "muted")
        return styled.line(row.text), styled.line(self._dimension_of(row), "accent")

    def explain(self, row: Candidate) -> list[RenderableType]:
        """The candidate's whole text, its file and line, and why it was passed over if it was."""
        blocks: list[RenderableType] = [
            styled.text(row.text),
            styled.text(f"{row.source}:{row.line}", "muted"),
        ]
        if row.paths:
            blocks.append(styled.text(scope.note(Shape(paths=row.paths)), "accent"))
        if row.passed:
            blocks.append(styled.text(row.passed, "warning"))
        return blocks

    async def after_answer(self) -> None:
        self._show_ticks()

    def _show_ticks(self) -> None:
        """Mark the ticked rows, and count them in the title."""
        self.rows.marked = set(self.verdicts)
        parts = [str(self.title), say("imports.ticked_count", count=len(self.verdicts))]
        if self._passed_lines:
            parts.append(say("imports.passed_count", count=self._passed_lines))
        self.dialog.retitle(" · ".join(parts))

    def _is_left_out(self, candidate: Candidate) -> bool:
        """Whether it was passed over, and the person hasn't ticked it."""
        return candidate.passed is not None and candidate not in self.verdicts

    def _dimension_of(self, candidate: Candidate) -> str:
        return self._chosen_dimensions.get(candidate, candidate.dimension)

    async def _tick_all(self) -> None:
        """Tick every row that is shown. If all are ticked already, untick them."""
        shown = self.rows.choices()
        if all(candidate in self.verdicts for candidate in shown):
            self.verdicts.clear()
        else:
            self.verdicts.update(dict.fromkeys(shown, ACCEPT))
        self._show_ticks()

    async def _toggle_passed(self) -> None:
        """Show or hide the candidates that were passed over."""
        self._shows_passed = not self._shows_passed
        self.show()

    async def _choose_dimension(self) -> None:
        """Ask where the candidate under the cursor goes. Choosing ticks it too."""
        candidate = self.current

        async def choose(name: str) -> None:
            self._chosen_dimensions[candidate] = name
            self.verdicts[candidate] = ACCEPT
            self.show()

        await pick_dimension(self.app, Message("keys.move"), candidate.text, choose)

    async def _import_ticked(self) -> None:
        """Import the ticked candidates, each into its chosen or suggested dimension."""
        if not self.verdicts:
            raise Refusal("app.nothing_ticked", key=self.app.keymap.label("mark"))
        ticked = [
            row._replace(dimension=self._dimension_of(row)) for row in self._found if row in self.verdicts
        ]
        steps.after_store_change(self.app, await self.apply("import-candidates", candidates=ticked))
