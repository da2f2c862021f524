"""What can be wrong with one memory, seen alone."""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any

from ustht_tui.library.memory import dates
from ustht_tui.library.memory.folders import TYPES, is_dated_file
from ustht_tui.library.memory.reading import Memory
from ustht_tui.messages import Message, Problem
from ustht_tui.text.markdown import fences
from ustht_tui.text.secrets import secret_lines
from ustht_tui.text.withheld import invisible_lines

_LABEL = (
    r"(?:^#{{1,6}} *(?:{0})[^\n]*|\*\*(?:{0})[^*\n]{{0,60}}\*\*[:：]?|(?:^[ >*-]*|[.。] *)(?:{0}) ?[:：])"
)
_WHY = re.compile(_LABEL.format("why|reason|rationale|原因|为什么|为何|理由"), re.I | re.M)
_HOW = re.compile(
    _LABEL.format("(?:how|when) to apply|(?:如何|怎么|怎样|何时)[应使]?[用做]|适用|用法"),
    re.I | re.M,
)
_SOURCE_CODE = frozenset(
    "python py javascript js jsx typescript ts tsx java kotlin go rust rs c cpp csharp cs ruby php swift diff".split()  # noqa: SIM905
)
_CODE_LINE = re.compile(r"\s*(?:def|class|function|import|return|const|let|fn|func|public) |.*[;{}]$")
_LONG_CODE = 12
_HASH = r"(?=[0-9a-f]*[a-f])(?=[0-9a-f]*\d)[0-9a-f]{7,40}\b"
_LOG_LINE = re.compile(rf"\s*(?:[-*] )?(?:commit )?`?{_HASH}`?:? \S")
_ABOUT_COMMIT = re.compile(
    rf"^(?:(?:in|the|last|latest) )*(?:commit|提交) ?`?{_HASH}|^recent (?:commits|changes):", re.I
)
_PASSING = re.compile(
    r"\b(?:currently|still|right now|now) (?:debugging|fixing|investigating|editing|refactoring|running the)\b"
    r"|\bin the middle of \w+ing\b|\bhalfway through\b|\bleft off (?:at|in|on|with)\b"
    r"|\b(?:working on|debugging)\b.{0,60}\bright now\b|^(?:wip|todo|current task|in progress|next steps?) ?[:：]"
    r"|正在(?:调试|排查|修复|修改)|(?:改|做|写)到一半|^当前任务",
    re.IGNORECASE,
)


def warning(memory: Memory, line: int, code: str, **values: Any) -> Problem:
    """`line` counts from 0."""
    return Problem("warning", Message(code, **values), memory.path, line + 1)


def line_of(memory: Memory, *keys: str) -> int:
    return (memory.head.line_of("metadata", *keys) or memory.head.line_of(*keys) or memory.start + 1) - 1


def own_problems(memory: Memory) -> list[Problem]:
    document = memory.document
    if document.refusal or not document.encoding.certain:
        return document.problems()
    problems = [problem for problem in document.problems() if _owns(memory, (problem.line or 1) - 1)]
    problems += [*memory.head.problems, *secrets_in(memory.lines, memory.path, memory.start, memory.stop)]
    if not memory.is_log or not memory.body.strip():
        problems += [*_shape(memory), *_relative_dates(memory), *_misplaced(memory)]
    return problems


def _owns(memory: Memory, line: int) -> bool:
    return memory.alone or memory.start <= line < memory.stop


def secrets_in(lines: list[str], path: Path, start: int = 0, stop: int | None = None) -> Iterator[Problem]:
    for message, line in _hazards(tuple(lines[start:stop])):
        yield Problem("error", message, path, start + line)


@lru_cache(maxsize=2048)
def _hazards(lines: tuple[str, ...]) -> list[tuple[Message, int]]:
    """Remembered, because the app checks every memory again whenever one changes."""
    return [*invisible_lines(lines), *((Message("memory.secret"), line) for line in secret_lines(lines))]


def _shape(memory: Memory) -> Iterator[Problem]:
    """A file with no frontmatter is a topic file, which is fine as it is."""
    if not memory.body.strip() and not memory.description:
        yield warning(memory, memory.start, "memory.empty")
    if not memory.head.present:
        return
    if not memory.description:
        yield warning(memory, memory.start, "memory.no_description")
    if memory.type is None:
        yield warning(memory, memory.start, "memory.no_type")
    elif memory.type not in TYPES:
        yield warning(memory, line_of(memory, "type"), "memory.unknown_type", type=memory.type)
    elif is_dated_file(memory.path) and memory.type != memory.path.parent.name:
        yield warning(memory, line_of(memory, "type"), "memory.wrong_folder", type=memory.type)
    if memory.type == "feedback":
        for code, label, other in (("memory.no_why", _WHY, _HOW), ("memory.no_how", _HOW, _WHY)):
            if not any(
                _is_filled(memory.body[found.end() :], other) for found in label.finditer(memory.body)
            ):
                yield warning(memory, memory.start, code)


def _is_filled(after_label: str, other_label: re.Pattern[str]) -> bool:
    return bool(after_label.strip()) and not other_label.match(after_label.lstrip())


def has_reasons(text: str) -> bool:
    return bool(_WHY.search(text) or _HOW.search(text))


def description_dates(memory: Memory, told: date | None = None) -> list[dates.RelativeDate]:
    return dates.on_line(memory, memory.description, line_of(memory, "description"), told)


def _relative_dates(memory: Memory) -> Iterator[Problem]:
    for found in [*description_dates(memory), *dates.in_memory(memory)]:
        advice = Message("memory.date_known", absolute=found.absolute, written=str(found.written))
        advice = advice if found.written else Message("memory.date_unknown")
        yield warning(memory, found.line, "memory.relative_date", phrase=found.phrase, advice=advice)


def _misplaced(memory: Memory) -> Iterator[Problem]:
    """A command or a short example illustrates a memory; only what makes up its substance is reported."""
    first, lines = memory.head.end, memory.lines[memory.head.end : memory.stop]
    filled = sum(bool(line.strip()) for line in lines)
    for fence in fences(lines):
        code = [line for line in lines[fence.start + 1 : fence.stop - 1] if line.strip()]
        unlabelled = not fence.language and sum(bool(_CODE_LINE.match(line)) for line in code) * 3 > len(code)
        bulky = len(code) >= _LONG_CODE or (len(code) >= 2 and (len(code) + 2) * 3 >= filled * 2)
        if bulky and (fence.language in _SOURCE_CODE or unlabelled):
            yield warning(memory, first + fence.start, "memory.holds_code")
            break
    log = [number for number, line in enumerate(lines) if _LOG_LINE.match(line)]
    if len(log) >= 3 or (log and len(log) * 2 >= filled) or _ABOUT_COMMIT.match(memory.lead):
        yield warning(memory, first + (log[0] if log else 0), "memory.holds_history")
    if memory.type != "feedback" and (
        found := _PASSING.search(memory.description) or _PASSING.search(memory.lead)
    ):
        yield warning(memory, memory.start, "memory.passing_state", phrase=found[0])
