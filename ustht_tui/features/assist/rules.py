"""Asking how the entries in force relate to each other and to the instruction files, and what they lack."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.registry import ALL_INSTRUCTION_FILES, KNOWN_AGENTS
from ustht_tui.features.assist import answer
from ustht_tui.features.assist.advice import Advice
from ustht_tui.features.assist.batch import Batch, Row, in_batches, request_text
from ustht_tui.features.assist.neighbours import Neighbours
from ustht_tui.features.assist.outgoing import Outgoing, may_be_secret
from ustht_tui.features.importing.candidates import find_candidates
from ustht_tui.library.privacy import tool_of_personal_file
from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.store.entry import Entry
from ustht_tui.text.judging.keys import key_of

_RULES_PER_BATCH = 130  # each may need keywords, which make the answer long
_VERBS = {"duplicate": "duplicate", "contradiction": "conflict"}


class _Rule(NamedTuple):
    """An entry, or a statement of an instruction file."""

    text: str
    paths: tuple[str, ...]
    entry: Entry | None = None
    file: str = ""

    @property
    def fingerprint(self) -> str:
        if self.entry:
            return key_of("assist-rules", self.entry.id)
        return key_of("assist-rules", self.file, self.text)


def batches(outgoing: Outgoing) -> Iterator[Batch]:
    """Each rule is new in one batch, where it meets those that came before it. So each pair is judged once."""
    rules = [_Rule(entry.text, entry.shape.paths, entry) for entry in outgoing.rules()]
    if not rules:
        return
    rules += _in_files(outgoing)
    neighbours = Neighbours()
    earlier: dict[str, list[_Rule]] = defaultdict(list)

    def count_as_earlier(run: list[_Rule]) -> None:
        neighbours.add([rule.text for rule in run])
        for rule in run:
            earlier[rule.text].append(rule)

    count_as_earlier([rule for rule in rules if rule.fingerprint in outgoing.asked])
    new = [rule for rule in rules if rule.fingerprint not in outgoing.asked]
    is_partial = False
    for run in in_batches(new, lambda rule: rule.text, _RULES_PER_BATCH):
        is_partial = not neighbours.all_fit
        near = [rule for text in neighbours.of([rule.text for rule in run]) for rule in earlier[text]]
        if not any(rule.entry for rule in run):
            near = [rule for rule in near if rule.entry]
        yield _batch(outgoing, run, near)
        count_as_earlier(run)
    if is_partial:
        outgoing.notices.append(Message("assist.only_nearest"))


def _in_files(outgoing: Outgoing) -> Iterator[_Rule]:
    """What the project's instruction files say and the store doesn't."""
    for path in _instruction_files(outgoing):
        problems: list[Problem] = []
        try:
            found = find_candidates(outgoing.store, outgoing.session.folder, [path], problems, again=True)
        except Refusal as refusal:
            outgoing.notices.append(refusal.message)
            continue
        for candidate in found:
            if outgoing.cleaned(candidate.text) and not may_be_secret(candidate.text):
                yield _Rule(candidate.text, candidate.paths, file=candidate.source)


def _instruction_files(outgoing: Outgoing) -> list[Path]:
    """Those at the project's top, and the folders of rules. One tool's personal file goes to no other."""
    if outgoing.store.is_personal:
        return []
    folder = outgoing.session.folder
    names = list(ALL_INSTRUCTION_FILES)
    for agent in KNOWN_AGENTS.values():
        if agent.rules_folder and not agent.rules_in_one_file:
            names.append(agent.rules_folder)
    tool = outgoing.usual_tool
    paths = []
    for path in dict.fromkeys((folder / name).resolve() for name in names if (folder / name).exists()):
        if tool_of_personal_file(path, folder) in (None, tool) or outgoing.may_read_others(tool):
            paths.append(path)
    return paths


def _batch(outgoing: Outgoing, run: list[_Rule], near: list[_Rule]) -> Batch:
    earlier = {f"r{number}": rule for number, rule in enumerate(near, 1)}
    new = {f"r{number}": rule for number, rule in enumerate(run, len(near) + 1)}
    sections = {
        "earlier": [_row(outgoing, id, rule) for id, rule in earlier.items()],
        "new": [{**_row(outgoing, id, rule), "lacks": _lacks(rule)} for id, rule in new.items()],
    }
    return Batch(
        outgoing.usual_tool,
        request_text(("rules", "notes"), outgoing.language, sections),
        {id: rule.fingerprint for id, rule in new.items()},
        partial(_read, outgoing.session.folder, earlier | new),
    )


def _row(outgoing: Outgoing, id: str, rule: _Rule) -> Row:
    heading = rule.entry and outgoing.cleaned(outgoing.snapshot.topics.get(rule.entry, ""))
    return {"id": id, "text": rule.text, "heading": heading, "paths": rule.paths, "file": rule.file}


def _lacks(rule: _Rule) -> list[str]:
    if not rule.entry:
        return []
    return [name for name in ("keywords", "guards") if not getattr(rule.entry.shape, name)]


def _read(folder: Path, known: dict[str, _Rule], row: Row) -> Advice:
    rules = list(dict.fromkeys(answer.named(id, known) for id in answer.list_at(row, "ids")))
    ids = tuple(rule.entry.id for rule in rules if rule.entry)
    in_files = [rule for rule in rules if rule.file]
    kind = answer.text_at(row, "kind")
    if kind == "note" and len(rules) == len(ids) == 1:
        return Advice("note", "", ids, keywords=answer.keywords_in(row), guards=answer.guards_in(row, folder))
    if kind == "merge" and len(ids) > 1 and not in_files and answer.wording_in(row):
        return Advice("combine", answer.reason_in(row), ids, wording=answer.wording_in(row))
    if kind in _VERBS and len(ids) > 1 and not in_files:
        return Advice(_VERBS[kind], answer.reason_in(row), ids)
    if kind in _VERBS and len(ids) == len(in_files) == 1:
        line = in_files[0]
        return Advice(f"file_{_VERBS[kind]}", answer.reason_in(row), ids, quote=line.text, file=line.file)
    raise answer.Unsound
