"""Composing a new memory: its type, its lines and its file's name."""

from __future__ import annotations

import re
from datetime import date
from pathlib import Path
from string import Template
from typing import NamedTuple

from ustht_tui import system
from ustht_tui.agents.registry import RESERVED_NAMES
from ustht_tui.config.places import template
from ustht_tui.library.frontmatter import scalar
from ustht_tui.library.memory import entries, markdown
from ustht_tui.library.memory.checks import has_reasons
from ustht_tui.library.memory.folders import INDEX, OVERFLOW, TYPES, Folder
from ustht_tui.library.memory.reading import Memory, lead_of, name_prefix
from ustht_tui.text.markdown import prose
from ustht_tui.text.secrets import for_agents, without_secrets

# Words that suggest each type. The first pattern that matches wins.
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
# Suggests feedback too, but only if none of the above matches.
_ADVICE = r"\b(?:don['’]?t|do not|never|always|instead of)\b|不要|不许|禁止|务必"
MAX_DESCRIPTION = 150
_MAX_STEM = 50  # characters, each of up to four bytes
# Names that mean something else to an agent, or to Windows.
_RESERVED = (Path(INDEX).stem, Path(OVERFLOW).stem, *RESERVED_NAMES, *system.DEVICE_NAMES)


class Note(NamedTuple):
    """What somebody wants remembered."""

    name: str
    text: str = ""
    description: str = ""
    type: str | None = None
    written: date | None = None

    @property
    def lead(self) -> str:
        """The first paragraph or list item of the text."""
        return lead_of(list(prose(lines_of(self.text))))

    def completed(self) -> Note:
        """Return the note with a description and a type, which are guessed where it has none."""
        summary = entries.shortened(for_agents(self.lead or self.name), MAX_DESCRIPTION)
        kind = self.type or guess_type(self.text or self.description or self.name)
        return self._replace(description=self.description or summary, type=kind)


def lines_of(text: str) -> list[str]:
    """Split a text into lines, without the empty ones at either end. A blank text has none."""
    if not text.strip():
        return []
    return re.split(r"\r\n|\r|\n", text.strip("\r\n"))


def guess_type(text: str) -> str:
    """Guess a memory's type from its wording: `feedback`, `reference`, `user`, or else `project`."""
    if has_reasons(text):
        return "feedback"
    for kind, cue in (*_CUES.items(), ("feedback", _ADVICE)):
        if re.search(cue, text.strip(), re.IGNORECASE):
            return kind
    return "project"


def block_of(note: Note, folder: Folder, neighbours: list[Memory]) -> list[str]:
    """Write the lines of a new memory: its frontmatter, and its text or else a template to fill in."""
    is_flat = folder.is_dated or _prefer_top_level_type(neighbours)
    head_template = Template(template("memory/flat.md" if is_flat else "memory/nested.md"))
    values = {"name": note.name, "description": note.description, "type": note.type, "date": note.written}
    head = head_template.substitute({key: scalar(value) for key, value in values.items()})
    text = note.text
    if not text.strip():
        starter = "memory/reasons.md" if note.type == "feedback" else "memory/fact.md"
        text = Template(template(starter)).substitute(fact=note.description)
    return [*lines_of(head), "", *lines_of(text)]


def _prefer_top_level_type(memories: list[Memory]) -> bool:
    """Whether more of them have `type` at the top level of their frontmatter than under `metadata`."""
    top_level = sum("type" in memory.head.data for memory in memories)
    nested = sum(bool(memory.head.text("metadata", "type")) for memory in memories)
    return top_level > nested


def append_block(lines: list[str], path: Path, block: list[str]) -> None:
    """Append a memory to the lines of the dated file at `path`. A new file first gets its heading."""
    if not lines:
        lines.append(f"# {path.parent.name} - {path.stem}")
    if lines[-1].strip():
        lines.append("")
    lines.extend(block)


def own_path(note: Note, folder: Folder, neighbours: list[Memory]) -> Path:
    """Choose an unused path for a new memory, in the style that most of its neighbours have.

    For example `feedback_short_answers.md`, `short-answers.md` or `feedback/short-answers.md`.
    """
    paths = [memory.path for memory in neighbours]
    with_underscores = sum("_" in path.stem for path in paths)
    with_dashes = sum("-" in path.stem for path in paths)
    joiner = "_" if with_underscores > with_dashes else "-"

    slug = markdown.slug(without_secrets(note.name))[:_MAX_STEM].strip("-")
    stem = slug.replace("-", joiner) or "note"
    prefix = f"{note.type}{joiner}"
    with_prefix = sum(name_prefix(path) in TYPES for path in paths)
    if with_prefix * 2 > len(paths) and not stem.startswith(prefix):
        stem = prefix + stem

    parent = folder.path
    in_type_folders = sum(path.parent.name in TYPES for path in paths)
    if in_type_folders * 2 > len(paths):
        parent /= str(note.type)

    taken = {path.stem.lower() for path in paths} | {name.lower() for name in _RESERVED}
    candidate = stem
    count = 1
    while candidate in taken or (parent / f"{candidate}.md").exists():
        count += 1
        candidate = f"{stem}{joiner}{count}"
    return parent / f"{candidate}.md"
