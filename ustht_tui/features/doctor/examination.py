"""Everything that is wrong in a store, in the settings and in the library. Examining writes nothing."""

from contextlib import suppress

from ustht_tui.agents.loading.settings import repository_of
from ustht_tui.features.doctor.clashes import across_sources
from ustht_tui.features.doctor.examiner import Examiner
from ustht_tui.features.doctor.finding import Finding
from ustht_tui.features.doctor.gone import weighed_by_history
from ustht_tui.features.doctor.unreviewed import with_missing_entries
from ustht_tui.features.settings.preferences import config_problems
from ustht_tui.features.setup.health import agent_problems, setups
from ustht_tui.features.why.reach import crowding_problems
from ustht_tui.files.plan import Plan
from ustht_tui.library.instructions.collection import Instructions
from ustht_tui.library.instructions.editing import plan_fix
from ustht_tui.library.kinds import KINDS
from ustht_tui.library.loading import load_listing
from ustht_tui.library.skills.collection import Resources
from ustht_tui.library.skills.editing import drop_byte_order_marks
from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.session.session import Session


def examine(session: Session) -> list[Finding]:
    """All findings: of the store, if there is one, then of the settings and the library, and then between them."""
    findings: list[Finding] = []
    if session.store.exists or session.store.root.is_symlink():
        try:
            with session.store.journal.reading():
                steps = Examiner(session.read_store()).steps()
                findings += filter(None, with_missing_entries(session, steps))
        except Refusal as refusal:
            findings.append(Finding(Problem("error", refusal.message, session.store.root)))
    problems = [*config_problems(session.settings), *agent_problems(session, setups(session))]
    problems += crowding_problems(session)
    for kind in KINDS:
        try:
            problems += load_listing(kind, session.readers_settings()).all_problems()
        except Refusal as refusal:
            problems.append(Problem("error", refusal.message))
    problems = weighed_by_history(problems, repository_of(session.project) or session.project)
    mendable = []
    if problems:
        with suppress(Refusal):
            mendable = plan_library_fixes(session).result["mended"]
    for problem in dict.fromkeys(problems):
        if not _is_sample(problem):
            findings.append(Finding(problem, fixable=problem.to_json() in mendable))
    return findings + across_sources(session)


def _is_sample(problem: Problem) -> bool:
    """Whether it is a secret that looks made up. Its item shows that, to say why the text is masked."""
    return problem.message.code == "skills.secret" and problem.weight == "hint"


def plan_library_fixes(session: Session) -> Plan:
    """Plan the fixes that can't change what a person meant: imports whose file is certain, and byte order marks."""
    files = Instructions(session.project)
    plan = plan_fix(files)
    skills = Resources("skills", session.settings, None)
    mended = list(plan.result.pop("fixed"))
    mended += [problem.to_json() for problem in drop_byte_order_marks(plan, skills)]
    plan.summary = Message("context.fixed", count=len(mended))
    plan.result["mended"] = mended
    return files.fenced(plan)
