"""The processes of the race tests: `python -m tests.races.writers ROLE PROJECT SEED COUNT`.

The agent writes as the user-thoughts skill does: no lock; read, truncate, write. With USTHT_SKILL_SCRIPTS
it runs the skill's own scripts instead. Each role prints what it did as JSON.
"""

import contextlib
import io
import json
import os
import random
import re
import runpy
import sys
import time
from datetime import date
from itertools import count
from pathlib import Path

from tests.project import Project

MARKER = "<!-- processed -->\n"
DIMENSIONS = ("rules", "plans", "ui/details")


def rewrite(path, change, chance):
    """The pauses hold open the gaps that a busy machine would."""
    content = path.read_text(encoding="utf-8") if path.exists() else ""
    time.sleep(chance.choice((0, 0, 0.002, 0.02)))
    with path.open("w", encoding="utf-8") as file:
        time.sleep(chance.choice((0, 0, 0.002, 0.02)))
        file.write(change(content))


class Imitation:
    def __init__(self, project, chance):
        self.store, self.chance = project.store, chance

    def capture(self, text, dimension):
        path = self.store / f"raw/{date.today()}.md"
        if path.exists() and path.read_text(encoding="utf-8").startswith(MARKER):
            path = next(p for n in count(2) if not (p := path.with_stem(f"{path.stem}-{n}")).exists())
        line = f"- [{time.strftime('%H:%M')}] {text} | suggested-dim:{dimension}\n"
        rewrite(path, lambda content: content + line, self.chance)

    def sortin(self):
        found, read = {}, []
        for path in sorted(self.store.glob("raw/*.md")):
            content = path.read_text(encoding="utf-8")
            lines = (
                [] if content.startswith(MARKER) else re.findall(r"\] (.*) \| suggested-dim:(.*)", content)
            )
            read += [path] if lines else []
            for text, dimension in lines:
                found.setdefault(dimension, []).append(f"\n## {path.name[:10]}\n\n- {text}\n")
        for dimension, added in found.items():
            rewrite(
                self.store / f"mdbase/details/{dimension}.md", lambda c, a=added: c + "".join(a), self.chance
            )
        for path in read:
            rewrite(path, lambda content: MARKER + content.removeprefix(MARKER), self.chance)


class Skill:
    """The real scripts, run in this process so that they come fast enough to race."""

    def __init__(self, project, chance):
        self.folder = Path(os.environ["USTHT_SKILL_SCRIPTS"])
        sys.path.insert(0, str(self.folder))
        sys.dont_write_bytecode = True
        os.chdir(project.path)

    def run(self, script, *words):
        sys.argv = [script, *words]
        with contextlib.redirect_stdout(io.StringIO()):
            runpy.run_path(str(self.folder / script), run_name="__main__")

    def capture(self, text, dimension):
        self.run("write_raw.py", text, "--dim", dimension)

    def sortin(self):
        self.run("sortin.py")


def wording(chance, number):
    return f"thought {number} " + " ".join(
        chance.sample(("red", "按钮", "cache", "tabs", "圆角", "queue"), 2)
    )


def agent(kind, sorts):
    def play(project, chance, total):
        writer, texts = kind(project, chance), []
        for number in range(total):
            texts.append(wording(chance, number))
            writer.capture(texts[-1], chance.choice(DIMENSIONS))
            if sorts and chance.random() < 0.15:
                writer.sortin()
            time.sleep(chance.random() * 0.02)
        return texts

    return play


def adder(project, chance, total):
    texts = [wording(chance, f"{os.getpid()}-{number}") for number in range(total)]
    for text in texts:
        project.ok("add", text, "--dim", chance.choice(DIMENSIONS))
    return texts


def until_stopped(project):
    test = os.getppid()
    while not (project.path / "stop").exists() and os.getppid() == test:
        yield


def sorter(project, chance, total):
    rounds = 0
    for _ in until_stopped(project):
        rounds += project.ok("sortin")["changed"]
        time.sleep(0.2)
    return rounds


def person(project, chance, total):
    """Returns the verdict that each thought got."""
    verdicts = {}
    for _ in until_stopped(project):
        items = project.ok("raw")["items"]
        verdict = chance.choices(("approve", "ignore", "sortin"), (6, 3, 1))[0]
        if not items:
            time.sleep(0.005)
        elif verdict == "sortin":
            project.ok("sortin")
        else:
            item = chance.choice(items)
            answer = project.json(verdict, item["id"])
            if answer.get("changed"):
                verdicts[item["text"]] = verdict
            elif (
                "error" in answer
            ):  # the line was out of sight in a truncated file, or someone else was first
                assert answer["error"]["code"] in (
                    "thoughts.no_such_id",
                    "thoughts.restore_first",
                    "files.stale",
                )
    return verdicts


ROLES = {
    "imitation": agent(Imitation, sorts=False),
    "imitation+sortin": agent(Imitation, sorts=True),
    "skill": agent(Skill, sorts=False),
    "skill+sortin": agent(Skill, sorts=True),
    "adder": adder,
    "sorter": sorter,
    "person": person,
}

if __name__ == "__main__":
    role, folder, seed, total = sys.argv[1:]
    print(json.dumps(ROLES[role](Project(Path(folder)), random.Random(seed), int(total))))
