"""The brief: what is in force, for an agent to read before it starts, and its block in AGENTS.md."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ustht_tui.files.document import read_document
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.text.secrets import for_agents, is_withheld
from ustht_tui.text.tokens import estimate_tokens
from ustht_tui.thoughts.entry import Entry
from ustht_tui.thoughts.format import spans
from ustht_tui.thoughts.format.names import BACKLOG, GENERAL
from ustht_tui.thoughts.store import Store
from ustht_tui.thoughts.topics import loose_text, topics_of

START, END = "<!-- ustht:brief:start -->", "<!-- ustht:brief:end -->"
_RANKS = {
    "rules": -4,
    "dev-stack": -3,
    "ui/outline": -2,
    "ui/details": -1,
    "plans": 1,
    GENERAL: 2,
    BACKLOG: 3,
}

Sections = dict[str, dict[str, list[Entry]]]  # by dimension, then by topic, starting with none


class Brief(NamedTuple):
    lines: list[str]  # markdown, in the store's own language so that it is the same for everyone
    entries: list[Entry]
    left_out: list[Entry]  # to fit the budget
    held: list[Entry]  # likely secrets and invisible text
    language: str

    @property
    def tokens(self) -> int:
        return estimate_tokens("\n".join(self.lines))

    @property
    def omission(self) -> Message | None:
        counts = Counter(entry.dimension for entry in self.left_out)
        return (
            Message("upkeep.left_out", count=len(self.left_out), dimensions=_spread(counts))
            if counts
            else None
        )


def make_brief(store: Store, budget: int | None = None) -> Brief:
    language, held = store.dialect.name, []
    topics = topics_of(store)
    sections: Sections = defaultdict(lambda: {"": []})
    for entry in sorted(
        store.filed(), key=lambda e: (_RANKS.get(e.dimension or "", 0), e.dimension, e.date or "")
    ):
        if entry.in_force and is_withheld(entry.text):
            held.append(entry)
        elif entry.in_force:
            sections[entry.dimension or GENERAL].setdefault(topics.get(entry, ""), []).append(entry)
    everything = [entry for section in sections.values() for entries in section.values() for entry in entries]
    lines = _render(sections, set(everything), language)
    if budget is None or estimate_tokens("\n".join(lines)) <= budget:
        return Brief(lines, everything, [], held, language)
    chosen = _within(sections, budget, language)
    shown, left_out = [e for e in everything if e in chosen], [e for e in everything if e not in chosen]
    return Brief(_render(sections, chosen, language), shown, left_out, held, language)


def untold(store: Store) -> Iterator[Message]:
    """What mdbase shows to someone who opens its files, and no brief does."""
    files = store.dimension_files()
    places = [f"{file.name}:{line}" for file in files if not file.deprecated and (line := loose_text(file))]
    if places:
        yield Message("upkeep.brief_loose_text", places=", ".join(places))
    retired = Counter(
        entry.dimension
        for file in files
        if file.deprecated
        for entry in file.entries
        if entry.marks.retired is None
    )
    if retired:
        yield Message("upkeep.brief_deprecated", count=retired.total(), dimensions=_spread(retired))


def _spread(counts: Counter[str | None]) -> str:
    return ", ".join(f"{dimension} {count}" for dimension, count in counts.items())


def _title(language: str) -> list[str]:
    return [f"## {Message('upkeep.brief_title').render(language)}"]


def _heading(dimension: str) -> list[str]:
    return ["", f"### {dimension}", ""]


def _subheading(topic: str) -> list[str]:
    return ["", f"#### {for_agents(topic)}", ""] if topic else []


def _item(entry: Entry, language: str) -> list[str]:
    first, *following = entry.text.split("\n")
    doing = f"[{Message('thoughts.state_doing').render(language)}] " if entry.marks.state == "doing" else ""
    return [f"- {doing}{first}", *spans.indented(following)]


def _render(sections: Sections, chosen: set[Entry], language: str) -> list[str]:
    lines: list[str] = []
    for dimension, section in sections.items():
        body: list[str] = []
        for topic, entries in section.items():
            if items := [line for entry in entries if entry in chosen for line in _item(entry, language)]:
                body += [*_subheading(topic)[0 if body else 1 :], *items]
        lines += [*_heading(dimension), *body] if body else []
    return _title(language) + lines if lines else []


def _cost(lines: list[str]) -> int:
    return estimate_tokens("\n".join(lines) + "\n")


def _within(sections: Sections, budget: int, language: str) -> set[Entry]:
    """The newest of each dimension first. A later dimension never takes the room that an earlier one lacked."""
    room = whole = budget - _cost(_title(language))
    chosen: set[Entry] = set()
    for dimension, section in sections.items():
        heading = unpaid = _cost(_heading(dimension))
        subheadings = {topic: _cost(_subheading(topic)) if topic else 0 for topic in section}
        oldest_first = sorted(
            ((e, topic) for topic in section for e in section[topic]), key=lambda p: p[0].date or ""
        )
        full = False
        for entry, topic in reversed(oldest_first):
            cost = _cost(_item(entry, language)) + subheadings[topic]
            if cost + unpaid <= room:
                chosen.add(entry)
                room, unpaid, subheadings[topic] = room - cost - unpaid, 0, 0
            elif cost + heading <= whole:  # one that could never fit doesn't keep the others out
                full = True
        if full:
            break
    return chosen


def plan_block(brief: Brief, path: Path) -> Plan:
    """Bring the marked block up to date, or add it at the end. No other line changes."""
    document = read_document(path)
    lines = document.lines()
    said = [Message("upkeep.brief_generated"), *filter(None, [brief.omission])]
    block = [START, *brief.lines, "", *(message.render(brief.language) for message in said), END]
    marks = _marks(lines)
    if [mark for _, mark in marks] not in ([], [START, END]):
        raise Refusal("upkeep.broken_block", path=path, line=marks[-1][0] + 1, start=START, end=END)
    plan = Plan(Message("upkeep.brief_written", path=path))
    change = plan.edit(document)
    if marks:
        change.set_lines([*lines[: marks[0][0] + 1], *block[1:-1], *lines[marks[1][0] :]])
    else:
        change.append(["", *block] if lines and lines[-1].strip() else block)
    if not plan.changes:
        plan.summary = Message("upkeep.brief_current", path=path)
    return plan


def _marks(lines: list[str]) -> list[tuple[int, str]]:
    """An entry's lines are bulleted or indented, so none can pass for a mark. Nor can an example in code."""
    marks = [(index, line.rstrip()) for index, line in enumerate(lines) if line.rstrip() in (START, END)]
    for kind, start, end in spans.scan(lines) if marks else ():
        if kind == "code" and {mark for index, mark in marks if start <= index < end} == {START, END}:
            marks = [(index, mark) for index, mark in marks if not start <= index < end]
    return marks


def without_block(lines: list[str]) -> list[str]:
    """The lines with the brief's own blanked, so that importing a file doesn't bring the brief back in."""
    lines, marks = list(lines), _marks(lines)
    for (start, opening), (end, _) in pairwise(marks):
        if opening == START:
            lines[start:end] = [""] * (end - start)
    return lines
