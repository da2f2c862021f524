"""The text of a new memory, and the type that suits it."""

from __future__ import annotations

import re
from datetime import date
from pathlib import Path
from string import Template
from typing import NamedTuple

from ustht_tui.config.places import template
from ustht_tui.library.frontmatter import scalar
from ustht_tui.library.memory import entries, markdown
from ustht_tui.library.memory.checks import has_reasons
from ustht_tui.library.memory.folders import INDEX, OVERFLOW, TYPES, Folder
from ustht_tui.library.memory.reading import Memory, lead_of
from ustht_tui.text.markdown import prose
from ustht_tui.text.secrets import for_agents, without_secrets

# The first that fits wins.
_CUES = {
    "feedback": r"^(?:please )?(?:don['’]?t|do not|never|always|stop|avoid|keep|prefer)\b"
    r"|\byou (?:should|must|always|never)\b"
    r"|^请?(?:不要|别|不许|禁止|务必|总是|以后|每次)",
    "reference": r"https?://|\b(?:tracked|documented|lives?|kept|found|filed) (?:in|at|on)\b"
    r"|\b(?:linear|jira|slack|grafana|notion|confluence|datadog|sentry|figma|wiki|runbook)\b"
    r"|看板|飞书|语雀|钉钉|(?:文档|地址|面板)[在是]",
    "user": r"\b(?:i am|i['’]m|i work|i prefer|i like|i use|i have"
    r"|i['’]ve|my (?:role|job|name|background|time ?zone))\b"
    r"|^(?:the )?user (?:is|has|works|prefers|likes)\b"
    r"|我是|我负责|我(?:更|不)?(?:喜欢|习惯|熟悉)|^用户(?:是|负责|喜欢|习惯)",
}
_ADVICE = r"\b(?:don['’]?t|do not|never|always|instead of)\b|不要|不许|禁止|务必"
_MAX_DESCRIPTION = 150
_MAX_STEM = 50  # characters, each of up to four bytes
_RESERVED = (Path(INDEX).stem, Path(OVERFLOW).stem, "claude", "agents", "con", "nul", "aux", "prn")


class Note(NamedTuple):
    """What somebody wants remembered."""

    name: str
    text: str = ""
    description: str = ""
    type: str | None = None
    written: date | None = None

    @property
    def lead(self) -> str:
        return lead_of(list(prose(lines_of(self.text))))

    def completed(self) -> Note:
        summary = entries.shortened(for_agents(self.lead or self.name), _MAX_DESCRIPTION)
        kind = self.type or guess_type(self.text or self.description or self.name)
        return self._replace(description=self.description or summary, type=kind)


def lines_of(text: str) -> list[str]:
    return re.split(r"\r\n|\r|\n", text.strip("\r\n")) if text.strip() else []


def guess_type(text: str) -> str:
    if has_reasons(text):
        return "feedback"
    cues = (*_CUES.items(), ("feedback", _ADVICE))
    return next((kind for kind, cue in cues if re.search(cue, text.strip(), re.IGNORECASE)), "project")


def block_of(note: Note, folder: Folder, neighbours: list[Memory]) -> list[str]:
    """`type` goes under `metadata`, unless most of the folder has it on top."""
    on_top = sum(("type" in m.head.data) - bool(m.head.text("metadata", "type")) for m in neighbours)
    head = Template(template("memory/flat.md" if folder.is_dated or on_top > 0 else "memory/nested.md"))
    values = {"name": note.name, "description": note.description, "type": note.type, "date": note.written}
    lines = lines_of(head.substitute({key: scalar(value) for key, value in values.items()}))
    starter = Template(template("memory/reasons.md" if note.type == "feedback" else "memory/fact.md"))
    return [
        *lines,
        "",
        *lines_of(note.text if note.text.strip() else starter.substitute(fact=note.description)),
    ]


def append_block(lines: list[str], path: Path, block: list[str]) -> None:
    """To a dated file, which starts with a heading."""
    if not lines:
        lines.append(f"# {path.parent.name} - {path.stem}")
    lines += [*([""] if lines[-1].strip() else []), *block]


def own_path(note: Note, folder: Folder, neighbours: list[Memory]) -> Path:
    """A free name in the folder's habit: `feedback_short_answers.md`, `short-answers.md` or `feedback/…`."""
    stems = [memory.path.stem for memory in neighbours]
    joiner = "_" if sum(("_" in stem) - ("-" in stem) for stem in stems) > 0 else "-"
    stem = markdown.slug(without_secrets(note.name))[:_MAX_STEM].strip("-").replace("-", joiner) or "note"
    prefixed = sum(re.split("[-_]", stem)[0] in TYPES for stem in stems)
    if prefixed * 2 > len(stems) and not stem.startswith(f"{note.type}{joiner}"):
        stem = f"{note.type}{joiner}{stem}"
    sorted_by_type = sum(memory.path.parent.name in TYPES for memory in neighbours) * 2 > len(stems)
    parent = folder.path / str(note.type) if sorted_by_type else folder.path
    taken = {name.lower() for name in (*stems, *_RESERVED)}
    free, count = stem, 1
    while free in taken or (parent / f"{free}.md").exists():
        free = f"{stem}{joiner}{(count := count + 1)}"
    return parent / f"{free}.md"
