"""The instruction files and rules that Claude Code loads, in its order."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ustht_tui.agents.adapter import AGENTS_FILE
from ustht_tui.agents.claude import CLAUDE, INNER_FILE, MAIN_FILE, PERSONAL_FILE
from ustht_tui.agents.claude.settings import saved_state, settings_at
from ustht_tui.agents.loading.chain import YOURS, Chain, Dialect, rule_files
from ustht_tui.agents.loading.row import Part, When
from ustht_tui.agents.loading.settings import strings
from ustht_tui.agents.loading.syntax import CODE_SPAN, Import, head_values, visible_lines
from ustht_tui.messages import Message
from ustht_tui.text.globs import matches_whole
from ustht_tui.text.markdown import BULLET, indent_of, prose

_CODE_OR_COMMENT = re.compile(rf"{CODE_SPAN}|<!--.*?-->")
_IMPORT = re.compile(r"(?:^|(?<=\s)|(?<=[*\[]))@((?:[^\s\\*\]]|\\ )+)")
_START_OF_PATH = re.compile(r"[\w./-]|~/", re.ASCII)
_NOT_TEXT = re.compile(r"\.(png|jpe?g|gif|webp|ico|pdf|zip|gz)$", re.IGNORECASE)
_CODE_INDENT = 4


def load(chain: Chain) -> None:
    """Add to `chain` the person's files, then each folder's from `/` down.

    An AGENTS.md is loaded only if there is no CLAUDE file beside it, in the starting folder or above that.
    """
    chain.dialect = _ClaudeDialect(chain)
    excludes = settings_at(chain.start).each("claudeMdExcludes")

    def add(path: Path, reason: Message, when: When, kind: Part = "instructions") -> None:
        """Add a file to the chain, unless the settings exclude it. A rule for some paths is loaded on demand."""
        for file, patterns in excludes.items():
            if any(_excludes(pattern, path) for pattern in strings(patterns)):
                chain.skip(path, Message("context.excluded", file=chain.short(file)))
                return
        if kind == "rule":
            globs = head_values(chain.read(path).lines(), "paths")
            if set(globs) - {"**"}:
                reason = Message("context.for_paths", globs=", ".join(globs))
                when = "on-demand"
        chain.add(path, reason, when, kind)

    add(CLAUDE.home / MAIN_FILE, YOURS, "start")
    for path in rule_files(CLAUDE.home / "rules", ".md"):
        add(path, YOURS, "start", "rule")
    from_root = [*reversed(chain.start.parents), chain.start]
    loaded_at_start = _first_own_file(chain, reversed(from_root))
    for folder in (*from_root, *chain.below):
        reason = chain.place(folder)
        when = chain.when(folder)
        add(folder / MAIN_FILE, reason, when)
        add(folder / INNER_FILE, reason, when)
        for path in rule_files(folder / CLAUDE.folder / "rules", ".md"):
            add(path, reason, when, "rule")
        add(folder / PERSONAL_FILE, reason, when)
        for path in filter(chain.has, (folder / AGENTS_FILE, folder / CLAUDE.folder / AGENTS_FILE)):
            rival = _first_own_file(chain, [folder]) or loaded_at_start
            if rival:
                chain.skip(path, Message("context.turned_off", file=chain.short(rival)), hidden_by=rival)
            elif path.parent != CLAUDE.home:
                add(path, reason, when)


def _excludes(pattern: str, path: Path) -> bool:
    """Whether a pattern of `claudeMdExcludes` names a file. `@(a|b)` is another way to write `{a,b}`."""
    glob = re.sub(r"@\(([^()]*\|[^()]*)\)", lambda found: "{" + found[1].replace("|", ",") + "}", pattern)
    return matches_whole(glob, path.as_posix())


def _first_own_file(chain: Chain, folders: Iterable[Path]) -> Path | None:
    """The first CLAUDE file in these folders. The person's file for every project doesn't count."""
    for folder in folders:
        for name in CLAUDE.instruction_files:
            if folder / name != CLAUDE.home / MAIN_FILE and chain.has(folder / name):
                return folder / name
    return None


class _ClaudeDialect(Dialect):
    max_depth = 4
    sees_through_links = True

    def __init__(self, chain: Chain) -> None:
        self._start = chain.start
        self._top = chain.top

    def shown(self, lines: list[str]) -> Iterable[str]:
        """The lines that reach the model: all but the frontmatter and block comments."""
        return visible_lines(lines).values()

    def imports(self, lines: list[str]) -> Iterator[Import]:
        """Find each `@path` outside code and comments, except those of images and other binary files."""
        visible = visible_lines(lines)
        for number in _outside_code(lines):
            line = visible.get(number, "")
            if "@" not in line:
                continue
            for written in _IMPORT.findall(_CODE_OR_COMMENT.sub(" ", line)):
                name = written.partition("#")[0].replace("\\ ", " ").rstrip(".,:;!?)")
                if name and not _NOT_TEXT.search(name):
                    yield Import(number + 1, name, followed=bool(_START_OF_PATH.match(name)))

    def why_barred(self, first: Path, target: Path) -> Message | None:
        """Why the instruction file `first` may not import `target`, or None if it may.

        A project's file may import from outside the starting folder only once the person has approved that.
        """
        if target.is_relative_to(self._start) or first.is_relative_to(CLAUDE.home):
            return None
        if saved_state().get("projects", self._top.as_posix(), "hasClaudeMdExternalIncludesApproved"):
            return None
        return Message("context.unapproved")


def _outside_code(lines: list[str]) -> Iterator[int]:
    """The numbers, from 0, of the lines that are in neither a fenced nor an indented code block."""
    in_list = False
    in_paragraph = False
    for number, line in prose(lines):
        if indent_of(line) >= _CODE_INDENT and not (in_list or in_paragraph):
            continue
        has_text = bool(line.strip())
        if has_text:
            continues_item = in_list and (in_paragraph or indent_of(line) > 0)
            in_list = continues_item or bool(BULLET.match(line))
        in_paragraph = has_text and not line.startswith("#")
        yield number
