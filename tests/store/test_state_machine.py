"""Any run of operations and outside appends keeps every thought in exactly one place, and can be undone.

The place may be in the project's store, in its waiting store or in the personal one. Guards go with their thought.
"""

import os
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path
from unittest import mock

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from tests.project import Project
from tests.reviewed.people import as_agent, waiting
from ustht_tui.features.doctor.repair import plan_fixes
from ustht_tui.features.personal.moving import move_to_other_store
from ustht_tui.messages import Refusal
from ustht_tui.session import undo
from ustht_tui.session.store_changes import change_store
from ustht_tui.session.waiting_store import put_in_place
from ustht_tui.store import lookup
from ustht_tui.store.edit import capture, shaping, verdicts
from ustht_tui.store.edit.export import export
from ustht_tui.store.edit.sortin import plan_sortin
from ustht_tui.text.guard import Guard

PIECES = [
    "Use tabs", "按钮", "a | b", "| suggested-dim:rules", "[10:00]", "<!-- processed -->", "## 2026-01-01", "- ",
    "~~x~~", "(ignored in triage)", "[source:a.md]", "[x]", "<!-- done 2026-01-01 -->", "```", "---", "<!--",
]  # fmt: skip
ONE_LINE = st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map(" ".join).map(str.strip)
TEXTS = ONE_LINE | st.lists(ONE_LINE, min_size=2, max_size=3).map("\n".join)
DIMENSIONS = st.sampled_from(["rules", "plans", "backlog", "team/hiring"])
PICKS = st.lists(st.integers(0, 50), min_size=1, max_size=3)
GUARDS = st.lists(ONE_LINE.map(lambda text: Guard("text", text)), max_size=2, unique=True)
GUARD = '<!-- ustht:guard command "npm install" -->'
RULES = (
    f"# Rules\n\n## 2026-05-01\n\n- Use tabs\n* [ ] Old style\n  - nested\n\n### Naming\n\n- Short names {GUARD}\n\n"
    "## Topics\n\n- Undated\n\n```\n# comment\n- code\n```\n\n- After the code"
)
RAW = "# Notes\n\n" + "- [09:00] Use tabs | suggested-dim:rules\n" * 2 + f"* No time {GUARD}\n"
EXPECTED_REFUSALS = {
    "thoughts.restore_first", "thoughts.not_in_mdbase", "thoughts.not_in_force", "thoughts.not_in_backlog",
    "thoughts.supersede_itself", "thoughts.dimension_is_deprecated", "shaping.closed",
}  # fmt: skip


