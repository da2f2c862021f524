"""`recall`"""

from argparse import Namespace

from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import arg, command, positive
from ustht_tui.features.recall.queries import SOURCES, Recalled, recall
from ustht_tui.files.diff import short_path
from ustht_tui.messages import say
from ustht_tui.session.session import Session
from ustht_tui.text.tokens import estimate_tokens

_LIMIT, _LIMIT_WITH_BUDGET = 10, 200


@command(
    "recall",
    "upkeep.recall",
    arg("text", help="upkeep.recall_text", metavar="TEXT", nargs="+"),
    arg("--limit", help="upkeep.limit", metavar="N", type=positive),
    arg("--budget", help="upkeep.budget", metavar="TOKENS", type=positive),
    arg("--source", help="upkeep.source", action="append", choices=SOURCES),
)
def recall_for_task(session: Session, arguments: Namespace) -> Result:
    if not (text := " ".join(arguments.text).strip()):
        raise UsageError("cli.missing", names="TEXT", command="ustht recall")
    room = arguments.budget
    limit = arguments.limit or (_LIMIT_WITH_BUDGET if room else _LIMIT)
    found = recall(session, text, limit=limit, sources=arguments.source, unreviewed=True)
    lines, items = [], []
    for hit in found:
        line = _line(hit, session)
        if room is not None:
            if (cost := estimate_tokens(f"{line}\n")) > room:
                continue
            room -= cost
        lines.append(line)
        items.append(hit._asdict())
    nothing = say("upkeep.nothing_fits") if found else say("upkeep.no_match", query=text)
    return Result(lines or [nothing], items=items, data={"query": text})


def _line(hit: Recalled, session: Session) -> str:
    text = " › ".join(filter(None, (hit.topic, hit.text))).replace("\n", "\n    ")
    label = hit.source if hit.reviewed else f"{hit.source}, {say('reviewed.label')}"
    return f"{hit.id}  [{label}]  {text}  ({short_path(hit.path, session.project)}:{hit.line})"
