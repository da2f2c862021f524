"""Which instruction files and rules each agent reads, in its order."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.loading import settings, syntax
from ustht_tui.agents.loading.chain import Chain, Dialect
from ustht_tui.agents.loading.row import Row, When
from ustht_tui.agents.loading.settings import down_to, repository_of, strings
from ustht_tui.agents.tools import AGENTS_FILE, CLAUDE, CODEX, CURSOR, GEMINI, from_environment
from ustht_tui.files.depth import walk
from ustht_tui.messages import Message

CLAUDE_FILE, CLAUDE_INNER, CLAUDE_LOCAL = CLAUDE.instruction_files
OVERRIDE_FILE = "AGENTS.override.md"
GEMINI_FILE = GEMINI.instruction_files[0]
COPILOT_FILE = ".github/copilot-instructions.md"
COPILOT_RULES = ".github/instructions"
CURSOR_FILE = ".cursorrules"
CODEX_BYTES = 32 * 1024
_YOURS = Message("context.yours")


def _rule_files(folder: Path, *suffixes: str) -> Iterator[Path]:
    seen = set()
    for current, folders, names in walk(folder, follow_links=True):
        if (real := os.path.realpath(current)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders.sort()
        yield from (Path(current, name) for name in sorted(names) if name.endswith(suffixes))


def _when(chain: Chain, folder: Path) -> When:
    return "on-demand" if folder in chain.below else "start"


def _claude(chain: Chain) -> None:
    excludes = settings.claude_layers(chain.start).each("claudeMdExcludes")
    above = [*reversed(chain.start.parents), chain.start]

    def add(path: Path, reason: Message, when: When, *, rule: bool = False) -> None:
        for file, patterns in excludes.items():
            if any(fnmatchcase(path.as_posix(), pattern) for pattern in strings(patterns)):
                return chain.skip(path, Message("context.excluded", file=chain.short(file)))
        globs = syntax.head_values(chain.read(path).lines(), "paths") if rule else []
        if set(globs) - {"**"}:
            reason, when = Message("context.for_paths", globs=", ".join(globs)), "on-demand"
        return chain.add(path, reason, when, "rule" if rule else "instructions")

    def own_file(folders: list[Path]) -> Path | None:
        paths = (folder / name for folder in reversed(folders) for name in CLAUDE.instruction_files)
        return next((path for path in paths if path != CLAUDE.home / CLAUDE_FILE and chain.has(path)), None)

    chain.dialect = Dialect(
        lambda lines: syntax.as_claude_sees(lines).values(),
        syntax.claude_imports,
        4,
        True,
        lambda first, target: _unapproved(chain, first, target),
    )
    add(CLAUDE.home / CLAUDE_FILE, _YOURS, "start")
    for path in _rule_files(CLAUDE.home / "rules", ".md"):
        add(path, _YOURS, "start", rule=True)
    own = own_file(above)
    for folder in (*above, *chain.below):
        reason, when = chain.place(folder), _when(chain, folder)
        for name in (CLAUDE_FILE, CLAUDE_INNER):
            add(folder / name, reason, when)
        for path in _rule_files(folder / CLAUDE.folder / "rules", ".md"):
            add(path, reason, when, rule=True)
        add(folder / CLAUDE_LOCAL, reason, when)
        for path in filter(chain.has, (folder / AGENTS_FILE, folder / CLAUDE.folder / AGENTS_FILE)):
            if rival := own_file([folder]) or own:
                chain.skip(path, Message("context.turned_off", file=chain.short(rival)))
            elif path.parent != CLAUDE.home:
                add(path, reason, when)


def _unapproved(chain: Chain, first: Path, target: Path) -> Message | None:
    """Claude Code asks once before a project's file may import from outside the folder where it started."""
    if target.is_relative_to(chain.start) or first.is_relative_to(CLAUDE.home):
        return None
    approved = settings.claude_state().get(
        "projects", chain.top.as_posix(), "hasClaudeMdExternalIncludesApproved"
    )
    return None if approved else Message("context.unapproved")


def _codex(chain: Chain) -> None:
    layers = settings.codex_layers(chain.start)
    names = [OVERRIDE_FILE, AGENTS_FILE, *strings(layers.get("project_doc_fallback_filenames"))]
    limit = layers.get("project_doc_max_bytes")
    room = limit = limit if isinstance(limit, int) and limit >= 0 else CODEX_BYTES

    def first_of(paths: list[Path]) -> Path | None:
        for path in paths[1:]:
            chain.skip(path, Message("context.hidden", file=paths[0].name))
        return paths[0] if paths else None

    if path := first_of([p for name in names[:2] if chain.read(p := CODEX.home / name).data.strip()]):
        chain.add(path, _YOURS)
    for folder in down_to(chain.start):
        if not (path := first_of([folder / name for name in names if chain.has(folder / name)])):
            continue
        data = chain.read(path).data
        if len(data) <= room:
            chain.add(path, chain.place(folder))
        else:
            kept, lost = (part.decode(errors="ignore") for part in (data[:room], data[room:]))
            when: When = "start" if room else "never"
            reason = Message("context.over_bytes", count=limit - room + len(data), limit=limit)
            line = kept.count("\n") + 1 if lost.strip() else None
            chain.put(Row(path, "instructions", when, reason, kept, lost, line))
        room = max(0, room - len(data)) if data.strip() else room
    for folder in chain.below:
        if path := first_of([folder / name for name in names if chain.has(folder / name)]):
            chain.skip(path, Message("context.elsewhere", folder=chain.short(folder)))


