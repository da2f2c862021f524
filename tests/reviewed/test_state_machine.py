"""A day's mix of the person, an agent, a teammate and git, on a project's store and the personal one.

What is told and guarded is exactly what was reviewed, no captured thought is lost, and git gets none that is private.
"""

import copy
import os
import random

import pytest

from tests.git.clones import Clone
from tests.guards.test_hook import Guarded
from tests.personal.conftest import Personal
from tests.reviewed.people import RULES, approve, as_agent, told, waiting
from ustht_tui.session.store_changes import settle
from ustht_tui.store.races import unsettled

SEED = int(os.environ.get("USTHT_RACE_SEED", 0))
RUNS = 4 * int(os.environ.get("USTHT_RACE_SCALE", 1))
STEPS = 40
# Nothing here is the person's approval for the project.
WITHOUT_A_STORE = ["person_captures", "person_approves_everywhere", "agent_approves", "agent_meddles"]


class Day:
    def __init__(self, clone, home, seed):
        self.clone = clone
        self.personal = Personal(clone.path, home)
        self.teammate = Clone(clone.path.with_name("teammate"))
        self.random = random.Random(seed)
        self.reviewed = {}  # each rule that is told, with the commands that its guards stop
        self.commands = []  # all that any guard has named
        self.captured = set()  # the thoughts that must be somewhere
        self.private = set()  # those that the person never approved for the project
        self.done = []
        self.count = 0

    def new_text(self):
        self.count += 1
        return f"Rule number {self.count} holds"

    def new_command(self):
        self.commands.append(f"tool{len(self.commands)} deploy")
        return self.commands[-1]

    def new_thought(self, store):
        text = self.new_text()
        self.captured.add(text)
        self.private.add(text)
        return store.ok("add", text, "--dim", "rules")["id"], text

    def active(self, *stores):
        stores = stores or (self.clone, self.personal)
        items = [item for store in stores for item in store.ok("mdbase", "show", "--all")["items"]]
        return [item for item in items if item["status"] == "active"]

    def named_clearly(self, entry):
        """A rebase can revive a line of a rule that has moved, and then its id fits an entry in each store."""
        if all(
            entry["id"] in [item["id"] for item in store.items()] for store in (self.clone, self.personal)
        ):
            return entry | {"id": f"{entry['store']}:{entry['id']}"}
        return entry

    def some_entry(self, *stores, reviewed=(True, False)):
        entries = [item for item in self.active(*stores) if item["reviewed"] in reviewed]
        if entries:
            return self.named_clearly(self.random.choice(entries))
        return None

    def in_the_files(self):
        return {item["text"]: {guard["pattern"] for guard in item["guards"]} for item in self.active()}

    def person_captures(self):
        self.new_thought(self.clone)

    def person_approves(self):
        id, text = self.new_thought(self.clone)
        self.clone.ok("approve", id)
        self.private.remove(text)
        self.reviewed[text] = set()

    def person_approves_everywhere(self):
        id, text = self.new_thought(self.clone)
        self.clone.ok("approve", id, "--everywhere")
        self.reviewed[text] = set()

    def person_drops(self):
        entry = self.some_entry(reviewed=[True])
        if entry:
            self.clone.ok(self.random.choice(["deprecate", "ignore"]), entry["id"])
            del self.reviewed[entry["text"]]

    def person_rewords(self):
        entry = self.some_entry(reviewed=[True])
        if not entry:
            return
        old, new = entry["text"], self.new_text()
        self.clone.ok("edit", entry["id"], new)
        self.reviewed[new] = self.reviewed.pop(old)
        self.captured.discard(old)
        if old in self.private:
            self.private.add(new)

    def person_moves_everywhere(self):
        entry = self.some_entry(self.clone, reviewed=[True])
        if entry:
            self.clone.ok("scope", entry["id"], "--everywhere")
            assert entry["text"] not in self.clone.filed()

    def person_moves_here(self):
        entry = self.some_entry(self.personal, reviewed=[True])
        if entry:
            self.clone.ok("scope", entry["id"], "--here")
            self.private.discard(entry["text"])
            assert entry["text"] not in self.personal.filed()

    def person_moves_what_waits(self):
        """The move is no verdict on it."""
        entry = self.some_entry(self.clone, reviewed=[False])
        if entry and entry["text"] not in self.reviewed:
            self.clone.ok("scope", entry["id"], "--everywhere")

    def person_guards(self):
        entry = self.some_entry(reviewed=[True])
        if entry:
            self.clone.ok("guard", entry["id"], "--command", self.new_command())
            self.reviewed[entry["text"]].add(self.commands[-1])

    def person_lifts_guards(self):
        entries = [item for item in self.active() if item["reviewed"] and item["guards"]]
        if entries:
            entry = self.named_clearly(self.random.choice(entries))
            self.clone.ok("guard", entry["id"], "--off")
            self.reviewed[entry["text"]] = set()

    def person_keeps_all(self):
        self.clone.ok("changes", "keep", "--all")
        self.reviewed = self.in_the_files()
        self.private -= {item["text"] for item in self.clone.ok("mdbase", "show", "--all")["items"]}

    def person_reverts_all(self):
        for item in waiting(self.clone):
            self.clone.ok("changes", "revert", item["id"])
        assert (self.in_the_files(), waiting(self.clone)) == (self.reviewed, [])

    def person_thinks_again(self):
        """A verdict is undone, and perhaps made again."""
        verdicts = [
            self.person_drops,
            self.person_guards,
            self.person_moves_everywhere,
            self.person_moves_here,
        ]
        settle(self.clone.session())  # or the verdict would make a repair too, which no undo takes back
        files = self.files()
        before = copy.deepcopy((self.reviewed, self.private))
        self.random.choice(verdicts)()
        if self.files() == files:
            return
        self.clone.ok("undo")
        assert self.files() == files
        if self.random.random() < 0.5:
            self.clone.ok("redo")
        else:
            self.reviewed, self.private = before

    def files(self):
        return [store.ok("mdbase", "show", "--all")["items"] for store in (self.clone, self.personal)]

    def agent_approves(self):
        store = self.random.choice([self.clone, self.clone, self.personal])
        id, _ = self.new_thought(store)
        with as_agent():
            store.ok("approve", id)

    def agent_meddles(self):
        entry = self.some_entry()
        if not entry:
            return
        choices = [["deprecate"], ["ignore"], ["edit", self.new_text()], ["move", "--dim=plans"]]
        verb, *more = self.random.choice(choices)
        with as_agent():
            self.clone.ok(verb, entry["id"], *more)
        if verb == "edit":
            self.captured.discard(entry["text"])

    def agent_brings_back(self):
        dropped = [item for item in self.clone.items() if item["status"] == "deprecated"]
        if not dropped:
            return
        entry = self.named_clearly(self.random.choice(dropped))
        with as_agent():
            answer = self.clone.json("restore", entry["id"])
        assert "error" not in answer or answer["error"]["code"] == "git.overruled"

    def agent_changes_guards(self):
        entry = self.some_entry()
        if not entry:
            return
        flags = ["--command", self.new_command()]
        if entry["guards"] and self.random.random() < 0.7:
            flags = ["--off"]
        with as_agent():
            self.clone.ok("guard", entry["id"], *flags)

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
        self.teammate.ok("guard", self.teammate.id_of(text), "--command", self.new_command())
        self.teammate.commit()
        self.clone.commit()
        how = self.random.choice(["--rebase", "--no-rebase"])
        self.clone.git("pull", "-q", "--no-edit", how, self.teammate.path, "main")
        self.reviewed[text] = {self.commands[-1]}

    def take_steps(self, names, count):
        for _ in range(count):
            self.done.append(self.random.choice(names))
            print(self.done[-1])
            getattr(self, self.done[-1])()
            if self.random.random() < 0.4:  # a look changes what ustht knows, so some steps go unseen
                self.check()
        self.check()

    def check(self):
        assert told(self.clone) == sorted(self.reviewed)
        agent = Guarded(self.clone, conversation=f"guarded-{len(self.done)}")
        stopped = {command for command in self.commands if agent.runs(command)}
        assert stopped == set().union(*self.reviewed.values())
        found = {item["text"] for store in (self.clone, self.personal) for item in store.items()}
        assert self.captured - found == set()
        history = self.clone.git("log", "--all", "-p")
        assert {text for text in self.private if text in history} == set()

    def begin_without_a_store(self):
        self.clone.ok("setup", "claude", "--yes")
        self.take_steps(WITHOUT_A_STORE, 6)
        assert not self.clone.store.exists()

    def begin_with_a_store(self):
        self.clone.ok("init")
        self.clone.ok("agent", "install", "claude", "--instant")
        self.person_approves_everywhere()


@pytest.mark.parametrize("run", range(RUNS))
def test_what_is_told_and_guarded_is_what_was_reviewed(tmp_path, home, monkeypatch, run):
    monkeypatch.setattr(unsettled, "_SETTLE_NS", 0)  # the steps of a day are seconds apart
    clone = Clone(tmp_path / "egret")
    clone.path.mkdir()
    clone.git("init", "-q", "-b", "main")
    day = Day(clone, home, SEED + run)
    if run % 2:
        day.begin_without_a_store()
    else:
        day.begin_with_a_store()
    day.person_approves()
    assert clone.store.is_dir()
    clone.commit()
    clone.git("clone", "-q", ".", day.teammate.path)
    names = [name for name in vars(Day) if name.startswith(("person_", "agent_", "editor_", "git_"))]
    day.take_steps(names, STEPS)
