"""Memories that repeat or contradict each other, or repeat what the agent is told anyway."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import product
from pathlib import Path

from ustht_tui.agents.tools import CLAUDE, INSTRUCTION_FILES
from ustht_tui.config.settings import Settings
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.answers import answered, pair_key
from ustht_tui.library.memory import markdown
from ustht_tui.library.memory.checks import warning
from ustht_tui.library.memory.folders import DAY, Folder
from ustht_tui.library.memory.reading import Memory
from ustht_tui.library.privacy import may_show
from ustht_tui.library.skills.collection import Resources
from ustht_tui.library.skills.wording import is_requirement
from ustht_tui.messages import Problem
from ustht_tui.text.judging.compare import Relation, relate
from ustht_tui.text.judging.identity import wording_key
from ustht_tui.text.judging.policy import CONTRADICTIONS, NEVER, PairPolicy
from ustht_tui.text.judging.related import RelatedIndex, related_pairs
from ustht_tui.text.markdown import prose
from ustht_tui.text.sentences import MEMORY, prose_sentences, sentences

_MAX_CLAIM = 400
_BETWEEN_MEMORIES = PairPolicy(duplicate_from=0.6, long_duplicate_from=0.72, long_conflicts="sure_negations")
_REPEATED_INSTRUCTIONS = _BETWEEN_MEMORIES._replace(conflict_from=NEVER, closest=3)
_SERIES = 4
_DATE_LINE = re.compile(rf".{{0,16}}{DAY.pattern}\W*")
_NUMBER = re.compile(r"\d+")


def _is_claim(text: str, least: int = 12) -> bool:
    """Long enough to say something. Bytes, because a Chinese character says about as much as three letters."""
    return len(text.encode("utf-8", "replace")) >= least and not text.endswith((":", "："))


def claims(*texts: str) -> list[str]:
    """What a memory asserts, given its description and first paragraph: whole texts share too many words."""
    stated = (markdown.WIKI_LINK.sub("", text[:_MAX_CLAIM]).strip() for text in texts)
    opening = [part for text in stated for part in (text, sentences(text, MEMORY)[0])]
    return [text for text in dict.fromkeys(opening) if _is_claim(text) and not _DATE_LINE.fullmatch(text)]


def _is_diary(memory: Memory) -> bool:
    """`session-2026-03-25.md` tells of its own day, and another day doesn't contradict it."""
    return not memory.is_block and bool(DAY.search(memory.path.name))


def between(memories: list[Memory]) -> Iterator[tuple[Memory, Problem]]:
    first_with: dict[str, Memory] = {}
    kinds: dict[tuple[Memory, Memory], str] = {}
    for memory in memories:  # each text is compared once, however many memories share it
        for text in claims(memory.description, memory.lead):
            kinds.setdefault((first_with.setdefault(text, memory), memory), "duplicate")
    # Texts that differ only in a number, and are many, are a series and not so many changes of mind.
    series = Counter(_NUMBER.sub("0", text) for text in first_with)
    texts = [text for text in first_with if series[_NUMBER.sub("0", text)] < _SERIES]
    for one, other, relation in related_pairs(texts, policy=_BETWEEN_MEMORIES):
        pair = (first_with[texts[one]], first_with[texts[other]])
        excused = relation.kind == "conflict" and all(map(_is_diary, pair))
        if kinds.get(pair) != "conflict" and not excused:
            kinds[pair] = relation.kind
    told: set[tuple[Memory, str]] = set()
    standing = answered()
    for pair, kind in kinds.items():
        if (
            pair[0] is pair[1]
            or (key := pair_key(*(f"{each.description}\n{each.lead}" for each in pair))) in standing
        ):
            continue
        for memory, counterpart in (pair, pair[::-1]):
            if (memory, kind) not in told:
                told.add((memory, kind))
                code = "memory.conflict" if kind == "conflict" else "memory.duplicate"
                yield (
                    memory,
                    warning(memory, memory.start, code, other=counterpart.id, id=memory.id, pair=key),
                )


