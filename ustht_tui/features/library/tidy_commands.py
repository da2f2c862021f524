"""`tidy`: list the library's contradictions, duplicates and stale items."""

from argparse import Namespace

from ustht_tui.commands.result import Result
from ustht_tui.commands.table import arg, command
from ustht_tui.features.library.reading import readers_settings
from ustht_tui.library.answers import Mutes
from ustht_tui.library.kinds import KINDS
from ustht_tui.messages import Message
from ustht_tui.session.session import Session


@command("tidy", "tidy.help", arg("source", help="tidy.arg_source", choices=tuple(KINDS), nargs="?"))
def tidy(session: Session, arguments: Namespace) -> Result:
    from ustht_tui.library.tidying import LABELS, read_cases

    with readers_settings(session) as settings:
        found = read_cases(settings, arguments.source)
    mutes = Mutes()
    lines = [f"[{LABELS[case.kind]}] {case.item.source} {case.item.id}: {case.reason}" for case in found]
    result = Result(lines or [Message("tidy.nothing")], items=[case.to_json(mutes) for case in found])
    if any(case.kind == "stale" for case in found):
        result.remarks = [str(Message("tidy.how"))]
    return result
