"""The doctor's findings as a person goes through them: by kind, worst first, and without what needs no action."""

from collections.abc import Iterable
from typing import NamedTuple

from ustht_tui.features.doctor.finding import Finding
from ustht_tui.library.answers import Mutes, is_hint
from ustht_tui.messages import Message
from ustht_tui.text.display import fold

# Among warnings, what can do harm comes first, then what misleads an agent. Each is a part of a code.
_WORST = (
    ("secret", "invisible", "destructive", "reviewed.lost"),
    ("conflict", "contradict", "disagree", "over_budget", "_cut", "index", "shadowed"),
    ("missing", "dead", "broken", "duplicate", "twice"),
)


class Kind(NamedTuple):
    code: str
    state: str  # `error`, `warning`, `hint` or `muted`
    findings: list[Finding]


class Report:
    def __init__(self, findings: Iterable[Finding]) -> None:
        self.mutes = Mutes()
        self.states = [(finding, self._state(finding)) for finding in findings]

    def _state(self, finding: Finding) -> str:
        if self.mutes.hide(finding.problem):
            return "muted"
        return "hint" if is_hint(finding.problem) else finding.problem.severity

    def narrow(self, text: str) -> None:
        """To the findings that have each word in their code, sentence or path."""
        words = fold(text).split()
        said = (
            fold(f"{f.problem.message.code} {f.problem.message} {f.problem.path}") for f, _ in self.states
        )
        self.states = [
            pair for pair, own in zip(self.states, said, strict=True) if all(w in own for w in words)
        ]

    def count(self, state: str) -> int:
        return sum(own == state for _, own in self.states)

    def counts(self) -> Message:
        return Message("cli.problem_counts", errors=self.count("error"), warnings=self.count("warning"))

    def kinds(self, *, everything: bool) -> list[Kind]:
        order = ("error", "warning", "hint", "muted")[: 4 if everything else 2]
        kinds: dict[tuple[str, str], Kind] = {}
        for finding, state in self.states:
            code = finding.problem.message.code
            if state in order:
                kinds.setdefault((code, state), Kind(code, state, [])).findings.append(finding)
        return sorted(
            kinds.values(), key=lambda kind: (order.index(kind.state), _harm(kind.code), len(kind.findings))
        )


def _harm(code: str) -> int:
    return next(
        (rank for rank, parts in enumerate(_WORST) if any(part in code for part in parts)), len(_WORST)
    )
