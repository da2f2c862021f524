"""The instruction files that Gemini CLI loads, in its order."""

import re
from collections.abc import Iterator
from pathlib import Path

from ustht_tui.agents.adapter import AGENTS_FILE
from ustht_tui.agents.gemini import GEMINI, MAIN_FILE
from ustht_tui.agents.gemini.settings import settings_at
from ustht_tui.agents.loading.chain import YOURS, Chain, Dialect
from ustht_tui.agents.loading.settings import repository_of, strings
from ustht_tui.agents.loading.syntax import CODE_SPAN, Import
from ustht_tui.messages import Message
from ustht_tui.text.markdown import prose

_IMPORT = re.compile(r"(?<![^ \t])@([^ \t]+)")
_START_OF_PATH = re.compile("[A-Za-z./]")


def load(chain: Chain) -> None:
    """Add to `chain` the person's files, then each folder's. AGENTS.md counts only if the settings name it."""
    chain.dialect = _GeminiDialect()
    names = [*strings(settings_at(chain.start).get("context", "fileName")), MAIN_FILE]
    for name in names:
        chain.add(GEMINI.home / name, YOURS)
    for folder in chain.folders:
        for name in names:
            chain.add(folder / name, chain.place(folder), chain.when(folder))
        chain.skip(folder / AGENTS_FILE, Message("context.not_named"))


class _GeminiDialect(Dialect):
    max_depth = 5

    def imports(self, lines: list[str]) -> Iterator[Import]:
        """Find each `@path` outside code."""
        for number, line in prose(lines):
            if "@" in line:
                for name in _IMPORT.findall(re.sub(CODE_SPAN, "`", line)):
                    yield Import(number + 1, name, followed=bool(_START_OF_PATH.match(name)))

    def why_barred(self, first: Path, target: Path) -> Message | None:
        """Why the instruction file `first` may not import `target`: it is outside its repository. Else None."""
        if target.is_relative_to(repository_of(first.parent) or first.parent):
            return None
        return Message("context.outside", tool=GEMINI.title)
