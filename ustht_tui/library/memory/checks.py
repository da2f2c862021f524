"""Checks of one memory that need no other: its frontmatter, secrets, relative dates and unsuitable content."""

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
from ustht_tui.text.markdown import Fence, fences
from ustht_tui.text.secrets import secret_lines
from ustht_tui.text.withheld import invisible_lines

# A label as a heading, in bold, or before a colon. `{0}` stands for its words.
_LABEL = (
    r"(?:^#{{1,6}} *(?:{0})[^\n]*|\*\*(?:{0})[^*\n]{{0,60}}\*\*[:：]?|(?:^[ >*-]*|[.。] *)(?:{0}) ?[:：])"
)
_WHY = re.compile(_LABEL.format("why|reason|rationale|原因|为什么|为何|理由"), re.I | re.M)
_HOW = re.compile(
    _LABEL.format("(?:how|when) to apply|(?:如何|怎么|怎样|何时)[应使]?[用做]|适用|用法"),
    re.I | re.M,
)
_PROGRAMMING_LANGUAGES = frozenset(
    "python py javascript js jsx typescript ts tsx java kotlin go rust rs c cpp csharp cs ruby php swift diff".split()  # noqa: SIM905
)
_CODE_LINE = re.compile(r"\s*(?:def|class|function|import|return|const|let|fn|func|public) |.*[;{}]$")
_LONG_CODE = 12  # lines
_LONG_LOG = 3  # lines
_HASH = r"(?=[0-9a-f]*[a-f])(?=[0-9a-f]*\d)[0-9a-f]{7,40}\b"
_LOG_LINE = re.compile(rf"\s*(?:[-*] )?(?:commit )?`?{_HASH}`?:? \S")
_ABOUT_COMMIT = re.compile(
    rf"^(?:(?:in|the|last|latest) )*(?:commit|提交) ?`?{_HASH}|^recent (?:commits|changes):", re.I
)
_WORK_IN_PROGRESS = re.compile(
    r"\b(?:currently|still|right now|now) (?:debugging|fixing|investigating|editing|refactoring|running the)\b"
    r"|\bin the middle of \w+ing\b|\bhalfway through\b|\bleft off (?:at|in|on|with)\b"
    r"|\b(?:working on|debugging)\b.{0,60}\bright now\b|^(?:wip|todo|current task|in progress|next steps?) ?[:：]"
    r"|正在(?:调试|排查|修复|修改)|(?:改|做|写)到一半|^当前任务",
    re.IGNORECASE,
)


def warning(memory: Memory, line: int, code: str, **values: Any) -> Problem:
    """Make a warning about a line of the memory's file, counted from 0."""
    return Problem("warning", Message(code, **values), memory.path, line + 1)


def _line_of_key(memory: Memory, key: str) -> int:
    """Return the line, from 0, of a frontmatter key; the memory's first line if it has no such key."""
    line = memory.head.line_of("metadata", key) or memory.head.line_of(key)
    if line:
        return line - 1
    return memory.start


def own_problems(memory: Memory) -> list[Problem]:
    """Run every check that needs only this memory."""
    document = memory.document
    if document.refusal or not document.encoding.certain:
        return document.problems()
    problems = [problem for problem in document.problems() if _is_inside(problem, memory)]
    problems += memory.head.problems
    problems += secrets_in(memory.lines, memory.path, memory.start, memory.stop)
    if memory.is_log and memory.body.strip():
        return problems
    problems += _missing_parts(memory)
    problems += _relative_dates(memory)
    problems += _pasted_code(memory)
    problems += _commit_history(memory)
    problems += _work_in_progress(memory)
    return problems


def _is_inside(problem: Problem, memory: Memory) -> bool:
    """Whether a problem of the file lies in this memory's part of it."""
    line = (problem.line or 1) - 1
    return memory.alone or memory.start <= line < memory.stop


def secrets_in(lines: list[str], path: Path, start: int = 0, stop: int | None = None) -> Iterator[Problem]:
    """Report the secrets and invisible characters in `lines[start:stop]`."""
    for message, line in _scan_for_secrets(tuple(lines[start:stop])):
        yield Problem("error", message, path, start + line)


@lru_cache(maxsize=2048)  # the app checks every memory again whenever one changes
def _scan_for_secrets(lines: tuple[str, ...]) -> list[tuple[Message, int]]:
    found = list(invisible_lines(lines))
    found += [(Message("memory.secret"), line) for line in secret_lines(lines)]
    return found


