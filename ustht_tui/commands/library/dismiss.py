"""`dismiss`"""

from argparse import Namespace

from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command
from ustht_tui.library.answers import answered, plan_both_stand
from ustht_tui.messages import Refusal
from ustht_tui.workspace.doctor import examine
from ustht_tui.workspace.session import Session


@command(
    "dismiss",
    "judgement.help_dismiss",
    arg("keys", help="judgement.flag_keys", metavar="KEY", nargs="+"),
    effects=Effect.FILES,
)
def dismiss(session: Session, arguments: Namespace) -> Result:
    session.require_writable()
    known = answered()
    problems = (finding.problem for finding in examine(session))
    known.update(problem.message.values["pair"] for problem in problems if "pair" in problem.message.values)
    keys = list(dict.fromkeys(key.strip().lower() for key in arguments.keys))
    if unknown := [key for key in keys if key not in known]:
        raise Refusal("judgement.no_such_pair", key=unknown[0])
    return Result.of(session.change_files(lambda: plan_both_stand(keys)))