def _gemini(chain: Chain) -> None:
    def outside(first: Path, target: Path) -> Message | None:
        inside = target.is_relative_to(repository_of(first.parent) or first.parent)
        return None if inside else Message("context.outside")

    chain.dialect = Dialect(list, syntax.gemini_imports, 5, barred=outside)
    names = [*strings(settings.gemini_layers(chain.start).get("context", "fileName")), GEMINI_FILE]
    for name in names:
        chain.add(GEMINI.home / name, _YOURS)
    for folder in (*down_to(chain.start), *chain.below):
        for name in names:
            chain.add(folder / name, chain.place(folder), _when(chain, folder))
        chain.skip(folder / AGENTS_FILE, Message("context.not_named"))


def _cursor(chain: Chain) -> None:
    for name in (CURSOR_FILE, CLAUDE_FILE):
        chain.add(chain.top / name, chain.place(chain.top))
    for folder in (*down_to(chain.start), *chain.below):
        chain.add(folder / AGENTS_FILE, chain.place(folder), _when(chain, folder))
        for path in _rule_files(folder / CURSOR.folder / "rules", ".mdc", ".md"):
            lines = chain.read(path).lines()
            globs, described = (", ".join(syntax.head_values(lines, key)) for key in ("globs", "description"))
            if path.suffix == ".md" and path.name != "RULE.md":
                chain.skip(path, Message("context.not_mdc"), "rule")
            elif syntax.head_values(lines, "alwaysApply") == ["true"]:
                chain.add(path, Message("context.always"), _when(chain, folder), "rule")
            elif globs:
                chain.add(path, Message("context.for_paths", globs=globs), "on-demand", "rule")
            else:
                reason = Message("context.by_description" if described else "context.by_hand")
                chain.add(path, reason, "on-demand", "rule")


def copilot_home() -> Path:
    return from_environment("COPILOT_HOME") or Path.home() / ".copilot"


def _copilot(chain: Chain) -> None:
    chain.add(copilot_home() / Path(COPILOT_FILE).name, _YOURS)
    for folder in (*down_to(chain.start), *chain.below):
        for name in (COPILOT_FILE, AGENTS_FILE, CLAUDE_FILE, GEMINI_FILE):
            chain.add(folder / name, chain.place(folder), _when(chain, folder))
        for path in _rule_files(folder / COPILOT_RULES, ".instructions.md"):
            globs = syntax.head_values(chain.read(path).lines(), "applyTo")
            reason = Message("context.for_paths", globs=", ".join(globs))
            when = _when(chain, folder) if "**" in globs else "on-demand"
            chain.add(path, reason if globs else Message("context.by_hand"), when, "rule")


def opencode_home() -> Path:
    return (from_environment("XDG_CONFIG_HOME") or Path.home() / ".config") / "opencode"


def _opencode(chain: Chain) -> None:
    levels = [(None, opencode_home() / AGENTS_FILE, CLAUDE.home / CLAUDE_FILE)]
    folders = (*down_to(chain.start), *chain.below)
    for folder, shared, fallback in (*levels, *((f, f / AGENTS_FILE, f / CLAUDE_FILE) for f in folders)):
        reason, when = (chain.place(folder), _when(chain, folder)) if folder else (_YOURS, "start")
        chain.add(shared if chain.has(shared) else fallback, reason, when)
        chain.skip(fallback, Message("context.hidden", file=AGENTS_FILE))


class Reader(NamedTuple):
    title: str
    fill: Callable[[Chain], None]
    own_file: str  # in a project
    from_docs: bool = False  # the tests can't run it


READERS = {
    CLAUDE.name: Reader(CLAUDE.title, _claude, CLAUDE_FILE),
    CODEX.name: Reader(CODEX.title, _codex, AGENTS_FILE),
    GEMINI.name: Reader(GEMINI.title, _gemini, GEMINI_FILE),
    CURSOR.name: Reader(CURSOR.title, _cursor, AGENTS_FILE, from_docs=True),
    "copilot": Reader("Copilot CLI", _copilot, COPILOT_FILE, from_docs=True),
    "opencode": Reader("OpenCode", _opencode, AGENTS_FILE, from_docs=True),
}


def chain_of(
    tool: str, start: Path, below: Sequence[Path] = (), planned: Mapping[Path, bytes] | None = None
) -> Chain:
    chain = Chain(start, below, planned)
    READERS[tool].fill(chain)
    return chain


def loaded_at_start(tool: str, start: Path) -> list[Row]:
    """Instruction files, imports and rules. Each row's `text` is what arrives, after any cut."""
    return [row for row in chain_of(tool, start).rows if row.loaded == "start"]
