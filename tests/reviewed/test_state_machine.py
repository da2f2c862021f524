"""A day's mix of the person, an agent, a teammate and git. What is told is always exactly what was reviewed."""

import os
import random

import pytest

from tests.git.clones import Clone
from tests.reviewed.people import RULES, agent_approves, approve, as_agent, told, waiting

SEED = int(os.environ.get("USTHT_RACE_SEED", 0))
RUNS = 3 * int(os.environ.get("USTHT_RACE_SCALE", 1))
STEPS = 25


class Day:
    def __init__(self, clone, seed):
        self.clone = clone
        self.random = random.Random(seed)
        self.reviewed = set(told(clone))
        self.count = 0
        clone.git("clone", "-q", ".", "../teammate")
        self.teammate = Clone(clone.path.with_name("teammate"))

    def new_text(self):
        self.count += 1
        return f"Rule number {self.count}"

    def some_entry(self, reviewed=(True, False)):
        items = self.clone.ok("mdbase", "show", "--all")["items"]
        active = [item for item in items if item["status"] == "active" and item["reviewed"] in reviewed]
        return self.random.choice(active) if active else None

    def person_approves(self):
        text = self.new_text()
        approve(self.clone, text)
        self.reviewed.add(text)

    def person_drops(self):
        if entry := self.some_entry(reviewed=[True]):
            self.clone.ok(self.random.choice(["deprecate", "ignore"]), entry["id"])
            self.reviewed.remove(entry["text"])

    def person_keeps_all(self):
        self.clone.ok("changes", "keep", "--all")
        self.reviewed = set(self.clone.filed())

    def person_reverts_all(self):
        for item in waiting(self.clone):
            self.clone.ok("changes", "revert", item["id"])
        assert (set(self.clone.filed()), waiting(self.clone)) == (self.reviewed, [])

    def agent_approves(self):
        agent_approves(self.clone, self.new_text())

    def agent_meddles(self):
        if entry := self.some_entry():
            id = entry["id"]
            choices = [
                ["deprecate", id],
                ["ignore", id],
                ["edit", id, self.new_text()],
                ["move", id, "--dim=plans"],
            ]
            with as_agent():
                self.clone.ok(*self.random.choice(choices))

    def editor_appends(self):
        self.clone.write(RULES, self.clone.read(RULES) + f"- {self.new_text()}\n")

    def git_commits(self):
        self.clone.commit()

    def git_stashes(self):
        if "Saved" in self.clone.git("stash"):
            if self.random.random() < 0.5:
                self.clone.ok("status")
            self.clone.git("stash", "pop")

    def git_visits_the_past(self):
        self.clone.commit()
        self.clone.git("checkout", "-q", self.random.choice(self.clone.git("rev-list", "HEAD").split()))
        if self.random.random() < 0.5:
            self.clone.ok("status")
        self.clone.git("checkout", "-q", "main")

    def git_pulls(self):
        text = self.new_text()
        approve(self.teammate, text, "general")
        self.teammate.commit()
        self.clone.commit()
        how = self.random.choice(["--rebase", "--no-rebase"])
        self.clone.git("pull", "-q", "--no-edit", how, self.teammate.path, "main")
        self.reviewed.add(text)


@pytest.mark.parametrize("run", range(RUNS))
def test_what_is_told_is_what_was_reviewed(repository, run):
    day = Day(repository, SEED + run)
    names = [name for name in vars(Day) if name.startswith(("person_", "agent_", "editor_", "git_"))]
    done = []
    for _ in range(STEPS):
        done.append(day.random.choice(names))
        getattr(day, done[-1])()
        if day.random.random() < 0.5 or len(done) == STEPS:
            assert set(told(repository)) == day.reviewed, done
