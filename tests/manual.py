"""The project that the manual's examples are about. Its thoughts have a fixed date, so their ids are fixed too."""

import subprocess

from tests.library.cards.samples import put, v3

SKILL = "---\nname: release\ndescription: Use when you cut a release.\n---\nTag the commit.\n"
RECORD = "# Queue\n\n## Decision\n\nWe will use Redis for the job queue.\n"


def make_example(project, home):
    subprocess.run(["git", "init", "--quiet"], cwd=project.path, check=True)
    project.ok("init")
    project.file("rules", "Never use inline styles", "Store money in cents", "Never run `npm install`")
    project.file("dev-stack", "Use MySQL for orders")
    project.capture("09:00", "Use PostgreSQL for orders", "dev-stack")
    project.capture("09:05", "Use tabs and no blue buttons", "rules")
    project.capture("09:10", "Answer me in Chinese", "rules")

    put(project.path / "AGENTS.md", "# Heron\n\nHeron sells tickets.\n\n- Never commit build output.\n")
    put(project.path / "docs/adr/0001-queue.md", RECORD)
    put(project.path / ".claude/skills/release/SKILL.md", SKILL)
    put(home / ".config/lihan-cards/drafts/stale-lock.md", v3())
    # `assist --dry` looks for an agent's program, and doesn't run it.
    put(home / "bin/claude", "#!/bin/sh\nexit 1\n").chmod(0o755)
    for folder in (".claude", ".codex", "dotfiles"):
        (home / folder).mkdir()
    project.ok("setup", "claude", "--yes")
