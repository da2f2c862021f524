"""What a command gives back, before anyone decides how to show it."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ustht_tui.files.diff import diff_lines, short_path
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Problem, say
from ustht_tui.text.secrets import mask

SCHEMA = 1
_SENTENCE_FIELDS = ("message", "reason", "summary", "excerpt")


class Result:
    """`lines` are for people, in their language; `data` and `items` are the JSON, in English.

    Text needs no escaping or masking here: whoever shows it does that.
    """

    def __init__(
        self,
        lines: Iterable[str | Message] = (),
        *,
        items: list[dict[str, Any]] | None = None,
        data: dict[str, Any] | None = None,
        notices: Iterable[Message] = (),
        error: Message | None = None,
    ) -> None:
        self.lines = lines
        self.items = items
        self.data = data or {}
        self.notices = list(notices)  # remarks beside the output; the shell gets them on stderr
        self.remarks: list[str] = []  # like notices, but the JSON has them in another form
        self.error = error  # makes the exit status 1, after the output has been shown
        self.question: Message | None = None  # at a terminal, a yes to it lifts the error as `--yes` does
        self.wrong_usage = False  # the error is in the words, and the exit status is 2
        self.plans: list[Plan] = []  # applied, or with --dry only planned
        self.stream: Iterator[Result] | None = None  # more results, for as long as they come

    def diff(self, base: Path | None) -> list[str]:
        """The plans as a diff, with paths relative to `base`."""
        return [line for plan in self.plans for line in diff_lines(plan, base)]

    def with_problems(self, problems: Iterable[Problem], base: Path) -> Result:
        """Add what couldn't be read on the way. It doesn't make the command fail."""
        problems = list(problems)
        self.data["problems"] = [problem.to_json() for problem in problems]
        self.remarks += [problem_line(problem, base) for problem in problems]
        return self

    def to_json(self, base: Path | None, *, reveal: bool = False) -> str:
        """One line of JSON. Secrets in its sentences are masked, unless `reveal`."""
        fields: dict[str, Any] = {"schema": SCHEMA, **self.data}
        if self.items is not None:
            fields["items"] = self.items
        if self.data.get("dry"):
            fields["diff"] = "\n".join(self.diff(base))
        if self.notices:
            fields["notices"] = [_coded(notice) for notice in self.notices]
        if self.error:
            fields["error"] = _coded(self.error)
        if not reveal:
            fields = _masked(fields)
        return _escape_unprintable(json.dumps(fields, ensure_ascii=False, default=_plain))

    @classmethod
    def of_help(cls, text: str) -> Result:
        return cls(text.splitlines(), data={"help": text})

    @classmethod
    def of(cls, plan: Plan, *, items: list[dict[str, Any]] | None = None) -> Result:
        """The result of applying a plan, or with `--dry` of making it."""
        data = {"changed": bool(plan.changes), "message": plan.summary, **plan.result}
        result = cls([plan.summary], items=items, data=data, notices=plan.notices)
        result.plans = [plan]
        return result

    @classmethod
    def of_problems(cls, problems: list[Problem], base: Path) -> Result:
        """The report of `doctor` or `check`. Errors make the command fail."""
        errors = sum(problem.severity == "error" for problem in problems)
        counts = {"errors": errors, "warnings": len(problems) - errors}
        summary = Message("cli.no_problems")
        if problems:
            summary = Message("cli.problem_counts", **counts)
        lines = [problem_line(problem, base) for problem in problems]
        result = cls([*lines, summary], items=[problem.to_json() for problem in problems], data=dict(counts))
        if errors:
            result.error = Message("cli.errors_found", count=errors)
        return result


def problem_line(problem: Problem, base: Path) -> str:
    """`path:line: severity: message`, as a compiler writes it."""
    text = f"{say(f'cli.{problem.severity}')}: {problem.message}"
    if not problem.path:
        return text
    place = short_path(problem.path, base)
    if problem.line:
        place += f":{problem.line}"
    return f"{place}: {text}"


def _escape_unprintable(text: str) -> str:
    """Spell what a terminal could act on as JSON's escapes. Other characters stay readable."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text)


def _masked(value: Any, name: str = "") -> Any:
    """Mask secrets in sentences, which quote text in passing. Fields that hold the text itself stay exact."""
    if isinstance(value, dict):
        return {key: _masked(inner, key) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_masked(inner, name) for inner in value]
    if isinstance(value, Message) or (isinstance(value, str) and name in _SENTENCE_FIELDS):
        return mask(_plain(value))
    return value


def _coded(message: Message) -> dict[str, str]:
    return {"code": message.code, "message": message.render("en")}


def _plain(value: object) -> str:
    """A value as a JSON string. Messages are in English there."""
    if isinstance(value, Message):
        return value.render("en")
    return str(value)
