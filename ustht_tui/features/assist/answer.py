"""Reading a model's answer, which is foreign text: nothing of it is used unchecked."""

import json
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from ustht_tui.features.assist.advice import Advice
from ustht_tui.features.assist.asking import JUDGES
from ustht_tui.features.assist.batch import Batch, Row
from ustht_tui.features.guards import patterns
from ustht_tui.messages import Refusal
from ustht_tui.store import scope
from ustht_tui.store.keywords import fit_keywords
from ustht_tui.text.guard import DEFAULT_BEFORE, KINDS, Guard
from ustht_tui.text.secrets import for_agents, is_withheld

T = TypeVar("T")
_OPENING = re.compile(r'\{\s*"answers"\s*:')
_MAX_REASON = 500  # characters
_MAX_WORDING = 2000
_MAX_GUARDS = 4


class Unsound(Exception):
    """One row of an answer can't be used."""


class Answer(NamedTuple):
    advice: list[Advice]
    judged: set[str]  # the fingerprints of what needn't be asked again
    unsound: int  # rows that were left out


def read_answer(batch: Batch, text: str) -> Answer:
    """The sound rows of an answer. Refuses one that is not of the form asked for, or has only unsound rows."""
    nonsense = Refusal("assist.nonsense", tool=JUDGES[batch.tool].title)
    rows = _rows_in(text)
    if rows is None:
        raise nonsense
    advice = []
    answered = set()
    faulty = set()
    for row in rows:
        if not isinstance(row, dict):
            continue
        try:
            advice.append(batch.read(row)._replace(tool=batch.tool))
            answered.add(str(row.get("id")))
        except Unsound:
            faulty.add(str(row.get("id")))
    if not advice and (rows or batch.answers_each):
        raise nonsense
    judged = batch.asked.keys() - faulty
    if batch.answers_each:
        judged = answered
    return Answer(advice, {batch.asked[id] for id in judged}, len(rows) - len(advice))


def _rows_in(text: str) -> list[object] | None:
    """The list in the answer's object, which may stand in a fence or after a remark."""
    opening = _OPENING.search(text)
    if not opening:
        return None
    try:
        found, _ = json.JSONDecoder(strict=False).raw_decode(text, opening.start())
    except (ValueError, RecursionError):
        return None
    rows = found["answers"]
    if not isinstance(rows, list):
        return None
    return rows


def named(id: object, known: Mapping[str, T]) -> T:
    """What an id of the request stands for."""
    if not isinstance(id, str) or id not in known:
        raise Unsound
    return known[id]


def text_at(row: Row, name: str) -> str:
    """A field that holds text, or "" if it is absent."""
    value = row.get(name) or ""
    if not isinstance(value, str):
        raise Unsound
    return value.encode(errors="replace").decode().strip()


def list_at(row: Row, name: str) -> list[object]:
    value = row.get(name) or []
    if not isinstance(value, list):
        raise Unsound
    return value


def reason_in(row: Row) -> str:
    reason = " ".join(for_agents(text_at(row, "reason")).split())
    if not reason:
        raise Unsound
    return reason[:_MAX_REASON]


def wording_in(row: Row) -> str:
    """A new wording on one line, or "" if there is none."""
    wording = " ".join(text_at(row, "wording").split())
    if len(wording) > _MAX_WORDING or is_withheld(wording) or not wording.isprintable():
        raise Unsound
    return wording


def dimension_in(row: Row, offered: Collection[str]) -> str:
    """One of the offered dimensions, or "" to leave the choice to the store."""
    dimension = text_at(row, "dimension")
    if dimension not in offered:
        return ""
    return dimension


def paths_in(row: Row, folder: Path) -> tuple[str, ...]:
    try:
        return scope.checked_globs(_words_at(row, "paths"), folder)
    except Refusal:
        raise Unsound from None


def until_in(row: Row) -> str:
    until = text_at(row, "until")
    if not until:
        return ""
    try:
        return scope.checked_day(until)
    except Refusal:
        raise Unsound from None


def keywords_in(row: Row) -> tuple[str, ...]:
    keywords, _ = fit_keywords(_words_at(row, "keywords"))
    return keywords


def guards_in(row: Row, folder: Path) -> tuple[Guard, ...]:
    """The guards that the `guard` command would take too. The rest of the row is of use without the others."""
    guards = []
    for given in list_at(row, "guards")[:_MAX_GUARDS]:
        if isinstance(given, dict) and given.get("kind") in KINDS:
            with suppress(Refusal, Unsound):
                guards.append(patterns.checked(_guard(given), folder))
    return tuple(dict.fromkeys(guards))


def _guard(given: Row) -> Guard:
    def line(name: str) -> str:
        return patterns.checked_line(text_at(given, name), name)

    guard = Guard(given["kind"], line("pattern"))
    if guard.kind == "text" and given.get("in"):
        return guard._replace(within=line("in"))
    if guard.kind == "needs" and given.get("before"):
        return guard._replace(before=line("before"))
    if guard.kind == "needs":
        return guard._replace(before=DEFAULT_BEFORE)
    return guard


def _words_at(row: Row, name: str) -> list[str]:
    return [word for word in list_at(row, name) if isinstance(word, str) and word.isprintable()]
