"""The doctor's findings as a person goes through them: by kind, worst first, and without what needs no action."""

from collections.abc import Iterable
from typing import NamedTuple

from ustht_tui.features.doctor.finding import Finding
from ustht_tui.library.answers import Mutes
from ustht_tui.library.weight import weight_of
from ustht_tui.messages import Message
from ustht_tui.text.display import fold

# Within a state, what leaks or is lost comes first, then what keeps a rule from an agent. Each is a part of a code.
_WORST = (
    ("secret", "invisible", "lost", "stranded"),
    ("reach", "hooks", "_cut", "never_read", "_import", "over_budget", "conflict", "disagree", "shadowed"),
)
_LISTED_STATES = ("error", "warning", "minor")
_ALL_STATES = (*_LISTED_STATES, "hint", "muted")


class Kind(NamedTuple):
    """The findings that have one message code and one state."""

    code: str
    state: str  # a weight, or `muted`
    findings: list[Finding]


class Report:
    """Findings, each with its state: its weight, unless the person has muted it."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.mutes = Mutes()
        self.states = [(finding, self._state(finding)) for finding in findings]

    def _state(self, finding: Finding) -> str:
        if self.mutes.hide(finding.problem):
            return "muted"
        return weight_of(finding.problem)

    def narrow(self, text: str) -> None:
        """Keep only the findings that have each word of `text` in their code, sentence or path."""
        words = fold(text).split()
        kept = []
        for finding, state in self.states:
            problem = finding.problem
            searched = fold(f"{problem.message.code} {problem.message} {problem.path}")
            if all(word in searched for word in words):
                kept.append((finding, state))
        self.states = kept

    def count(self, state: str) -> int:
        return sum(own == state for _, own in self.states)

    def counts(self) -> Message:
        """The sentence that says how many kinds of error and of warning there are."""
        states = [kind.state for kind in self.kinds(everything=False)]
        errors = states.count("error")
        return Message("cli.problem_counts", errors=errors, warnings=len(states) - errors)

    def kinds(self, *, everything: bool) -> list[Kind]:
        """The findings grouped by kind, worst first. Hints and muted ones are listed only with `everything`."""
        order = _ALL_STATES if everything else _LISTED_STATES
        kinds: dict[tuple[str, str], Kind] = {}
        for finding, state in self.states:
            code = finding.problem.message.code
            if state in order:
                kinds.setdefault((code, state), Kind(code, state, [])).findings.append(finding)
        return sorted(
            kinds.values(), key=lambda kind: (order.index(kind.state), _harm(kind.code), len(kind.findings))
        )


def _harm(code: str) -> int:
    """A code's rank, from 0 for the most harmful."""
    for rank, parts in enumerate(_WORST):
        if any(part in code for part in parts):
            return rank
    return len(_WORST)
