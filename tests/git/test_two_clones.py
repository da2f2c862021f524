"""Seeded runs of verdicts and git commands in two clones: no thought is lost, doubled or brought back."""

import os
import random
import re
from collections import Counter

import pytest

from tests.git.clones import Clone, start
from ustht_tui.session.store_changes import settle

FIRST_SEED = int(os.environ.get("USTHT_RACE_SEED", "0"))
RUNS = 4 * int(os.environ.get("USTHT_RACE_SCALE", "1"))
DIMENSIONS = ["rules", "plans", "backlog"]
FILED = {"active", "deprecated"}
MAY_COME_BACK = {("pending", "active"), ("pending", "deprecated"), ("ignored", "deprecated")}


class Person:
    """A thought's name is its first word, which edits keep.

    The model is the set of events that a checkout has seen. An event is a verdict on a thought, with the events
    on that thought that its author had seen. Those that nobody has overridden say what may stand.
    """

    def __init__(self, clone, chance, numbers):
        self.clone, self.chance, self.numbers = clone, chance, numbers
        self.seen, self.committed, self.parked = set(), set(), set()

    def note(self, name, outcome):
        earlier = frozenset(event[0] for event in self.seen if event[1] == name)
        self.seen.add((next(self.numbers), name, outcome, earlier))

    def latest(self):
        overridden = set().union(*(event[3] for event in self.seen))
        outcomes = {}
        for number, name, outcome, _ in self.seen:
            if number not in overridden:
                outcomes.setdefault(name, []).append(outcome)
        return outcomes

    def capture(self):
        name, dimension = f"t{next(self.numbers)}", self.chance.choice(DIMENSIONS)
        if self.chance.random() < 0.5:
            self.clone.ok("add", name, "--dim", dimension)
        else:
            self.clone.capture("09:00", name, dimension, day=self.chance.choice(["2026-06-01", "2026-06-02"]))
        self.note(name, "pending")

    def decide(self):
        if not (items := self.clone.items()):
            return
        item = self.chance.choice(sorted(items, key=lambda item: item["text"]))
        name, status = item["text"].split()[0], item["status"]
        edit = (["edit", f"{name} v{next(self.numbers)}"], status)
        move = (["move", "--dim", self.chance.choice(DIMENSIONS)], status)
        (verb, *rest), outcome = self.chance.choice(
            {
                "pending": [(["approve"], "active")] * 3 + [(["ignore"], "ignored"), edit, move],
                "active": [(["deprecate"], "deprecated")] * 2 + [(["ignore"], "ignored"), edit, move],
                "deprecated": [(["restore"], "active")],
                "ignored": [(["restore"], "pending")],
            }[status]
        )
        if self.clone.ok(verb, item["id"], *rest)["changed"]:
            self.note(name, outcome)

    def commit(self):
        self.clone.commit()
        self.committed = set(self.seen)

    def stash(self):
        if self.clone.git("status", "--porcelain"):
            self.clone.git("stash", "-u")
            working, self.seen = self.seen, set(self.committed)
            self.check(in_the_past=True)
            self.clone.git("stash", "pop")
            self.seen = working

    def visit_the_past(self):
        self.commit()
        self.clone.git("checkout", "past")
        self.seen = set(self.parked)
        self.check(in_the_past=True)
        self.clone.git("checkout", "main")
        self.seen = set(self.committed)
        self.clone.git("branch", "-f", "past")
        self.parked = set(self.seen)

    def pull(self, other):
        self.commit()
        other.commit()
        self.clone.git("pull", self.chance.choice(["--rebase", "--no-rebase"]), other.clone.path, "main")
        self.seen |= other.seen
        self.check_brief()
        for accident in self.clone.ok("changes")["items"]:  # a rebase can replay a removal on a newer line
            self.clone.ok("changes", "revert", accident["id"])
        self.clone.ok("doctor", "--fix")
        while questions := self.clone.ok("reconcile")["items"]:
            choices = questions[0]["choices"]
            name = choices[0]["text"].split()[0]
            self.clone.ok("reconcile", questions[0]["id"], "--keep", self.chance.randint(1, len(choices)))
            self.note(name, dict(self.places()).get(name, "gone"))
        self.commit()

    def check_brief(self):
        latest = self.latest()
        told = {item["text"].split()[0] for item in self.clone.ok("brief")["items"] if item["reviewed"]}
        assert [name for name in told if "active" not in latest[name]] == []
        untold = latest.keys() - told - self.ignored_in_private()
        assert [name for name in untold if set(latest[name]) == {"active"}] == []

    def ignored_in_private(self):
        return set()

    def places(self):
        return [(text.split()[0], status) for text, status in self.clone.places()]

    def check(self, *, in_the_past=False):
        before = self.clone.contents("mdbase")
        settle(self.clone.session())
        assert self.clone.contents("mdbase") == before
        self.check_places(self.places(), self.latest(), in_the_past)

    def check_places(self, places, latest, in_the_past):
        assert Counter(name for name, _ in places) == Counter(latest.keys())
        assert [(name, status) for name, status in places if status not in latest[name]] == []


class PrivatePerson(Person):
    """At the default level, what is pending or ignored stays in its clone, whatever git does."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.private = {}

    def note(self, name, outcome):
        super().note(name, outcome)
        self.private.pop(name, None)
        if outcome in ("pending", "ignored"):
            self.private[name] = outcome

    def ignored_in_private(self):
        """The teammate can't have seen these verdicts, so each holds until the question about it is answered."""
        return {name for name, status in self.private.items() if status == "ignored"}

    def pull(self, other):
        """A thought that left mdbase here may come back as the teammate has left it, but not from ignored to active."""
        super().pull(other)
        latest = self.latest()
        for name, status in self.places():
            if (self.private.get(name), status) in MAY_COME_BACK and status in latest[name]:
                self.note(name, status)

    def check_places(self, places, latest, in_the_past):
        filed = [(name, status) for name, status in places if status in FILED]
        names = [name for name, _ in filed]
        assert len(names) == len(set(names))
        unexpected = {(name, status) for name, status in filed if status not in latest[name]}
        if in_the_past:  # an entry that was ignored here since then stays out of force
            unexpected -= {(name, "deprecated") for name, now in self.private.items() if now == "ignored"}
        assert unexpected == set()
        assert [name for name in latest if set(latest[name]) <= FILED and name not in names] == []
        assert sorted(place for place in places if place not in filed) == sorted(self.private.items())
        if not in_the_past:
            approved = {event[1] for event in self.seen if event[2] == "active"}
            in_git = set(re.findall(r"\bt\d+\b", self.clone.git("log", "--all", "--patch", "--format=")))
            assert in_git <= approved
            assert self.private.keys().isdisjoint(names)


@pytest.mark.parametrize(("level", "kind"), [("all", Person), (None, PrivatePerson)], ids=["all", "default"])
@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + RUNS))
def test_nothing_is_lost_doubled_or_brought_back(tmp_path, seed, level, kind):
    chance, numbers = random.Random(seed), iter(range(10**6))
    first = start(tmp_path / "first", level)
    first.commit()
    first.git("clone", ".", "../second")
    people = [kind(clone, chance, numbers) for clone in (first, Clone(tmp_path / "second"))]
    for person in people:
        person.clone.git("branch", "past")
    steps = {"capture": 4, "decide": 9, "commit": 1, "stash": 1, "visit_the_past": 1, "pull": 4}
    for step in chance.choices(list(steps), list(steps.values()), k=40):
        person, other = chance.sample(people, 2)
        print(person.clone.path.name, step)
        getattr(person, step)(*([other] if step == "pull" else []))
        person.check()