class Triage(RuleBasedStateMachine):
    project = None

    @initialize(
        dialect=st.sampled_from(["en", "zh"]),
        newline=st.sampled_from(["\n", "\r\n"]),
        encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
        has_store=st.sampled_from([True, True, False]),
    )
    def start(self, dialect, newline, encoding, has_store):
        self.top = Path(tempfile.mkdtemp())
        folders = {"XDG_DATA_HOME": str(self.top / "data"), "XDG_STATE_HOME": str(self.top / "state")}
        self.environment = mock.patch.dict(os.environ, folders)
        self.environment.start()
        self.project = project = Project(self.top / "heron")
        project.path.mkdir()
        project.ok("--personal", "init")
        if has_store:
            project.ok("init", "--dialect", dialect)
            project.write("mdbase/details/rules.md", RULES.replace("\n", newline).encode(encoding))
        else:
            (project.path / "AGENTS.md").touch()
            project.ok("add", "The first thought")
        self.had_store = has_store
        self.session = project.session()
        self.files.write("raw/2026-06-01.md", RAW.replace("\n", newline))
        self.session.read_store()
        self.session.review()
        self.dimensions = self.dimension_bytes()
        self.inbox = self.inbox_lines()
        self.texts = self.texts_in(self.session)
        self.done, self.undone, self.appended = [], [], 0
        self.floor = self.newest_change()

    @property
    def store(self):
        return self.session.read_store()

    @property
    def files(self):
        """The project, with its store wherever that now is."""
        project = Project(self.project.path)
        project.store = self.store.root
        return project

    def entries_in(self, session):
        return [entry for part in session.each_store() for entry in part.read_store().entries()]

    def texts_in(self, session):
        return Counter(entry.text for entry in self.entries_in(session))

    def guards(self):
        return {
            (entry.text, guard) for entry in self.entries_in(self.session) for guard in entry.shape.guards
        }

    def reviewed(self):
        """The project's rules as agents are told them, with their guards."""
        in_force = {entry for entry in self.store.filed() if entry.in_force}
        look = self.session.review()
        told = (in_force - look.unreviewed) | set(look.lifted())
        return {(entry.text, entry.shape.guards) for entry in told}

    def newest_change(self):
        tops = [journal.history.top("done") for journal in self.session.journals]
        return max((top.name for top in tops if top), default="")

    def dimension_bytes(self):
        """The files of each mdbase but its index, and its folders."""
        found = {}
        for part in self.session.each_store():
            top = part.store.root / "mdbase"
            for path in top.rglob("*"):
                if "README" not in path.name:
                    found[part.store.name, path.relative_to(top)] = path.is_dir() or path.read_bytes()
        return found

    def inbox_lines(self):
        return Counter((entry.date, entry.text, entry.dimension) for entry in self.store.pending())

    def change(self, planner, gone=(), new=(), session=None, keeps_guards=True):
        guards = self.guards()
        try:
            plan = change_store(session or self.session, planner)
        except Refusal as refusal:
            assert refusal.message.code in EXPECTED_REFUSALS, refusal
            return
        put_in_place(self.session, [plan])
        self.note(gone, new)
        assert self.guards() == guards or not keeps_guards

    def note(self, gone=(), new=()):
        """Take in the last change, if there was one."""
        newest = self.newest_change()
        if newest > self.floor:
            self.floor = newest
            self.texts = self.texts - Counter(gone) + Counter(new)
            self.done.append((gone, new))
            self.undone.clear()

    def chosen(self, picks):
        """Some of the project's entries. There are none once all have moved to the personal store."""
        entries = self.store.entries()
        return list(dict.fromkeys(entries[pick % len(entries)] for pick in picks if entries))

    def decide(self, picks, verdict, *more):
        entries = self.chosen(picks)
        self.change(lambda store: verdict(store, lookup.current(store, entries), *more))

    @rule(day=st.sampled_from(["2026-06-01", "2026-06-02"]), dimension=DIMENSIONS)
    def an_agent_captures(self, day, dimension):
        self.appended += 1
        text = f"Outside {self.appended}"
        self.files.capture("10:00", text, dimension, self.open_file(day))
        self.texts[text] += 1
        self.inbox[day, text, dimension] += 1

    def open_file(self, day):
        marked = self.store.is_processed(f"raw/{day}.md")
        return f"{day}-{self.appended + 1}" if marked else day

    @rule(text=ONE_LINE, dimension=st.none() | DIMENSIONS)
    def add(self, text, dimension):
        self.change(lambda store: capture.add(store, text, dimension), new=[text])

    @rule(picks=PICKS, dimension=st.none() | DIMENSIONS)
    def approve(self, picks, dimension):
        entries = self.store.pending()
        chosen = list(dict.fromkeys(entries[pick % len(entries)] for pick in picks if entries))
        # A repeat of an entry that no raw line accounts for is filed once; that has its own test.
        if not any(self.is_filed_already(entry) for entry in chosen):
            self.change(lambda store: verdicts.approve(store, lookup.current(store, chosen), dimension))

    def is_filed_already(self, entry):
        copies = len(self.store.filed_on(entry.date).get(entry.key, ()))
        return copies > sum(record.key == entry.key for record in self.store.records(entry.date))

    @rule()
    def sortin(self):
        if not any(map(self.is_filed_already, self.store.pending())):
            self.change(plan_sortin)

    @rule(picks=PICKS, verdict=st.sampled_from([verdicts.ignore, verdicts.restore, verdicts.deprecate]))
    def give_a_verdict(self, picks, verdict):
        self.decide(picks, verdict)

    @rule(picks=PICKS, dimension=DIMENSIONS)
    def move(self, picks, dimension):
        self.decide(picks, verdicts.move, dimension)

    @rule(pick=st.integers(0, 50), state=st.sampled_from(["pending", "doing", "done"]))
    def advance_backlog(self, pick, state):
        if tasks := self.store.filed("backlog"):
            task = [tasks[pick % len(tasks)]]
            self.change(lambda store: verdicts.set_backlog_state(store, lookup.current(store, task), state))

    @rule(picks=PICKS)
    def supersede(self, picks):
        pair = self.chosen(picks)[:2]
        if len(pair) == 2 and not any(e.status == "pending" and self.is_filed_already(e) for e in pair):
            self.change(lambda store: verdicts.supersede(store, *lookup.current(store, pair)))

    @rule(pick=st.integers(0, 50), text=TEXTS)
    def edit(self, pick, text):
        if not self.store.entries():
            return
        (entry,) = self.chosen([pick])
        self.change(
            lambda store: verdicts.edit(store, *lookup.current(store, [entry]), text),
            gone=[entry.text],
            new=[text],
            keeps_guards=False,
        )

    @rule(pick=st.integers(0, 50), guards=GUARDS.map(tuple))
    def guard(self, pick, guards):
        if not self.store.entries():
            return
        (entry,) = self.chosen([pick])
        self.change(
            lambda store: shaping.set_guards(store, *lookup.current(store, [entry]), guards),
            keeps_guards=False,
        )
        if entry.is_current:
            assert guards in [other.shape.guards for other in self.store.entries() if other.key == entry.key]

    @rule(picks=PICKS, verdict=st.sampled_from([verdicts.approve, verdicts.deprecate, verdicts.ignore]))
    def an_agent_decides(self, picks, verdict):
        entries = self.chosen(picks)
        if any(entry.status == "pending" and self.is_filed_already(entry) for entry in entries):
            return
        reviewed = self.reviewed()
        had_store = self.project.store.exists()
        with as_agent():
            agent = self.project.session()
        self.change(lambda store: verdict(store, lookup.current(store, entries)), session=agent)
        assert self.reviewed() == reviewed
        assert self.project.store.exists() == had_store

    @rule(pick=st.integers(0, 50), verdict=st.sampled_from(["keep", "revert"]))
    def review(self, pick, verdict):
        rows = waiting(self.project)
        if not rows:
            return
        self.session.read_store()
        lifted = {version.text for version in self.session.review().waiting.gone}
        self.project.ok("changes", verdict, rows[pick % len(rows)]["id"])
        self.session = self.project.session()
        # A reviewed wording comes back, even if the person has reworded what the agent made of it.
        revived = self.texts_in(self.session) - self.texts
        assert not revived or (verdict == "revert" and set(revived) <= lifted)
        self.note(new=list(revived.elements()))
        assert len(waiting(self.project)) < len(rows)

    @rule(pick=st.integers(0, 50), to_project=st.booleans())
    def move_between_stores(self, pick, to_project):
        source = self.session
        if to_project:
            source = source.on(source.personal)
        entries = [entry for entry in source.read_store().entries() if entry.is_current]
        if not entries:
            return
        entry = entries[pick % len(entries)]
        guards = self.guards()
        try:
            plan = move_to_other_store(source, [entry])
        except Refusal as refusal:
            assert refusal.message.code in EXPECTED_REFUSALS, refusal
            return
        put_in_place(self.session, [plan])
        # The other store takes no second copy of a rule.
        folded = self.texts - self.texts_in(self.session)
        assert set(folded) <= {entry.text} and folded[entry.text] < self.texts[entry.text]
        self.note(gone=list(folded.elements()))
        assert entry.text not in [other.text for other in source.read_store().filed()]
        assert self.guards() == guards

    @rule(deprecated=st.booleans())
    def deprecate_a_dimension(self, deprecated):
        self.change(lambda store: verdicts.deprecate_dimension(store, "rules", deprecated))

    @rule(planner=st.sampled_from([export, plan_fixes]))
    def upkeep(self, planner):
        self.change(planner)

    @rule()
    def restart(self):
        self.session = self.project.session()

    @rule()
    def undo(self):
        if self.done:
            put_in_place(self.session, [undo.undo(self.session)])
            gone, new = self.done.pop()
            self.texts = self.texts - Counter(new) + Counter(gone)
            self.undone.append((gone, new))

    @rule()
    def redo(self):
        put_in_place(self.session, [undo.redo(self.session)])
        self.floor = max(self.floor, self.newest_change())
        if self.undone:
            gone, new = self.undone.pop()
            self.texts = self.texts - Counter(gone) + Counter(new)
            self.done.append((gone, new))

    @invariant()
    def every_thought_is_in_one_place(self):
        assert self.texts_in(self.session) == self.texts
        assert self.texts_in(self.project.session()) == self.texts
        assert lookup.stranded(self.store) == []

    def teardown(self):
        if not self.project:
            return
        try:
            if not sys.exception():
                self.undo_everything()
                shutil.rmtree(self.top)
        finally:
            self.environment.stop()

    def undo_everything(self):
        while self.done:
            self.undo()
        assert self.inbox_lines() == self.inbox
        assert self.dimension_bytes() == self.dimensions
        assert self.project.store.exists() == self.had_store
        assert waiting(self.project) == []
        assert self.store.ignored() == []


Triage.TestCase.settings = settings(
    max_examples=25 * int(os.environ.get("USTHT_RACE_SCALE", "1")),
    stateful_step_count=30,
    deadline=None,
    derandomize="USTHT_RACE_SEED" not in os.environ,
    database=None,
    phases=[Phase.generate],  # shrinking a run on real files takes minutes
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
)
TestTriage = Triage.TestCase
