import json

import pytest

from tests.library.cards.samples import Library, put
from ustht_tui.agents.claude.projects import slug_of


def memory(name, text, kind="project"):
    return f"---\nname: {name}\ndescription: {name}\ntype: {kind}\ndate: 2025-03-01\n---\n\n{text}\n"


@pytest.fixture
def stocked(project, home):
    """A project and a home folder with something for every command of the library."""
    library = Library(home)
    library.draft("lock-owner", description="Find which process holds the lock.", supersedes="stale-lock")
    library.card("stale-lock", verify_command="test -d .")
    library.card("pin-versions", description="Pin tool versions.")
    project.memories = home / ".claude/projects" / slug_of(project.path) / "memory"
    put(project.memories / "audit.md", memory("audit", "It ends next week; see [[freeze]]."))
    put(project.memories / "freeze.md", memory("freeze", "Nothing ships on Fridays."))
    put(project.memories / "MEMORY.md", "- [freeze](freeze.md) — no shipping\n")
    for folder in ("data/skills/lint", "src/core/defaults/skills/guide"):
        head = f"name: {folder.rpartition('/')[2]}\ndescription: Use when linting."
        put(project.path / folder / "SKILL.md", f"---\n{head}\n---\n\nRun the linter.\n")
        put(project.path / folder / "scripts/run.sh", "ruff check\n")
    put(
        project.path / "data/rules/small/RULE.md",
        "---\nname: small\ndescription: Size.\n---\nKeep it small.\n",
    )
    config = {"groups": [{"id": "ops", "name": "ops"}], "skill_configs": {"lint": {}, "gone": {}}}
    put(project.path / "config/skills_config.json", json.dumps(config, indent=2))
    project.capture("09:00", "Never commit directly to main", "rules")
    project.library = library
    return project