def similar_to(name: str, texts: list[str], memories: Iterable[Memory]) -> list[Memory]:
    """Best first. A contradiction counts: it is the same subject, and one of the two is out of date."""
    scores = {}
    for memory in memories:
        score = 0.0
        for new, old in product(texts, claims(memory.description, memory.lead)):
            relation = relate(new, old)
            if relation and _BETWEEN_MEMORIES.accepts(new, old, relation):
                score = max(score, relation.score)
        same_name = wording_key(memory.name) == wording_key(name)
        if same_name or score:
            scores[memory] = score + same_name
    return sorted(scores, key=lambda memory: -scores[memory])


@lru_cache(maxsize=8)
def _known(statements: tuple[str, ...], policy: PairPolicy) -> dict[str, list[tuple[str, Relation]]]:
    return {}


def _comparer(statements: Iterable[str], policy: PairPolicy) -> Callable[[str], list[tuple[str, Relation]]]:
    """Remembers each claim's relations while the statements stay the same: the app checks again after every change."""
    index, waiting = RelatedIndex(), list(statements)
    known = _known(tuple(waiting), policy)

    def related(claim: str) -> list[tuple[str, Relation]]:
        if claim not in known:
            index.add(*waiting)
            waiting.clear()
            known[claim] = index.related(claim, policy)
        return known[claim]

    return related


def instruction_files(folder: Folder) -> list[Path]:
    homes = dict.fromkeys(filter(None, (folder.project, folder.index.parent)))
    paths = [*(home / name for home in homes for name in INSTRUCTION_FILES), CLAUDE.home / "CLAUDE.md"]
    return [path for path in paths if path not in folder.files]


def with_instructions(folder: Folder, memories: list[Memory]) -> Iterator[tuple[Memory, Problem]]:
    places: dict[str, str] = {}
    stated = []
    for path in instruction_files(folder):
        for number, line in prose(read_or_stand_in(path).lines()):
            if _is_claim(text := markdown.plain(line)[:_MAX_CLAIM]) and not line.startswith(("#", "|", "<")):
                places.setdefault(wording_key(text), f"{path.name}:{number + 1}")
                stated.append(text)
    related = _comparer(stated, _REPEATED_INSTRUCTIONS)
    for memory in memories if places else ():
        lines = ((number, markdown.plain(line)) for number, line in memory.prose)
        repeats = [
            (number, text) for number, text in lines if _is_claim(text, 30) and wording_key(text) in places
        ]
        for claim in () if repeats else claims(memory.lead, memory.description):
            repeats += [(memory.start, text) for text, _ in related(claim)]
        for number, text in repeats[:1]:
            yield (
                memory,
                warning(memory, number, "memory.repeats_instructions", place=places[wording_key(text)]),
            )


def against_rules(
    memories: list[Memory], folders: list[Folder], settings: Settings
) -> Iterator[tuple[Memory, Problem]]:
    """Memories that say the opposite of a rule, or of a line in an instruction file."""
    stated: dict[str, str] = {}
    for rule in Resources("rules", settings, None).resources if memories else ():
        if may_show(settings, "rules", rule.path):
            stated.update((text, rule.id) for _, text in prose_sentences(rule.lines, rule.body_start))
    for path in dict.fromkeys(path for folder in folders if memories for path in instruction_files(folder)):
        if not may_show(settings, "instructions", path):
            continue
        stated.update(
            (text, f"{path.name}:{line}") for line, text in prose_sentences(read_or_stand_in(path).lines())
        )
    related, standing = _comparer(filter(is_requirement, stated), CONTRADICTIONS), answered()
    for memory in memories if stated else ():
        said = () if memory.is_log or _is_diary(memory) else claims(memory.description, memory.lead)
        opposed = {
            pair_key(memory.description or claim, text): text for claim in said for text, _ in related(claim)
        }
        for key, text in opposed.items():
            if key not in standing:
                code = "judgement.contradicts"
                yield memory, warning(memory, memory.start, code, other=stated[text], text=text, pair=key)
