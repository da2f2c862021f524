"""`make bench`: medians of interleaved runs, as a markdown table."""

import argparse
import compileall
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

import ustht_tui
from tests.benchmarks import measures, stores
from tests.project import USTHT

PARTS = ("app", "commands", "recall", "sortin", "resort", "found", "idle", "endurance")
UNITS = {"memory": "MB", "idle": "% of a core", "found": "% of planted pairs"}
DECIMALS = {"MB": 1, "% of a core": 2}
COMMANDS = {"add": (["add", "One more"], "write_raw.py"), "status": (["status"], "status.py")}
COMMAND_RUNS = 7
WATCHED = (".claude/skills", ".config/ustht/themes")  # so that every watcher is at work


class Bench:
    def __init__(self, scratch, model):
        self.scratch, self.model = scratch, model
        self.samples = defaultdict(lambda: defaultdict(list))

    def fresh(self, size, shape):
        """A copy that a run may change."""
        original, copy = self.scratch / f"{size}-{shape}", self.scratch / "project"
        if not original.exists():
            original.mkdir()
            subprocess.run([USTHT, "init"], cwd=original, check=True, capture_output=True)
            stores.fill(original / ".ustht", size, shape == "pending")
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(original, copy)
        os.sync()
        return copy

    def take(self, column, results, suffix=""):
        for name, value in results:
            self.samples[name + suffix][column].append(value)

    def run(self, part, size, shape):
        column, project = f"{size:,} {shape}", self.fresh(size, shape)
        if part == "commands":
            for name, (words, script) in [*COMMANDS.items()] * COMMAND_RUNS:
                self.take(column, [(name, measures.timed(project, USTHT, *words))])
                if command := measures.skill_script(script):
                    self.take(column, [(f"{name}, skill", measures.timed(project, *command, *words[1:]))])
        elif part == "recall":
            self.take(column, measures.recall(project, self.model))
        elif part == "sortin":
            self.take(column, [("sortin", measures.timed(project, USTHT, "sortin"))])
            if command := measures.skill_script("sortin.py"):
                self.take(column, [("sortin, skill", measures.timed(self.fresh(size, shape), *command))])
        else:
            if part == "app":
                self.take(column, measures.bare_app(), ", bare app")
            self.take(column, getattr(measures, part)(project))

    def table(self):
        columns = list(dict.fromkeys(column for row in self.samples.values() for column in row))
        yield f"| Measure | {' | '.join(columns)} |"
        yield f"|---|{'--:|' * len(columns)}"
        for name, row in self.samples.items():
            unit = UNITS.get(name.replace(",", " ").split()[0], "ms")
            cells = (f"{median(row[c]):,.{DECIMALS.get(unit, 0)}f}" if c in row else "" for c in columns)
            yield f"| {name} ({unit}) | {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 10_000, 100_000])
    parser.add_argument("--shapes", nargs="+", choices=["sorted", "pending"], default=["sorted", "pending"])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--model", type=Path, help="a folder for `ustht model install --from`")
    options = parser.parse_args()
    compileall.compile_dir(Path(ustht_tui.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory(prefix="ustht-bench-") as scratch:
        for name in [name for name in os.environ if name.startswith(("XDG_", "CLAUDE_", "CODEX_", "LC_"))]:
            del os.environ[name]
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(HOME=scratch, LANG="C.UTF-8")
        for folder in WATCHED:
            Path(scratch, folder).mkdir(parents=True)
        bench = Bench(Path(scratch), options.model and options.model.resolve())
        cases = [(size, shape) for size in options.sizes for shape in options.shapes]
        for run in range(options.runs):
            for case in cases:
                for part in options.parts:
                    once = part in ("found", "idle", "endurance")
                    if not (once and run) and (part != "endurance" or case == cases[0]):
                        print(f"run {run + 1}: {part}, {case[0]:,} {case[1]}", file=sys.stderr)
                        bench.run(part, *case)
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print(*bench.table(), sep="\n")


main()
