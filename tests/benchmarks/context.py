"""`context` beside `status`, and checking many skills."""

import subprocess

from tests.benchmarks import stores
from tests.benchmarks.measures import timed
from tests.library.cards.samples import put
from tests.project import USTHT

RUNS = 5


def context(project):
    """19 CLAUDE.md files, the root one 34 KB; 2,000 other files, and 5,000 ignored folders."""
    subprocess.run(["git", "init", "-q"], cwd=project, check=True)
    put(project / ".gitignore", "cache/\n")
    put(
        project / "CLAUDE.md",
        "".join(f"- Rule {n}: keep each module to one job, and name it so.\n" for n in range(620)),
    )
    for n in range(2_000):
        put(
            project / f"part{n % 18}" / ("CLAUDE.md" if n < 18 else f"m{n % 100}/f{n}.py"),
            "- Keep it short.\n",
        )
    for n in range(5_000):
        (project / f"cache/{n % 50}/{n}").mkdir(parents=True)
    for words in [["status"], ["context", "claude"], ["context"]] * RUNS:
        yield f"{' '.join(words)}, 19 CLAUDE.md", timed(project, USTHT, *words)
    stores.fill_library(project, skills=200)
    for _ in range(RUNS):
        yield "skills check, 200", timed(project, USTHT, "skills", "check")
