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
        self.wrong_usage = False  # the error is in the words, and the exit status is 2
        self.plans: list[Plan] = []  # applied, or with --dry only planned
        self.stream: Iterator[Result] | None = None  # more results, for as long as they come

    def diff(self, base: Path | None) -> list[str]:
        return [line for plan in self.plans for line in diff_lines(plan, base)]

    def with_problems(self, problems: Iterable[Problem], base: Path) -> Result:
        """What couldn't be read on the way. It doesn't make the command fail."""
        problems = list(problems)
        self.data["problems"] = [problem.to_json() for problem in problems]
        self.remarks += [problem_line(problem, base) for problem in problems]
        return self

    def to_json(self, base: Path | None, *, reveal: bool = False) -> str:
        fields: dict[str, Any] = {"schema": SCHEMA, **self.data}
        if self.items is not None:
            fields["items"] = self.items
        if self.data.get("dry"):
            fields["diff"] = "\n".join(self.diff(base))
        if self.notices:
            fields["notices"] = [_coded(notice) for notice in self.notices]
        if self.error:
            fields["error"] = _coded(self.error)
        text = json.dumps(fields if reveal else _masked(fields), ensure_ascii=False, default=_plain)
        return (
            text
            if text.isprintable()
            else "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)
        )

    @classmethod
    def of_help(cls, text: str) -> Result:
        return cls(text.splitlines(), data={"help": text})

    @classmethod
    def of(cls, plan: Plan, *, items: list[dict[str, Any]] | None = None) -> Result:
        data = {"changed": bool(plan.changes), "message": plan.summary, **plan.result}
        result = cls([plan.summary], items=items, data=data, notices=plan.notices)
        result.plans = [plan]
        return result

    @classmethod
    def of_problems(cls, problems: list[Problem], base: Path) -> Result:
        """For `doctor` and `check`: errors make the command fail."""
        errors = sum(problem.severity == "error" for problem in problems)
        lines = [problem_line(problem, base) for problem in problems]
        counts = {"errors": errors, "warnings": len(problems) - errors}
        return cls(
            [*lines, Message("cli.problem_counts", **counts) if problems else Message("cli.no_problems")],
            items=[problem.to_json() for problem in problems],
            data=dict(counts),
            error=Message("cli.errors_found", count=errors) if errors else None,
        )


def problem_line(problem: Problem, base: Path) -> str:
    place = [short_path(problem.path, base)] if problem.path else []
    place += [str(problem.line)] if problem.line and place else []
    return f"{':'.join(place)}{': ' if place else ''}{say(f'cli.{problem.severity}')}: {problem.message}"


def _masked(value: Any, name: str = "") -> Any:
    """Sentences quote text in passing. Fields that hold the text itself, as a diff does, stay exact."""
    if isinstance(value, dict):
        return {key: _masked(inner, key) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_masked(inner, name) for inner in value]
    quotes = isinstance(value, str) and name in ("message", "reason", "summary", "excerpt")
    return mask(_plain(value)) if quotes or isinstance(value, Message) else value


def _coded(message: Message) -> dict[str, str]:
    return {"code": message.code, "message": message.render("en")}


def _plain(value: object) -> str:
    return value.render("en") if isinstance(value, Message) else str(value)
