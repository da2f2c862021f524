"""`make bench`: medians of interleaved runs, as a markdown table."""

import argparse
import compileall
import os
import platform
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from itertools import product
from pathlib import Path
from statistics import median

import ustht_tui
from tests.benchmarks import measures, stores
from tests.benchmarks.cleanup import cleanup
from tests.benchmarks.context import context
from tests.benchmarks.guards import guards
from tests.benchmarks.harvest import harvest
from tests.benchmarks.hooks import CONVERSATIONS, crowd, hooks, tool_calls
from tests.benchmarks.personal import personal
from tests.benchmarks.watching import watching
from tests.project import USTHT
from ustht_tui.session.acceptance import note_own

IN_EVERY_RUN = ("start", "app", "commands", "sortin", "hooks", "tool_calls", "guards", "recall", "resort")
ONCE_A_STORE = ("found", "idle", "watching", "crowd", "personal")
ONCE = ("context", "cleanup", "harvest", "endurance")
PARTS = (*IN_EVERY_RUN, *ONCE_A_STORE, *ONCE)
QUICK = {"sizes": [1_000, 10_000], "shapes": ["sorted"], "parts": PARTS[:-1], "runs": 1}
UNITS = {
    "memory": "MB",
    "idle": "% of a core",
    "found": "% of those planted",
    "ratio": "× python -c pass",
    "added": "%",
    "briefed": f"of {CONVERSATIONS}",
    "captured": f"of {CONVERSATIONS}",
}
DECIMALS = {"MB": 1, "% of a core": 2, "× python -c pass": 1}
AGENTS = ("claude", "codex", "gemini", "copilot", "opencode")
TURNS = 7  # in one run, of what takes under a second
PENDING_WHEN_SORTED, SORTED_IN = 0.02, 60


class Bench:
    def __init__(self, scratch, model, beside):
        self.scratch, self.model = scratch, model
        self.programs = {"": USTHT, ", beside": beside} if beside else {"": USTHT}
        self.samples = defaultdict(lambda: defaultdict(list))

    def fresh(self, size, pending):
        """A home folder and a project in it that a run may change, as an agent has just left them."""
        home, original = Path.home(), self.scratch / f"{size}-{pending}"
        project = home / "project"
        shutil.rmtree(home, ignore_errors=True)
        if original.exists():
            shutil.copytree(original, home)
            note_own(project)  # a copy counts as a stranger's store
        else:
            project.mkdir(parents=True)
            (home / ".config/ustht/themes").mkdir(parents=True)  # so that every watcher is at work
            measures.timed(project, USTHT, "init")
            stores.fill(project / ".ustht", size, pending)
            stores.fill_library(project)
            measures.timed(project, USTHT, "setup", *AGENTS, "--yes")
            stores.fill_personal()
            measures.timed(project, USTHT, "--personal", "changes", "keep", "--all")
            measures.timed(project, USTHT, "changes")
            measures.timed(project, USTHT, "recall", "export")
            shutil.copytree(home, original)
        time.sleep(0.05)  # the index distrusts files that have only just changed
        measures.timed(project, USTHT, "recall", "export")
        os.sync()
        return project

    def results(self, part, size, pending):
        """Each with what its name ends in."""
        has_skill = measures.skill_script("status.py")
        if part in ("start", "commands"):
            project = self.fresh(size, pending)
            for _ in range(TURNS):
                for suffix, program in self.programs.items():
                    yield suffix, getattr(measures, part)(project, program)
                if part == "start":
                    yield ", bare app", measures.bare_app()
                elif has_skill:
                    yield ", skill", measures.skill_commands(project)
        elif part == "sortin":
            commands = {suffix: [program, "sortin"] for suffix, program in self.programs.items()}
            commands |= {", skill": measures.skill_script("sortin.py")} if has_skill else {}
            name, count, turns = ("all", size, 1) if pending == size else (SORTED_IN, SORTED_IN, 3)
            for suffix, command in [*commands.items()] * turns:
                yield suffix, [(f"sortin of {name}", measures.timed(self.fresh(size, count), *command))]
        elif part in ("app", "idle", "resort"):
            for suffix, program in self.programs.items():
                yield suffix, getattr(measures, part)(self.fresh(size, pending), program)
        elif part == "recall":
            yield "", measures.recall(self.fresh(size, pending), self.model)
        else:
            alone = (
                hooks,
                tool_calls,
                guards,
                crowd,
                watching,
                personal,
                context,
                cleanup,
                harvest,
                measures.found,
                measures.endurance,
            )
            yield "", {measure.__name__: measure for measure in alone}[part](self.fresh(size, pending))

    def run(self, part, size, shape):
        pending = size if shape == "pending" else max(SORTED_IN, int(size * PENDING_WHEN_SORTED))
        for suffix, results in self.results(part, size, pending):
            for name, value in results:
                self.samples[name + suffix][f"{size:,} {shape}"].append(value)

    def table(self):
        columns = list(dict.fromkeys(column for row in self.samples.values() for column in row))
        yield f"| Measure | {' | '.join(columns)} |"
        yield f"|---|{'--:|' * len(columns)}"
        for name, row in self.samples.items():
            unit = UNITS.get(name.replace(",", " ").split()[0], "ms")
            cells = (f"{median(row[c]):,.{DECIMALS.get(unit, 0)}f}" if c in row else "" for c in columns)
            yield f"| {name} ({unit}) | {' | '.join(cells)} |"


def _options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 10_000, 100_000])
    parser.add_argument("--shapes", nargs="+", choices=["sorted", "pending"], default=["sorted", "pending"])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--quick", action="store_true", help="one run on the two smaller sorted stores")
    parser.add_argument("--beside", type=os.path.abspath, help="another install's `ustht`, to run in turn")
    parser.add_argument("--model", type=os.path.abspath, help="a folder for `ustht model install --from`")
    if parser.parse_args().quick:
        parser.set_defaults(**QUICK)
    return parser.parse_args()


def main():
    options = _options()
    compileall.compile_dir(Path(ustht_tui.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory(prefix="ustht-bench-") as folder:
        scratch = Path(folder).resolve()
        for name in [name for name in os.environ if name.startswith(("XDG_", "CLAUDE_", "CODEX_", "LC_"))]:
            del os.environ[name]
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(HOME=str(scratch / "home"), LANG="C.UTF-8")
        bench = Bench(scratch, options.model, options.beside)
        cases = [(size, shape) for size in options.sizes for shape in options.shapes]
        try:
            for run, case, part in product(range(options.runs), cases, options.parts):
                if part in IN_EVERY_RUN or (not run and (part in ONCE_A_STORE or case == cases[0])):
                    print(f"run {run + 1}: {part}, {case[0]:,} {case[1]}", file=sys.stderr)
                    bench.run(part, *case)
        finally:
            print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
            print(*bench.table(), sep="\n")


main()