def _missing_parts(memory: Memory) -> Iterator[Problem]:
    """Report a missing text or description, a missing or wrong type, and feedback without its reasons."""
    if not memory.body.strip() and not memory.description:
        yield warning(memory, memory.start, "memory.empty")
    if not memory.head.present:  # a topic file, which is fine as it is
        return
    if not memory.description:
        yield warning(memory, memory.start, "memory.no_description")
    if memory.type is None:
        yield warning(memory, memory.start, "memory.no_type")
    elif memory.type not in TYPES:
        yield warning(memory, _line_of_key(memory, "type"), "memory.unknown_type", type=memory.type)
    elif is_dated_file(memory.path) and memory.type != memory.path.parent.name:
        yield warning(memory, _line_of_key(memory, "type"), "memory.wrong_folder", type=memory.type)
    if memory.type == "feedback":
        if not _has_text_under(memory.body, _WHY, other_label=_HOW):
            yield warning(memory, memory.start, "memory.no_why")
        if not _has_text_under(memory.body, _HOW, other_label=_WHY):
            yield warning(memory, memory.start, "memory.no_how")


def _has_text_under(body: str, label: re.Pattern[str], other_label: re.Pattern[str]) -> bool:
    """Whether the body has the label, followed by something that isn't just the other label."""
    for match in label.finditer(body):
        after = body[match.end() :].lstrip()
        if after and not other_label.match(after):
            return True
    return False


def has_reasons(text: str) -> bool:
    """Whether the text has a "Why" or a "How to apply" label."""
    return bool(_WHY.search(text) or _HOW.search(text))


def description_dates(memory: Memory, written: date | None = None) -> list[dates.RelativeDate]:
    """Find the relative dates in the description. `written` is the day of writing, if the person gave one."""
    return dates.on_line(memory, memory.description, _line_of_key(memory, "description"), written)


def _relative_dates(memory: Memory) -> Iterator[Problem]:
    """Warn of each date such as "next Friday", with the date that it meant if the day of writing is known."""
    for found in [*description_dates(memory), *dates.in_memory(memory)]:
        if found.written:
            advice = Message("memory.date_known", absolute=found.absolute, written=str(found.written))
        else:
            advice = Message("memory.date_unknown")
        yield warning(memory, found.line, "memory.relative_date", phrase=found.phrase, advice=advice)


def _pasted_code(memory: Memory) -> Iterator[Problem]:
    """Report the first block of source code that is long, or is two thirds of the memory.

    A command or a short example only illustrates a memory, and is fine.
    """
    lines = memory.lines[memory.head.end : memory.stop]
    body_size = _count_filled(lines)
    for fence in fences(lines):
        code = [line for line in lines[fence.start + 1 : fence.stop - 1] if line.strip()]
        size_with_fences = len(code) + 2
        is_most = len(code) >= 2 and size_with_fences * 3 >= body_size * 2
        if (len(code) >= _LONG_CODE or is_most) and _is_source_code(fence, code):
            yield warning(memory, memory.head.end + fence.start, "memory.holds_code")
            return


def _is_source_code(fence: Fence, code: list[str]) -> bool:
    """Judge by the block's language; without one, by whether over a third of its lines look like code."""
    if fence.language:
        return fence.language in _PROGRAMMING_LANGUAGES
    return sum(bool(_CODE_LINE.match(line)) for line in code) * 3 > len(code)


def _commit_history(memory: Memory) -> Iterator[Problem]:
    """Report a memory that lists commits, or is about one."""
    lines = memory.lines[memory.head.end : memory.stop]
    log = [number for number, line in enumerate(lines) if _LOG_LINE.match(line)]
    is_half = bool(log) and len(log) * 2 >= _count_filled(lines)
    if len(log) >= _LONG_LOG or is_half or _ABOUT_COMMIT.match(memory.lead):
        yield warning(memory, memory.head.end + min(log, default=0), "memory.holds_history")


def _count_filled(lines: list[str]) -> int:
    return sum(bool(line.strip()) for line in lines)


def _work_in_progress(memory: Memory) -> Iterator[Problem]:
    """Report a memory that only says what somebody is doing at the moment."""
    if memory.type == "feedback":
        return
    found = _WORK_IN_PROGRESS.search(memory.description) or _WORK_IN_PROGRESS.search(memory.lead)
    if found:
        yield warning(memory, memory.start, "memory.passing_state", phrase=found[0])
