"""Everything that is wrong in a store, in the settings and in the library. Examining writes nothing."""

from ustht_tui.library import sources
from ustht_tui.messages import Problem, Refusal
from ustht_tui.thoughts.doctor.examiner import Examiner, Finding
from ustht_tui.workspace.hooks.health import agent_problems
from ustht_tui.workspace.preferences import config_problems
from ustht_tui.workspace.session import Session


def examine(session: Session) -> list[Finding]:
    """The store, if there is one, then the settings and the library."""
    findings: list[Finding] = []
    if session.store.exists or session.store.root.is_symlink():
        try:
            with session.store.journal.reading():
                findings += filter(None, Examiner(session.read_store()).steps())
        except Refusal as refusal:
            findings.append(Finding(Problem("error", refusal.message, session.store.root)))
    problems = [*config_problems(session.settings), *agent_problems(session)]
    for source in sources.SOURCES:
        try:
            problems += sources.load(source, session.settings).all_problems()
        except Refusal as refusal:
            problems.append(Problem("error", refusal.message))
    return findings + [Finding(problem) for problem in dict.fromkeys(problems)]
