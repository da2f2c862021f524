"""`brief`"""

import os
from argparse import Namespace
from pathlib import Path

from ustht_tui.commands.entries import entry_item
from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command, positive
from ustht_tui.features.triage.listing_commands import problems_in
from ustht_tui.files.document import read_document
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.kept_briefs import drop_lapsed, written_briefs
from ustht_tui.session.session import Session
from ustht_tui.store import scope
from ustht_tui.store.brief import Brief, make_brief, untold
from ustht_tui.store.brief_block import Keeping, read_block, write_block
from ustht_tui.store.lookup import Ids
from ustht_tui.text.withheld import held_notices


@command(
    "brief",
    "upkeep.brief",
    arg("--write", help="upkeep.write", metavar="FILE"),
    arg("--budget", help="upkeep.budget", metavar="TOKENS", type=positive),
    arg("--path", help="shaping.brief_path", metavar="FILE", action="append"),
    arg("--keep", help="brief.keep", action="store_true"),
    arg("--no-keep", help="brief.no_keep", action="store_true"),
    effects=Effect.FILES,
)
def brief(session: Session, arguments: Namespace) -> Result:
    if arguments.keep and arguments.no_keep:
        raise UsageError("cli.one_of", choices="--keep, --no-keep")
    if (arguments.keep or arguments.no_keep) and arguments.write is None:
        raise UsageError("brief.needs_write")
    if arguments.path and arguments.write is not None:
        raise UsageError("shaping.path_with_write")
    paths = [_in_project(session, typed) for typed in arguments.path or ()]
    with session.store.journal.reading():
        store = session.read_store()
        waiting = session.review().for_brief()
        made = make_brief(store, waiting, arguments.budget, paths, with_unreviewed=arguments.write is None)
    if arguments.write is None:
        drop_lapsed(session)
        result = Result(made.lines or ([] if made.left_out else [Message("upkeep.brief_empty")]))
    else:
        result = _write(session, arguments, made)
    ids = Ids(store.filed())
    held = [ids.of(entry) for entry in made.held]
    result.items = [
        {**entry_item(store, entry, ids, waiting.unreviewed), "original": None} for entry in made.entries
    ]
    result.data.update(text="\n".join(made.lines), tokens=made.tokens, budget=arguments.budget)
    result.data.update(left_out=[ids.of(entry) for entry in made.left_out], held=held)
    result.remarks.append(say("upkeep.brief_size", count=len(made.entries), tokens=made.tokens))
    result.notices += filter(None, [made.omission])
    named = [(ids.of(entry), entry.all_text) for entry in made.held]
    result.notices += held_notices(named, "upkeep.brief_held", "invisible.brief_held")
    result.notices += untold(store)
    if not waiting.unreviewed.isdisjoint(made.entries):
        result.notices.append(Message("reviewed.not_a_rule_yet"))
    return result.with_problems(problems_in(store, "mdbase"), session.project)


def _in_project(session: Session, typed: str) -> str:
    if (path := scope.in_project(typed, session.start, session.folder)) is None:
        raise Refusal("shaping.path_outside", path=typed)
    return path


def _write(session: Session, arguments: Namespace, made: Brief) -> Result:
    from ustht_tui.agents.loading.settings import repository_of
    from ustht_tui.library.instructions.reach import unread

    path = Path(os.path.abspath(session.start / os.path.expanduser(arguments.write)))
    written_briefs(session).require_fit(path)

    def planner() -> Plan:
        plan, document = Plan(Message("upkeep.brief_written", path=path)), read_document(path)
        kept = arguments.keep or ((block := read_block(document)) and block.keeping and not arguments.no_keep)
        write_block(plan, document, made, Keeping(arguments.budget) if kept else None)
        if not plan.changes:
            plan.summary = Message("upkeep.brief_current", path=path)
        plan.result.update(path=path, kept=bool(kept))
        return plan

    result = Result.of(change_files(session, planner))
    result.notices += unread(result.plans[0], path, repository_of(session.folder) or session.folder)
    if not session.dry:
        written_briefs(session).note(path)
    return result
