"""`context` beside `status`, and checking many skills. `python -m tests.benchmarks.context` runs these alone."""

import os
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from tests.benchmarks.measures import timed
from tests.project import USTHT

RUNS = 7
STEPS = "".join(
    f"{n}. Run `tool --step {n}` and always read its output before going on.\n" for n in range(80)
)


def _put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def _skills(project, count):
    for n in range(count):
        head = f"---\nname: s{n}\ndescription: Use when a report on topic {n} is wanted.\n---\n"
        _put(project / f".claude/skills/s{n}/SKILL.md", head + STEPS)


def context(project):
    """19 CLAUDE.md files, the root one 34 KB; 20 skills; 2,000 other files, and 5,000 ignored folders; hooks."""
    subprocess.run(["git", "init", "-q"], cwd=project, check=True)
    _put(project / ".gitignore", "cache/\n")
    _put(
        project / "CLAUDE.md",
        "".join(f"- Rule {n}: keep each module to one job, and name it so.\n" for n in range(620)),
    )
    for n in range(2_000):
        _put(
            project / f"part{n % 18}" / ("CLAUDE.md" if n < 18 else f"m{n % 100}/f{n}.py"),
            "- Keep it short.\n",
        )
    for n in range(5_000):
        (project / f"cache/{n % 50}/{n}").mkdir(parents=True)
    _skills(project, 20)
    timed(project, USTHT, "agent", "install", "claude")
    for words in [["status"], ["context", "claude"], ["context"]] * RUNS:
        yield f"{' '.join(words)}, 19 CLAUDE.md", timed(project, USTHT, *words)
    _skills(project, 200)
    for _ in range(RUNS):
        yield "skills check, 200", timed(project, USTHT, "skills", "check")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as folder:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["HOME"], samples = home, defaultdict(list)
        timed(folder, USTHT, "init")
        for name, value in context(Path(folder)):
            samples[name].append(value)
    print(*(f"{name}: {median(values):.0f} ms" for name, values in samples.items()), sep="\n")
