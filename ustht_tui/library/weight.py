"""How much a problem matters to the person, which decides where it is shown.

| Weight    | What it is                                                | The doctor        | The header |
|-----------|-----------------------------------------------------------|-------------------|------------|
| `error`   | a file that can't be used, or a secret in a memory        | lists it, exits 1 | counts it  |
| `warning` | it keeps a rule from an agent, or loses or leaks anything | lists it          | counts it  |
| `minor`   | it is out of date, and may mislead an agent               | lists it last     |            |
| `hint`    | style, a guess, or about a file that no agent here loads  | lists it if asked |            |
"""

from collections.abc import Iterable
from pathlib import Path

from ustht_tui.messages import Problem, Weight

_MINOR = {
    "context": "missing_path missing_script missing_target wrong_manager",
    "health": "stale_index suffix_in_text",
    "imports": "can_deprecate can_update",
    "shaping": "expired",
    "skills": "behind_core broken_reference ghost",
}
_HINTS = {
    "cards": "date_order duplicate trigger_one_off trigger_vague verify_vague",
    "context": "said_twice",
    "frontmatter": "not_yaml repeated_key",
    "judgement": "contradicts",
    "memory": "conflict dead_link duplicate empty holds_code holds_history long_index_line missing_file "
    "no_description no_how no_type no_why passing_state relative_date repeats_instructions unknown_type wrong_folder",
    "reach": "needs_path unused",
    "skills": "also_in_rule also_in_skill bad_name duplicate empty_body long_description long_rule "
    "misplaced_files name_mismatch never_applied no_description no_frontmatter no_name",
}
_LEAKS = ("cards.secret", "memory.secret", "skills.secret", "invisible.in_line")


def _codes(names_by_area: dict[str, str]) -> frozenset[str]:
    return frozenset(f"{area}.{name}" for area, names in names_by_area.items() for name in names.split())


MINOR_CODES = _codes(_MINOR)
HINT_CODES = _codes(_HINTS)


def weight_of(problem: Problem) -> Weight:
    """The weight that the problem was given, or else the usual one for its severity and code."""
    if problem.weight:
        return problem.weight
    if problem.severity == "error":
        return "error"
    if problem.message.code in HINT_CODES:
        return "hint"
    if problem.message.code in MINOR_CODES:
        return "minor"
    return "warning"


def is_hint(problem: Problem) -> bool:
    """Whether a problem is only advice, and gives its item no badge. An error always gives one."""
    return problem.severity != "error" and weight_of(problem) == "hint"


def as_hint(problem: Problem) -> Problem:
    return problem._replace(weight="hint")


def not_loaded(problems: Iterable[Problem]) -> list[Problem]:
    """Reweigh the problems of a file that no agent here loads: only a leak is still worth a warning."""
    weighed = []
    for problem in problems:
        if problem.message.code in _LEAKS and weight_of(problem) != "hint":
            weighed.append(problem._replace(weight="warning"))
        else:
            weighed.append(as_hint(problem))
    return weighed


def not_loaded_in(folders: list[Path], problems: Iterable[Problem]) -> list[Problem]:
    """Reweigh those of the problems that lie in these folders, which no agent here loads."""
    weighed = []
    for problem in problems:
        if problem.path and any(map(problem.path.is_relative_to, folders)):
            weighed += not_loaded([problem])
        else:
            weighed.append(problem)
    return weighed


def urgent_kinds(problems: Iterable[Problem]) -> set[str]:
    """The codes of those problems that the header counts."""
    return {problem.message.code for problem in problems if weight_of(problem) in ("error", "warning")}
