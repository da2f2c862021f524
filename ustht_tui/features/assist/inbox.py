"""Asking what is to become of each thought in the inbox."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ustht_tui.features.assist import answer
from ustht_tui.features.assist.advice import Advice
from ustht_tui.features.assist.batch import Batch, Row, in_batches, request_text
from ustht_tui.features.assist.neighbours import Neighbours
from ustht_tui.features.assist.outgoing import Outgoing
from ustht_tui.features.conversations.log import HookLog
from ustht_tui.features.conversations.source import Clue, Source, clue_of, find_source_in
from ustht_tui.messages import Message
from ustht_tui.store.entry import Entry, make_id
from ustht_tui.text.judging.keys import key_of
from ustht_tui.text.typed import ends_of

_THOUGHTS_PER_BATCH = 40
_AT_EACH_END = 1000  # characters of a long message


class _Thought(NamedTuple):
    entry: Entry
    typed_to: str = ""
    message: str = ""
    before: str = ""


def fingerprint(entry: Entry) -> str:
    return key_of("assist-inbox", entry.id)


def batches(outgoing: Outgoing) -> Iterator[Batch]:
    """The thoughts that weren't asked about yet, each with its conversation, and the rules that they may replace."""
    rules = {entry.text: entry for entry in outgoing.rules()}
    neighbours = Neighbours()
    neighbours.add(list(rules))
    for tool, thoughts in _by_tool(outgoing).items():
        for run in in_batches(thoughts, _all_text, _THOUGHTS_PER_BATCH):
            near = neighbours.of([thought.entry.text for thought in run])
            yield _batch(outgoing, tool, run, [rules[text] for text in near])


def _all_text(thought: _Thought) -> str:
    return thought.entry.text + thought.message + thought.before


def _by_tool(outgoing: Outgoing) -> dict[str, list[_Thought]]:
    """A thought goes where its conversation may. If that is nowhere, it goes alone to the usual tool."""
    pending = outgoing.entries(entry for entry in outgoing.snapshot.entries if entry.status == "pending")
    pending = [entry for entry in pending if fingerprint(entry) not in outgoing.asked]
    heard = {heard.id: heard for heard in HookLog(outgoing.session.state).heard()}
    by_tool: dict[str, list[_Thought]] = defaultdict(list)
    for done, entry in enumerate(pending):
        outgoing.session.progress(Message("harvest.reading"), done, len(pending))
        clue = clue_of(outgoing.store, entry, heard.get(make_id(entry.date, entry.original_text)))
        source = clue and _source(outgoing, clue)
        tool = source and outgoing.reader_of(source.tool)
        if source and tool:
            message = ends_of(outgoing.cleaned(source.message), _AT_EACH_END)
            by_tool[tool].append(_Thought(entry, source.tool, message, outgoing.cleaned(source.before)))
        else:
            by_tool[outgoing.usual_tool].append(_Thought(entry))
    return by_tool


def _source(outgoing: Outgoing, clue: Clue) -> Source | None:
    """Only the conversations of the thought's time are opened."""
    logs = {
        summary.path: summary.reader
        for summary in outgoing.conversations
        if (summary.began_at or 0) <= clue.latest and summary.modified_at >= clue.earliest
    }
    return find_source_in(logs, outgoing.territory, clue)


def _batch(outgoing: Outgoing, tool: str, run: list[_Thought], near: list[Entry]) -> Batch:
    thoughts = {f"t{number}": thought for number, thought in enumerate(run, 1)}
    rules = {f"r{number}": entry for number, entry in enumerate(near, 1)}
    sections: dict[str, list[object]] = {
        "dimensions": [outgoing.snapshot.dimensions],
        "rules": [{"id": id, "text": rule.text, "paths": rule.shape.paths} for id, rule in rules.items()],
        "thoughts": [_row(id, thought) for id, thought in thoughts.items()],
    }
    entries = {id: thought.entry for id, thought in thoughts.items()}
    return Batch(
        tool,
        request_text(("inbox", "notes"), outgoing.language, sections),
        {id: fingerprint(entry) for id, entry in entries.items()},
        partial(_read, outgoing, entries, rules),
        quotes_from=tuple({thought.typed_to for thought in run} - {""}),
        answers_each=True,
    )


def _row(id: str, thought: _Thought) -> Row:
    entry = thought.entry
    said = {"before": thought.before, "message": thought.message}
    return {"id": id, "date": entry.date, "text": entry.text, "dimension": entry.dimension, **said}


def _read(outgoing: Outgoing, thoughts: dict[str, Entry], rules: dict[str, Entry], row: Row) -> Advice:
    entry = answer.named(row.get("id"), thoughts)
    verdict = answer.text_at(row, "verdict")
    if verdict == "drop":
        return Advice("drop", answer.reason_in(row), (entry.id,))
    if verdict != "keep":
        raise answer.Unsound
    replaced = [answer.named(id, {**rules, **thoughts}) for id in answer.list_at(row, "replaces")]
    folder = outgoing.session.folder
    return Advice(
        "keep",
        answer.reason_in(row),
        (*dict.fromkeys(other.id for other in replaced if other.id != entry.id), entry.id),
        wording=answer.wording_in(row),
        dimension=answer.dimension_in(row, outgoing.snapshot.dimensions),
        paths=answer.paths_in(row, folder),
        until=answer.until_in(row),
        keywords=answer.keywords_in(row),
        guards=answer.guards_in(row, folder),
    )
