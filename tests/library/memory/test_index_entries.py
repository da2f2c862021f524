from pathlib import Path

import pytest

from ustht_tui.library.memory.entries import Entry, add, add_all

INDEX = Path("memory/MEMORY.md")
TYPES = ["user", "user", "project", "project", "project", None, None, "user", "feedback", "feedback"]


@pytest.mark.parametrize(
    "index",
    [
        "",
        "# Memory\nSome words.",
        "* [Old](old.md) — kept\n  with a second line\n\n",
        "## User\n\n- [Old](old.md)\n\n## Project\n\nNothing yet.\n\n## Reference\n",
        "| File | Type | About |\n|---|---|---|\n| [Old](old.md) | user | what it says |",
    ],
)
def test_adding_many_at_once_gives_the_same_as_one_by_one(index):
    new = [Entry(f"n{n}", f"about {n}", kind, INDEX.with_name(f"{n}.md")) for n, kind in enumerate(TYPES)]
    one_by_one = index.splitlines()
    for entry in new:
        add(one_by_one, entry, INDEX)
    at_once = index.splitlines()
    add_all(at_once, new, INDEX)
    assert at_once == one_by_one
    assert sum("about " in line for line in at_once) == len(new)
