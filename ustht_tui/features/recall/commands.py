"""`recall`: the entries and library items that bear on a task."""

from argparse import Namespace
from pathlib import Path

from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import arg, command, positive
from ustht_tui.config.user_folders import LOG_FOLDER
from ustht_tui.features.conversations.draft import key_of
from ustht_tui.features.conversations.usage import RECALLED, note_usage
from ustht_tui.features.recall.queries import SOURCES, Recalled, recall
from ustht_tui.files.diff import short_path
from ustht_tui.messages import say
from ustht_tui.session.session import Session
from ustht_tui.store.store_files import PERSONAL
from ustht_tui.text.tokens import estimate_tokens

_LIMIT = 10
_LIMIT_WITH_BUDGET = 200


@command(
    "recall",
    "upkeep.recall",
    arg("text", help="upkeep.recall_text", metavar="TEXT", nargs="+"),
    arg("--limit", help="upkeep.limit", metavar="N", type=positive),
    arg("--budget", help="upkeep.budget", metavar="TOKENS", type=positive),
    arg("--source", help="upkeep.source", action="append", choices=SOURCES),
)
def recall_for_task(session: Session, arguments: Namespace) -> Result:
    text = " ".join(arguments.text).strip()
    if not text:
        raise UsageError("cli.missing", names="TEXT", command="ustht recall")
    usual_limit = _LIMIT_WITH_BUDGET if arguments.budget else _LIMIT
    found = recall(
        session, text, limit=arguments.limit or usual_limit, sources=arguments.source, unreviewed=True
    )
    if session.agent and session.has_store and not session.rules_hold():  # the project is switched off
        found = [hit for hit in found if hit.store != PERSONAL]
    shown = found
    if arguments.budget:
        shown = _within(arguments.budget, found, session.project)
    if session.agent and session.writes:
        keys = [key_of(hit.id, hit.source) for hit in shown]
        note_usage(session.state / LOG_FOLDER, RECALLED, session.agent.tool, keys)
    if shown:
        lines = [_line(hit, session.project) for hit in shown]
    elif found:
        lines = [say("upkeep.nothing_fits")]
    else:
        lines = [say("upkeep.no_match", query=text)]
    return Result(lines, items=[_as_json(hit) for hit in shown], data={"query": text})


def _as_json(hit: Recalled) -> dict[str, object]:
    return {name: value for name, value in hit._asdict().items() if name != "told_path"}


def _within(tokens: int, hits: list[Recalled], project: Path) -> list[Recalled]:
    """The hits whose lines fit in so many tokens. One that is too long is passed over for the next."""
    fitting = []
    for hit in hits:
        cost = estimate_tokens(f"{_line(hit, project)}\n")
        if cost <= tokens:
            tokens -= cost
            fitting.append(hit)
    return fitting


def _line(hit: Recalled, project: Path) -> str:
    text = " › ".join(part for part in (hit.topic, hit.text) if part).replace("\n", "\n    ")
    label = hit.source
    if hit.store == PERSONAL:
        label += f", {say('personal.label')}"
    if not hit.reviewed:
        label += f", {say('reviewed.label')}"
    return f"{hit.id}  [{label}]  {text}  ({short_path(hit.path, project)}:{hit.line})"
