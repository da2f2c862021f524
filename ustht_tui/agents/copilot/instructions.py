"""The instruction files and rules that Copilot CLI loads, according to its docs."""

from ustht_tui.agents.adapter import AGENTS_FILE
from ustht_tui.agents.copilot import COPILOT, MAIN_FILE, RULES_FOLDER
from ustht_tui.agents.loading.chain import YOURS, Chain, rule_files
from ustht_tui.agents.loading.syntax import head_values
from ustht_tui.messages import Message


def load(chain: Chain) -> None:
    """Add to `chain` the person's file, then each folder's files (other agents' too) and rules."""
    for name in COPILOT.user_files:
        chain.add(COPILOT.home / name, YOURS)
    for folder in chain.folders:
        for name in (MAIN_FILE, AGENTS_FILE, *COPILOT.borrowed_files):
            chain.add(folder / name, chain.place(folder), chain.when(folder))
        for path in rule_files(folder / RULES_FOLDER, ".instructions.md"):
            globs = head_values(chain.read(path).lines(), "applyTo")
            if not globs:
                chain.add(path, Message("context.by_hand"), "on-demand", "rule")
                continue
            when = chain.when(folder) if "**" in globs else "on-demand"
            chain.add(path, Message("context.for_paths", globs=", ".join(globs)), when, "rule")
