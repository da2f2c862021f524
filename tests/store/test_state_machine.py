"""Any run of operations and outside appends keeps every thought in exactly one place, and can be undone."""

import os
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from tests.project import Project
from ustht_tui.features.doctor.repair import plan_fixes
from ustht_tui.messages import Refusal
from ustht_tui.session import undo
from ustht_tui.session.store_changes import change_store
from ustht_tui.store import lookup
from ustht_tui.store.edit import capture, verdicts
from ustht_tui.store.edit.export import export
from ustht_tui.store.edit.sortin import plan_sortin

PIECES = [
    "Use tabs", "按钮", "a | b", "| suggested-dim:rules", "[10:00]", "<!-- processed -->", "## 2026-01-01", "- ",
    "~~x~~", "(ignored in triage)", "[source:a.md]", "[x]", "<!-- done 2026-01-01 -->", "```", "---", "<!--",
]  # fmt: skip
ONE_LINE = st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map(" ".join).map(str.strip)
TEXTS = ONE_LINE | st.lists(ONE_LINE, min_size=2, max_size=3).map("\n".join)
DIMENSIONS = st.sampled_from(["rules", "plans", "backlog", "team/hiring"])
PICKS = st.lists(st.integers(0, 50), min_size=1, max_size=3)
RULES = (
    "# Rules\n\n## 2026-05-01\n\n- Use tabs\n* [ ] Old style\n  - nested\n\n### Naming\n\n- Short names\n\n"
    "## Topics\n\n- Undated\n\n```\n# comment\n- code\n```\n\n- After the code"
)
RAW = "# Notes\n\n- [09:00] Use tabs | suggested-dim:rules\n- [09:00] Use tabs | suggested-dim:rules\n* No time\n"
EXPECTED_REFUSALS = {
    "thoughts.restore_first", "thoughts.not_in_mdbase", "thoughts.not_in_force", "thoughts.not_in_backlog",
    "thoughts.supersede_itself", "thoughts.dimension_is_deprecated",
}  # fmt: skip


class Triage(RuleBasedStateMachine):
    project = None

    @initialize(
        dialect=st.sampled_from(["en", "zh"]),
        newline=st.sampled_from(["\n", "\r\n"]),
        encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    )
    def start(self, dialect, newline, encoding):
        self.project = project = Project(Path(tempfile.mkdtemp()))
        project.ok("init", "--dialect", dialect)
        project.write("mdbase/details/rules.md", RULES.replace("\n", newline).encode(encoding))
        project.write("raw/2026-06-01.md", RAW.replace("\n", newline))
        self.session = project.session()
        self.dimensions = self.dimension_bytes()
        self.folders = set(project.store.glob("mdbase/**/"))
        self.inbox = self.inbox_lines()
        self.texts = Counter(entry.text for entry in self.store.entries())
        self.done, self.undone, self.appended = [], [], 0

    @property
    def store(self):
        return self.session.read_store()

    def dimension_bytes(self):
        return {name: data for name, data in self.project.contents("mdbase").items() if "README" not in name}

    def inbox_lines(self):
        return Counter((entry.date, entry.text, entry.dimension) for entry in self.store.pending())

    def change(self, planner, gone=(), new=()):
        try:
            plan = change_store(self.session, planner)
        except Refusal as refusal:
            assert refusal.message.code in EXPECTED_REFUSALS, refusal
            return
        if plan.changes:
            self.texts = self.texts - Counter(gone) + Counter(new)
            self.done.append((gone, new))
            self.undone.clear()

    def chosen(self, picks):
        entries = self.store.entries()
        return list(dict.fromkeys(entries[pick % len(entries)] for pick in picks))

    def decide(self, picks, verdict, *more):
        entries = self.chosen(picks)
        self.change(lambda store: verdict(store, lookup.current(store, entries), *more))

    @rule(day=st.sampled_from(["2026-06-01", "2026-06-02"]), dimension=DIMENSIONS)
    def an_agent_captures(self, day, dimension):
        self.appended += 1
        text = f"Outside {self.appended}"
        self.project.capture("10:00", text, dimension, self.open_file(day))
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
        (entry,) = self.chosen([pick])
        self.change(
            lambda store: verdicts.edit(store, *lookup.current(store, [entry]), text),
            gone=[entry.text],
            new=[text],
        )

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
        undo.undo(self.session)
        if self.done:
            gone, new = self.done.pop()
            self.texts = self.texts - Counter(new) + Counter(gone)
            self.undone.append((gone, new))

    @rule()
    def redo(self):
        undo.redo(self.session)
        if self.undone:
            gone, new = self.undone.pop()
            self.texts = self.texts - Counter(gone) + Counter(new)
            self.done.append((gone, new))

    @invariant()
    def every_thought_is_in_one_place(self):
        for store in (self.store, self.project.session().read_store()):
            assert Counter(entry.text for entry in store.entries()) == self.texts
        assert lookup.stranded(self.store) == []

    def teardown(self):
        if self.project and not sys.exception():
            while self.done:
                self.undo()
            assert self.inbox_lines() == self.inbox
            assert self.dimension_bytes() == self.dimensions
            assert set(self.project.store.glob("mdbase/**/")) == self.folders
            assert self.store.ignored() == []
            shutil.rmtree(self.project.path)


Triage.TestCase.settings = settings(
    max_examples=25 * int(os.environ.get("USTHT_RACE_SCALE", "1")),
    stateful_step_count=25,
    deadline=None,
    derandomize="USTHT_RACE_SEED" not in os.environ,
    database=None,
    phases=[Phase.generate],  # shrinking a run on real files takes minutes
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
)
TestTriage = Triage.TestCase
