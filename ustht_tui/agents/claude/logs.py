"""Claude Code's `projects/<slug>/<id>.jsonl`. A fork is a new file that begins with a copy of the old one."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from ustht_tui.agents.claude import CLAUDE
from ustht_tui.agents.claude.log_parser import ClaudeParser
from ustht_tui.agents.claude.projects import MAX_SLUG, NAME_VARIABLE, projects_folder, slug_of
from ustht_tui.agents.transcripts.reader import LogParser, LogReader
from ustht_tui.files.disk import names_in


class ClaudeLogs(LogReader):
    tool = CLAUDE.name
    call_marks = (b'"tool_use"',)
    editing_tools = ("Write", "Edit", "MultiEdit")

    def find(self, roots: Sequence[Path], is_ours: Callable[[str], bool]) -> Iterator[Path]:
        """Yield the logs in the folders whose names begin as those of `roots` do, or that the environment names."""
        projects = projects_folder()
        slugs = tuple(slug_of(root)[:MAX_SLUG] for root in roots)
        for name in names_in(projects):
            if name.startswith(slugs) or name == os.environ.get(NAME_VARIABLE):
                yield from (projects / name).glob("*.jsonl")  # subagents' logs lie deeper

    def parser(self, log: Path | None = None) -> LogParser:
        return ClaudeParser(log)

    def subagent_logs(self, log: Path, conversation: str) -> Iterable[Path]:
        return log.with_suffix("").glob("subagents/**/agent-*.jsonl")

    def log_of(self, conversation: str) -> Path | None:
        projects = projects_folder()
        for name in names_in(projects):
            log = projects / name / f"{os.path.basename(conversation)}.jsonl"
            if os.path.isfile(log):
                return log
        return None


READER = ClaudeLogs()
