"""`python -m tests.benchmarks.cleanup [MEMORIES SKILLS [CLAUDE.md]]`: deleting 18 marked memories in the app.

Without folders to copy, it makes 88 memories and 316 skills.
"""

import asyncio
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from textual import events

from tests.project import Project
from ustht_tui.library.memory.folders import claude_slug

MARKED, RUNS = 18, 5


def generate(memories, skills):
    for number in range(88):
        head = f"name: note-{number}\ndescription: Fact {number} of module m{number}\ntype: project"
        body = f"Service s{number} keeps its state in table t{number}.\n" * 20
        (memories / f"note-{number}.md").write_text(f"---\n{head}\n---\n\n{body}")
        with (memories / "MEMORY.md").open("a") as index:
            index.write(f"- [note-{number}](note-{number}.md) — fact {number}\n")
    for number in range(316):
        (skills / f"skill-{number}").mkdir()
        body = f"Run step {number}, and read what it prints.\n" * 200
        (skills / f"skill-{number}/SKILL.md").write_text(
            f"---\nname: skill-{number}\ndescription: Use for {number}.\n---\n{body}"
        )


async def until_handled(app, key):
    """The driver's `press` also waits for what the app goes on to do in the background."""
    handled = asyncio.Event()
    app.post_message(events.Key(key, key if len(key) == 1 else None))
    app.call_later(handled.set)
    await handled.wait()


async def measure(project):
    samples = {"preview": [], "apply": [], "undo": []}
    async with project.open() as app:
        await app.press("4", "j", "j", "l")
        sync = app.app.library_sync
        count = len(sync.listings["memory"].items)
        for _ in range(RUNS):
            await app.press("g", *["space"] * MARKED)
            for (name, taken), key, gone in zip(
                samples.items(), ("x", "enter", "u"), (0, MARKED, 0), strict=True
            ):
                await asyncio.sleep(3)  # as a person reads; the watchers have their turn
                started = time.perf_counter(), time.process_time()
                await until_handled(app.app, key)
                taken.append((time.perf_counter() - started[0], time.process_time() - started[1]))
                assert len(sync.listings["memory"].items) == count - gone, name
        print(f"{count} memories, {len(sync.listings['skills'].items)} skills; medians of {RUNS}")
    for name, taken in samples.items():
        print("{}: {:.2f} s, {:.2f} s of processor".format(name, *map(median, zip(*taken, strict=True))))


def main(*sources):
    with tempfile.TemporaryDirectory(prefix="ustht-bench-") as scratch:
        for name in [name for name in os.environ if name.startswith(("XDG_", "CLAUDE_", "CODEX_"))]:
            del os.environ[name]
        os.environ["HOME"], project = scratch, Project(Path(scratch, "project").resolve())
        folders = (
            Path(scratch, ".claude/projects", claude_slug(project.path), "memory"),
            Path(scratch, ".claude/skills"),
        )
        for folder in (project.path, *folders):
            folder.mkdir(parents=True)
        for source, folder in zip(sources, folders, strict=False):
            shutil.copytree(source, folder, dirs_exist_ok=True)
        for source in sources[2:]:
            shutil.copy(source, project.path)
        if not sources:
            generate(*folders)
        project.ok("init")
        asyncio.run(measure(project))


if __name__ == "__main__":
    main(*sys.argv[1:])
