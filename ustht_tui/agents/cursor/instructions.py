"""The instruction files and rules that Cursor loads, according to its docs."""

from pathlib import Path

from ustht_tui.agents.adapter import AGENTS_FILE
from ustht_tui.agents.cursor import CURSOR
from ustht_tui.agents.loading.chain import Chain, rule_files
from ustht_tui.agents.loading.row import When
from ustht_tui.agents.loading.syntax import head_values
from ustht_tui.messages import Message


def load(chain: Chain) -> None:
    """Add to `chain` the root's `.cursorrules` and CLAUDE.md, then each folder's AGENTS.md and rules."""
    for name in (*CURSOR.older_files, *CURSOR.borrowed_files):
        chain.add(chain.top / name, chain.place(chain.top))
    for folder in chain.folders:
        chain.add(folder / AGENTS_FILE, chain.place(folder), chain.when(folder))
        for path in rule_files(folder / CURSOR.folder / "rules", ".mdc", ".md"):
            _add_rule(chain, path, chain.when(folder))


def _add_rule(chain: Chain, path: Path, when: When) -> None:
    """Load a rule as its frontmatter says. `when` is for one that always applies."""
    lines = chain.read(path).lines()
    globs = head_values(lines, "globs")
    if path.suffix == ".md" and path.name != "RULE.md":
        chain.skip(path, Message("context.not_mdc"), "rule")
    elif head_values(lines, "alwaysApply") == ["true"]:
        chain.add(path, Message("context.always"), when, "rule")
    elif globs:
        chain.add(path, Message("context.for_paths", globs=", ".join(globs)), "on-demand", "rule")
    elif head_values(lines, "description"):
        chain.add(path, Message("context.by_description"), "on-demand", "rule")
    else:
        chain.add(path, Message("context.by_hand"), "on-demand", "rule")
