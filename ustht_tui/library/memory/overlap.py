"""Finding memories that repeat or contradict each other, the rules, or the instruction files."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import product
from pathlib import Path

from ustht_tui.agents.registry import INSTRUCTION_FILES, KNOWN_AGENTS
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

_MAX_CLAIM = 400  # characters
# In bytes, because a Chinese character says about as much as three letters.
_MIN_CLAIM = 12
_MIN_REPEATED_LINE = 30
_BETWEEN_MEMORIES = PairPolicy(duplicate_from=0.6, long_duplicate_from=0.72, long_conflicts="sure_negations")
_REPEATED_INSTRUCTIONS = _BETWEEN_MEMORIES._replace(conflict_from=NEVER, closest=3)
_SERIES = 4  # this many texts that differ only in a number are a series, and not so many changes of mind
_DATE_LINE = re.compile(rf".{{0,16}}{DAY.pattern}\W*")
_NUMBER = re.compile(r"\d+")


def _is_claim(text: str, min_bytes: int = _MIN_CLAIM) -> bool:
    """Whether a text is long enough to say something, and doesn't just introduce a list."""
    return len(text.encode("utf-8", "replace")) >= min_bytes and not text.endswith((":", "："))


def claims(*texts: str) -> list[str]:
    """List what a memory asserts: each of the texts, and its first sentence.

    Callers pass the description and the first paragraph, since whole bodies share too many words to compare.
    """
    candidates = []
    for text in texts:
        stated = markdown.WIKI_LINK.sub("", text[:_MAX_CLAIM]).strip()
        candidates.append(stated)
        candidates.append(sentences(stated, MEMORY)[0])
    return [text for text in dict.fromkeys(candidates) if _is_claim(text) and not _DATE_LINE.fullmatch(text)]


def _is_diary(memory: Memory) -> bool:
    """Whether a memory tells of one day, like `session-2026-03-25.md`. Another day doesn't contradict it."""
    return not memory.is_block and bool(DAY.search(memory.path.name))


def between(memories: list[Memory]) -> Iterator[tuple[Memory, Problem]]:
    """Report duplicates and conflicts among memories, except the pairs that the person chose to keep.

    A memory gets at most one warning of each kind.
    """
    reported: set[tuple[Memory, str]] = set()
    standing = answered()
    for (one, other), kind in _related_memories(memories).items():
        if one is other:
            continue
        key = pair_key(f"{one.description}\n{one.lead}", f"{other.description}\n{other.lead}")
        if key in standing:
            continue
        code = "memory.conflict" if kind == "conflict" else "memory.duplicate"
        for memory, counterpart in ((one, other), (other, one)):
            if (memory, kind) not in reported:
                reported.add((memory, kind))
                problem = warning(memory, memory.start, code, other=counterpart.id, id=memory.id, pair=key)
                yield memory, problem


def _related_memories(memories: list[Memory]) -> dict[tuple[Memory, Memory], str]:
    """Map each pair with related claims to the kind of relation. A memory may be paired with itself."""
    first_with: dict[str, Memory] = {}  # each text is compared once, however many memories share it
    kinds: dict[tuple[Memory, Memory], str] = {}
    for memory in memories:
        for text in claims(memory.description, memory.lead):
            first = first_with.setdefault(text, memory)
            kinds[first, memory] = "duplicate"
    series = Counter(_NUMBER.sub("0", text) for text in first_with)
    texts = [text for text in first_with if series[_NUMBER.sub("0", text)] < _SERIES]
    for one, other, relation in related_pairs(texts, policy=_BETWEEN_MEMORIES):
        pair = (first_with[texts[one]], first_with[texts[other]])
        if relation.kind == "conflict" and all(_is_diary(memory) for memory in pair):
            continue
        if kinds.get(pair) != "conflict":
            kinds[pair] = relation.kind
    return kinds


def similar_to(name: str, texts: list[str], memories: Iterable[Memory]) -> list[Memory]:
    """List the memories with this name, or with a claim like one of the texts, best first.

    A contradiction counts: it is the same subject, and one of the two is out of date.
    """
    scores = {}
    for memory in memories:
        score = 0.0
        for new, old in product(texts, claims(memory.description, memory.lead)):
            relation = relate(new, old)
            if relation and _BETWEEN_MEMORIES.accepts(new, old, relation):
                score = max(score, relation.score)
        if wording_key(memory.name) == wording_key(name):
            score += 1
        if score:
            scores[memory] = score
    return sorted(scores, key=lambda memory: -scores[memory])


