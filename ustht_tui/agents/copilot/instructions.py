"""The instruction files and rules that Copilot CLI loads."""

import re
from collections.abc import Iterator
from pathlib import Path

from ustht_tui.agents.adapter import AGENTS_FILE
from ustht_tui.agents.copilot import COPILOT, MAIN_FILE, RULES_FOLDER
from ustht_tui.agents.loading.chain import YOURS, Chain, Dialect, rule_files
from ustht_tui.agents.loading.row import When
from ustht_tui.agents.loading.syntax import CODE_SPAN, Import, head_values
from ustht_tui.messages import Message
from ustht_tui.text.markdown import prose

_IMPORTING_FILES = (MAIN_FILE, AGENTS_FILE, "CLAUDE.md")
_RULE_SUFFIX = ".instructions.md"
_IMPORT = re.compile(r"(?<![A-Za-z0-9_])@(\S+)")
_AFTER_PATH = ".,;:!?)]"


def load(chain: Chain) -> None:
    """Add to `chain` the person's files, then each folder's (other agents' too) and its rules.

    In the folders between the repository's root and where it is started, it reads no rules. And only there
    does it read `.claude/CLAUDE.md`, whatever its docs say.
    """
    importing = _CopilotDialect(chain.top)
    plain = Dialect()  # for the files whose imports it doesn't follow
    chain.dialect = importing
    for name in COPILOT.user_files:
        chain.add(COPILOT.home / name, YOURS)
    chain.dialect = plain
    for path in rule_files(COPILOT.home / "instructions", _RULE_SUFFIX):
        _add_rule(chain, path, "applyTo", YOURS, "start")
    for folder in chain.folders:
        reason = chain.place(folder)
        when = chain.when(folder)
        has_rules = folder in (chain.top, chain.start, *chain.below)
        chain.dialect = importing
        for name in _IMPORTING_FILES:
            chain.add(folder / name, reason, when)
        if has_rules:
            for path in rule_files(folder / ".claude/rules", ".md"):
                _add_rule(chain, path, "paths", reason, when)
        else:
            chain.add(folder / ".claude/CLAUDE.md", reason, when)
        chain.dialect = plain
        chain.add(folder / "GEMINI.md", reason, when)
        for path in rule_files(folder / RULES_FOLDER, _RULE_SUFFIX):
            if has_rules:
                _add_rule(chain, path, "applyTo", reason, when)
            else:
                chain.skip(path, Message("context.elsewhere", folder=chain.short(folder)), "rule")


def _add_rule(chain: Chain, path: Path, scope_key: str, reason: Message, when: When) -> None:
    """A rule for some paths is loaded on demand. One that names none is for all."""
    globs = head_values(chain.read(path).lines(), scope_key)
    if globs and "**" not in globs:
        reason = Message("context.for_paths", globs=", ".join(globs))
        when = "on-demand"
    chain.add(path, reason, when, "rule")


class _CopilotDialect(Dialect):
    max_depth = 8

    def __init__(self, top: Path) -> None:
        self._top = top

    def imports(self, lines: list[str]) -> Iterator[Import]:
        """Find each `@path` outside code."""
        for number, line in prose(lines):
            if "@" in line:
                for name in _IMPORT.findall(re.sub(CODE_SPAN, "`", line)):
                    yield Import(number + 1, name.rstrip(_AFTER_PATH), followed=True)

    def why_barred(self, first: Path, target: Path) -> Message | None:
        """The person's file imports only from its own folder, and a project's only from the repository."""
        root = self._top
        if first.parent == COPILOT.home:
            root = COPILOT.home
        if target.is_relative_to(root):
            return None
        return Message("context.outside", tool=COPILOT.title)
