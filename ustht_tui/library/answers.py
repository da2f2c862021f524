"""What the person has answered once and isn't asked again: one line each in a file of the user's state folder.

They are dismissed warnings, pairs of texts that may both stay, and memories confirmed as still true.
"""

from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import NamedTuple

from ustht_tui.config.places import state_folder
from ustht_tui.files.answer_file import AnswerFile
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.messages import Message, Problem
from ustht_tui.text.judging.keys import key_of


class Answer(NamedTuple):
    kind: str  # `pair`, `finding`, `code` or `confirmed`; a line of another kind is kept and ignored
    key: str
    date: str
    about: str  # for people

    @classmethod
    def given(cls, kind: str, key: str, about: object = "") -> "Answer":
        """An answer that is given today. `about` is made one line of valid text."""
        text = str(about).encode(errors="replace").decode()
        return cls(kind, key, str(date.today()), " ".join(text.split()))

    @classmethod
    def of_line(cls, line: str) -> "Answer":
        """Read a line of the file. Fields that it lacks are empty."""
        fields = line.split(maxsplit=len(cls._fields) - 1)
        while len(fields) < len(cls._fields):
            fields.append("")
        return cls(*fields)


def answers_file() -> Path:
    return state_folder() / "dismissed"


def _read_file() -> AnswerFile:
    """Read the file of answers. "list" makes an undo find each line by itself, wherever it is by then."""
    return AnswerFile(read_or_stand_in(answers_file()), "list", key_column=Answer._fields.index("key"))


def pair_key(one: str, other: str) -> str:
    """The key of a pair of texts, in either order. It stays the same until one is reworded."""
    from ustht_tui.text.judging.identity import identity_key  # the app's first paint needn't wait for it

    return key_of(*sorted(map(identity_key, (one, other))))


def read_answers(*kinds: str) -> dict[str, Answer]:
    """The remembered answers of these kinds, by key."""
    answers = map(Answer.of_line, _read_file().document.lines())
    return {answer.key: answer for answer in answers if answer.kind in kinds}


def answered() -> set[str]:
    """The keys of the pairs of similar or opposed texts that the person chose to keep both of."""
    return set(read_answers("pair"))


class Mutes:
    """Which problems the person has dismissed, as the files are now."""

    def __init__(self) -> None:
        self.answers = read_answers("pair", "finding", "code")
        self._codes = {answer.about.partition(" ")[0] for answer in self.answers.values()}
        self._lines: dict[Path, list[str]] = {}

    def key(self, problem: Problem) -> str:
        """The key by which a problem is dismissed.

        It is made from the line's text and not its number, so dismissing one secret doesn't hide another in that
        file.
        """
        values = problem.message.values
        if "pair" in values:
            return str(values["pair"])
        path = problem.path
        line = ""
        if path and problem.line:
            if path not in self._lines:
                self._lines[path] = read_or_stand_in(path).lines()
            line = "".join(self._lines[path][problem.line - 1 : problem.line]).strip()
        named = (value for _, value in sorted(values.items()) if isinstance(value, str | Path))
        return key_of(problem.message.code, path, line, *named)

    def answer_to(self, problem: Problem) -> Answer:
        """The answer that dismisses a problem."""
        kind = "pair" if "pair" in problem.message.values else "finding"
        return Answer.given(kind, self.key(problem), f"{problem.message.code} {problem.path or ''}")

    def hide(self, problem: Problem) -> bool:
        """Whether the problem was dismissed, by itself or by its code."""
        code = problem.message.code
        may_be_dismissed = code in self._codes or "pair" in problem.message.values  # spares reading its file
        return code in self.answers or (may_be_dismissed and self.key(problem) in self.answers)


def plan_answers(summary: Message, given: Iterable[Answer] = (), withdrawn: Iterable[str] = ()) -> Plan:
    """Plan to remember the `given` answers, and to forget those whose keys are `withdrawn`."""
    plan = Plan(summary)
    lines = [" ".join(answer).strip() for answer in given]
    _read_file().update(plan, lines, set(withdrawn))
    return plan
