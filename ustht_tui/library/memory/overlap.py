"""Memories that repeat or contradict each other, or repeat what the agent is told anyway."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from ustht_tui.library.memory import markdown
from ustht_tui.library.memory.checks import warning
from ustht_tui.library.memory.folders import Folder, claude_home
from ustht_tui.library.memory.reading import Memory, read_or_stand_in
from ustht_tui.messages import Problem
from ustht_tui.text.compare import identity_key, relate
from ustht_tui.text.related import RelatedIndex, related_pairs

_INSTRUCTIONS = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.md")
_MAX_CLAIM = 400


def _is_claim(text: str, least: int = 12) -> bool:
    """Long enough to say something. Bytes, because a Chinese character says about as much as three letters."""
    return len(text.encode("utf-8", "replace")) >= least and not text.endswith((":", "："))


def claims(*texts: str) -> list[str]:
    """Whole texts share too many words to compare, so a memory stands for its description and first paragraph."""
    return [text[:_MAX_CLAIM] for text in dict.fromkeys(texts) if _is_claim(text)]


def between(memories: list[Memory]) -> Iterator[tuple[Memory, Problem]]:
    owners = [(m, text) for m in memories if not m.is_log for text in claims(m.description, m.lead)]
    first_with: dict[str, Memory] = {}
    kinds: dict[tuple[Memory, Memory], str] = {}
    for memory, text in owners:  # each text is compared once, however many memories share it
        kinds.setdefault((first_with.setdefault(text, memory), memory), "duplicate")
    texts = list(first_with)
    for one, other, relation in related_pairs(texts):
        pair = (first_with[texts[min(one, other)]], first_with[texts[max(one, other)]])
        if kinds.get(pair) != "conflict":
            kinds[pair] = relation.kind
    told: set[tuple[Memory, str]] = set()
    for pair, kind in kinds.items():
        for memory, counterpart in (pair, pair[::-1]) if pair[0] is not pair[1] else ():
            if (memory, kind) not in told:
                told.add((memory, kind))
                code = "memory.conflict" if kind == "conflict" else "memory.duplicate"
                yield memory, warning(memory, memory.start, code, other=counterpart.id, id=memory.id)


def similar_to(name: str, texts: list[str], memories: Iterable[Memory]) -> list[Memory]:
    """Best first. A contradiction counts: it is the same subject, and one of the two is out of date."""
    scores = {}
    for memory in memories:
        pairs = ((new, old) for new in texts for old in claims(memory.description, memory.lead))
        score = max((relation.score for new, old in pairs if (relation := relate(new, old))), default=0.0)
        same = identity_key(memory.name) == identity_key(name) or memory.body.strip() in texts
        if same or score:
            scores[memory] = score + same
    return sorted(scores, key=lambda memory: -scores[memory])


def instruction_files(folder: Folder) -> list[Path]:
    homes = dict.fromkeys(filter(None, (folder.project, folder.index.parent)))
    paths = [*(home / name for home in homes for name in _INSTRUCTIONS), claude_home() / "CLAUDE.md"]
    return [path for path in paths if path not in folder.files]


def with_instructions(folder: Folder, memories: list[Memory]) -> Iterator[tuple[Memory, Problem]]:
    places: dict[str, str] = {}
    related = RelatedIndex()
    for path in instruction_files(folder):
        for number, line in markdown.prose(read_or_stand_in(path).lines()):
            if _is_claim(text := markdown.plain(line)[:_MAX_CLAIM]) and not line.startswith(("#", "|", "<")):
                places.setdefault(identity_key(text), f"{path.name}:{number + 1}")
                related.add(text)
    for memory in memories if places else ():
        lines = ((number, markdown.plain(line)) for number, line in memory.prose)
        repeats = [
            (number, text) for number, text in lines if _is_claim(text, 30) and identity_key(text) in places
        ]
        for claim in () if repeats else claims(memory.lead, memory.description):
            repeats += [
                (memory.start, text) for text, how in related.related(claim) if how.kind == "duplicate"
            ]
        for number, text in repeats[:1]:
            yield (
                memory,
                warning(memory, number, "memory.repeats_instructions", place=places[identity_key(text)]),
            )