@lru_cache(maxsize=8)
def _results_for(statements: tuple[str, ...], policy: PairPolicy) -> dict[str, list[tuple[str, Relation]]]:
    """Return the same dictionary for the same arguments, in which `_Statements` keeps its results."""
    return {}


class _Statements:
    """Sentences that claims are compared with.

    Results are cached while the sentences stay the same, because the app checks again after every change.
    """

    def __init__(self, statements: Iterable[str], policy: PairPolicy) -> None:
        self._statements = tuple(statements)
        self._policy = policy
        self._results = _results_for(self._statements, policy)

    @cached_property
    def _index(self) -> RelatedIndex:
        index = RelatedIndex()
        index.add(*self._statements)
        return index

    def related_to(self, claim: str) -> list[str]:
        """List the sentences that the policy finds related to a claim."""
        if claim not in self._results:
            self._results[claim] = self._index.related(claim, self._policy)
        return [text for text, _ in self._results[claim]]


def instruction_files(folder: Folder) -> list[Path]:
    """List the instruction files, existing or not, that an agent may load together with these memories."""
    homes = dict.fromkeys(filter(None, (folder.project, folder.index.parent)))
    paths = [home / name for home in homes for name in INSTRUCTION_FILES]
    for agent in KNOWN_AGENTS.values():
        if agent.memory:
            paths += (agent.home / name for name in agent.user_files)
    return [path for path in paths if path not in folder.files]


def with_instructions(folder: Folder, memories: list[Memory]) -> Iterator[tuple[Memory, Problem]]:
    """Report each memory that repeats a line of an instruction file."""
    places: dict[str, str] = {}  # `file:line`, by the key of the line's wording
    texts = []
    for path in instruction_files(folder):
        for number, line in prose(read_or_stand_in(path).lines()):
            text = markdown.plain(line)[:_MAX_CLAIM]
            if _is_claim(text) and not line.startswith(("#", "|", "<")):
                places.setdefault(wording_key(text), f"{path.name}:{number + 1}")
                texts.append(text)
    if not texts:
        return
    statements = _Statements(texts, _REPEATED_INSTRUCTIONS)
    for memory in memories:
        repeat = _first_repeat(memory, places, statements)
        if repeat:
            number, text = repeat
            place = places[wording_key(text)]
            yield memory, warning(memory, number, "memory.repeats_instructions", place=place)


def _first_repeat(memory: Memory, keys: Container[str], statements: _Statements) -> tuple[int, str] | None:
    """Return the line on which a memory repeats a statement, and the statement.

    Any line counts if its wording has one of the statements' `keys`. Only the claims are compared by meaning.
    """
    for number, line in memory.prose:
        text = markdown.plain(line)
        if _is_claim(text, _MIN_REPEATED_LINE) and wording_key(text) in keys:
            return number, text
    for claim in claims(memory.lead, memory.description):
        related = statements.related_to(claim)
        if related:
            return memory.start, related[0]
    return None


def against_rules(
    memories: list[Memory], folders: list[Folder], settings: Settings
) -> Iterator[tuple[Memory, Problem]]:
    """Report the memories that say the opposite of a rule, or of a line in an instruction file."""
    if not memories:
        return
    places = _rule_sentences(folders, settings)
    if not places:
        return
    requirements = _Statements(filter(is_requirement, places), CONTRADICTIONS)
    standing = answered()
    for memory in memories:
        if memory.is_log or _is_diary(memory):
            continue
        opposed = {}
        for claim in claims(memory.description, memory.lead):
            for text in requirements.related_to(claim):
                opposed[pair_key(memory.description or claim, text)] = text
        for key, text in opposed.items():
            if key not in standing:
                code = "judgement.contradicts"
                yield memory, warning(memory, memory.start, code, other=places[text], text=text, pair=key)


def _rule_sentences(folders: list[Folder], settings: Settings) -> dict[str, str]:
    """Map each sentence of the rules and instruction files to its rule's id, or to `file:line`."""
    places = {}
    for rule in Resources("rules", settings, None).resources:
        if may_show(settings, "rules", rule.path):
            for _, text in prose_sentences(rule.lines, rule.body_start):
                places[text] = rule.id
    paths = [path for folder in folders for path in instruction_files(folder)]
    for path in dict.fromkeys(paths):
        if may_show(settings, "instructions", path):
            for line, text in prose_sentences(read_or_stand_in(path).lines()):
                places[text] = f"{path.name}:{line}"
    return places
