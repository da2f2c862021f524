"""Commands that keep the store true and useful as it grows. Each imports only its own machinery."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ustht_tui.commands.entries import entry_item
from ustht_tui.commands.listing import problems_in
from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result, problem_line
from ustht_tui.commands.table import arg, command
from ustht_tui.files.plan import Plan
from ustht_tui.library import sources
from ustht_tui.messages import Message, Problem, Refusal, say
from ustht_tui.thoughts.entry import Entry
from ustht_tui.thoughts.lookup import Ids
from ustht_tui.workspace import resort as rejections
from ustht_tui.workspace.session import Session

if TYPE_CHECKING:
    from ustht_tui.library.item import Item
    from ustht_tui.thoughts.resort.proposals import Proposal


def positive(typed: str) -> int:
    if (number := int(typed.replace(",", ""))) < 1:
        raise ValueError(typed)
    return number


def _with_problems(result: Result, problems: Iterable[Problem], session: Session) -> Result:
    problems = list(problems)
    result.data["problems"] = [problem.to_json() for problem in problems]
    result.remarks += [problem_line(problem, session.project) for problem in problems]
    return result


@command(
    "resort",
    "upkeep.resort",
    arg("--accept", help="upkeep.accept", metavar="KEY", nargs="+", action="extend"),
    arg("--reject", help="upkeep.reject", metavar="KEY", nargs="+", action="extend"),
    arg("--reconsider", help="upkeep.reconsider", action="store_true"),
    writes=True,
)
def resort(session: Session, arguments: Namespace) -> Result:
    from ustht_tui.thoughts.resort.proposals import plan_unattended, safe_folds, snapshot

    session.require_writable()
    session.preview(lambda store: Plan(Message("upkeep.nothing_safe")))  # refuse before the long part
    if arguments.reconsider:
        if arguments.accept or arguments.reject:
            raise UsageError("cli.one_of", choices="--accept / --reject, --reconsider")
        count = len(rejections.dismissed(session))
        rejections.reconsider(session)
        return Result.of(Plan(Message("upkeep.reconsidered", count=count)))
    if arguments.accept or arguments.reject:
        return _decide(session, arguments.accept or [], arguments.reject or [])
    dismissed = rejections.dismissed(session)
    folds = _proposal_items(session, safe_folds(snapshot(session.store), dismissed))
    plan = session.change_store(lambda store: plan_unattended(store, safe_folds(snapshot(store), dismissed)))
    # Found afterwards, so that these ids are the ones that the next command will see.
    proposals = [proposal for proposal in _proposals(session) if not proposal.safe]
    waiting = _proposal_items(session, proposals)
    result = Result.of(
        plan, items=[fold for fold in folds if fold["key"] in plan.result["applied"]] + waiting
    )
    lines: list[str | Message] = [plan.summary]
    for proposal in proposals:
        lines += [
            f"{proposal.key}  [{say(f'upkeep.kind_{proposal.kind}')}]  {proposal.title}",
            f"    {proposal.reason}",
        ]
    result.lines = [*lines, *([Message("upkeep.waiting", count=len(waiting))] if waiting else [])]
    return _with_problems(result, session.store.problems(), session)


def _proposals(session: Session) -> list[Proposal]:
    from ustht_tui.thoughts.resort.proposals import propose, snapshot

    def progress(done: int, total: int) -> None:
        if total:
            session.progress(Message("upkeep.comparing"), done, total)

    return propose(snapshot(session.read_store()), rejections.dismissed(session), progress)


def _proposal_items(session: Session, proposals: Sequence[Proposal]) -> list[dict[str, Any]]:
    ids = Ids(session.store.entries() if proposals else ())
    return [
        {
            "key": proposal.key,
            "kind": proposal.kind,
            "ids": [ids.of(entry) for entry in proposal.entries],
            "texts": [entry.text for entry in proposal.entries],
            "reason": proposal.reason,
            "safe": proposal.safe,
            "from": proposal.source,
            "to": proposal.target,
        }
        for proposal in proposals
    ]


def _named(proposals: list[Proposal], typed: str) -> Proposal:
    matches = [proposal for proposal in proposals if typed and proposal.key.startswith(typed.lower())]
    if len(matches) > 1:
        raise Refusal("thoughts.ambiguous_id", id=typed, ids=", ".join(match.key for match in matches[:6]))
    if not matches:
        raise Refusal("upkeep.no_such_proposal", key=typed)
    return matches[0]


def _decide(session: Session, accept: list[str], reject: list[str]) -> Result:
    from ustht_tui.thoughts.resort.proposals import plan_proposals

    proposals, dismissed = _proposals(session), rejections.dismissed(session)
    accepted = [_named(proposals, key) for key in accept]
    rejected = list(dict.fromkeys(key if key in dismissed else _named(proposals, key).key for key in reject))
    if both := [proposal.key for proposal in accepted if proposal.key in rejected]:
        raise UsageError("upkeep.both_verdicts", key=both[0])
    items = _proposal_items(session, accepted)
    result = Result.of(session.change_store(lambda store: plan_proposals(store, accepted)), items=items)
    rejections.dismiss(session, rejected)
    said = [
        *(result.lines if accepted else ()),
        *([Message("upkeep.rejected", count=len(rejected))] if rejected else ()),
    ]
    result.lines = said
    result.data.update(message=said[0], rejected=rejected)
    return result


@command(
    "import",
    "upkeep.import",
    arg("path", help="upkeep.import_path", metavar="PATH"),
    arg("--dim", help="upkeep.import_dim", metavar="D"),
    arg("--yes", help="cli.yes_secret", action="store_true"),
    writes=True,
)
def import_(session: Session, arguments: Namespace) -> Result:
    from ustht_tui.thoughts.edit.importing import find_candidates, plan_import
    from ustht_tui.thoughts.edit.verdicts import target_dimension
    from ustht_tui.thoughts.entry import make_id
    from ustht_tui.thoughts.format import stamps

    store, problems = session.read_store(), list[Problem]()
    chosen = target_dimension(store, arguments.dim) if arguments.dim is not None else None
    found = find_candidates(
        store, session.project, session.start / os.path.expanduser(arguments.path), problems
    )
    found = [candidate._replace(dimension=chosen or candidate.dimension) for candidate in found]
    plan = session.change_store(lambda store: plan_import(store, found, secrets=arguments.yes))
    items = [{"id": make_id(stamps.today(), candidate.text), **candidate._asdict()} for candidate in found]
    imported = set(plan.result["ids"])
    items = [item for item in items if item["id"] in imported]
    result = Result.of(plan, items=items)
    result.lines = [
        *("{id}  [{dimension}]  {text}  ({source}:{line})".format_map(i) for i in items),
        plan.summary,
    ]
    return _with_problems(result, problems, session)


@command(
    "brief",
    "upkeep.brief",
    arg("--write", help="upkeep.write", metavar="FILE"),
    arg("--budget", help="upkeep.budget", metavar="TOKENS", type=positive),
    writes=True,
)
def brief(session: Session, arguments: Namespace) -> Result:
    from ustht_tui.thoughts.brief import make_brief, plan_block, untold

    with session.store.journal.reading():
        store = session.read_store()
        made = make_brief(store, arguments.budget)
    if arguments.write is None:
        result = Result(made.lines or ([] if made.left_out else [Message("upkeep.brief_empty")]))
    else:
        path = _brief_file(session, arguments.write)
        result = Result.of(session.change_files(lambda: plan_block(made, path)))
        result.data["path"] = path
    ids = Ids(store.filed())
    held = [ids.of(entry) for entry in made.held]
    result.items = [entry_item(store, entry, ids) for entry in made.entries]
    result.data.update(text="\n".join(made.lines), tokens=made.tokens, budget=arguments.budget)
    result.data.update(left_out=[ids.of(entry) for entry in made.left_out], held=held)
    result.remarks.append(say("upkeep.brief_size", count=len(made.entries), tokens=made.tokens))
    result.notices += filter(None, [made.omission])
    if held:
        result.notices.append(Message("upkeep.brief_held", count=len(held), ids=", ".join(held[:10])))
    result.notices += untold(store)
    return _with_problems(result, problems_in(store, "mdbase"), session)


def _brief_file(session: Session, typed: str) -> Path:
    """A link in a cloned project must not send the brief to a file that the person didn't name."""
    path = Path(os.path.abspath(session.start / os.path.expanduser(typed)))
    real = Path(os.path.realpath(path))
    if real.is_relative_to(session.store.root):
        raise Refusal("upkeep.inside_store", path=path)
    if path.is_relative_to(session.project) and not real.is_relative_to(session.project):
        raise Refusal("upkeep.link_leaves_project", path=path, target=real)
    return path


@command(
    "search",
    "upkeep.search",
    arg("query", help="upkeep.query", metavar="QUERY", nargs="+"),
    arg(
        "--source",
        help="upkeep.source",
        action="append",
        choices=("inbox", "mdbase", "ignored", *sources.SOURCES),
    ),
    arg("--limit", help="upkeep.limit", metavar="N", type=positive),
)
def search(session: Session, arguments: Namespace) -> Result:
    from ustht_tui.workspace.search import search, search_passages

    if not (query := " ".join(arguments.query).strip()):
        raise UsageError("cli.missing", names="QUERY", command="ustht search")
    wanted = arguments.source or ("inbox", "mdbase", "ignored", *sources.SOURCES)
    store = session.read_store() if session.store.exists else None
    library, problems = _library(session, wanted)
    items: list[dict[str, Any]] = []
    for source, id_, text, path, line, target in search(query, store.entries() if store else [], library):
        status = target.status if isinstance(target, Entry) else None
        if source in wanted:
            items.append(
                {"source": source, "id": id_, "text": text, "status": status, "path": path, "line": line}
            )
    for _, text, path, line in search_passages(query, store) if store and "mdbase" in wanted else ():
        items.append(
            {"source": "mdbase", "id": None, "text": text, "status": None, "path": path, "line": line}
        )
    shown = items[: arguments.limit]
    lines = [_hit_line(item, session) for item in shown] or [say("upkeep.no_match", query=query)]
    result = Result(lines, items=shown, data={"query": query, "total": len(items)})
    if len(shown) < len(items):
        result.remarks.append(say("upkeep.more_hits", shown=len(shown), total=len(items)))
    problems += [problem for problem in (store.problems() if store else ()) if problem.severity == "error"]
    return _with_problems(result, problems, session)


def _library(session: Session, wanted: Sequence[str]) -> tuple[list[Item], list[Problem]]:
    """A source that can't be read is reported, and the others are still searched."""
    items, problems = [], []
    for source in sources.SOURCES:
        try:
            items += sources.load(source, session.settings).items if source in wanted else []
        except Refusal as refusal:
            problems.append(Problem("warning", refusal.message))
    return items, problems


def _hit_line(item: dict[str, Any], session: Session) -> str:
    from ustht_tui.files.diff import short_path

    retired = item["status"] in ("deprecated", "superseded")
    label = ", ".join([item["source"], *([say(f"thoughts.status_{item['status']}")] if retired else [])])
    text = item["text"].replace("\n", "\n    ")
    return f"{item['id'] or '-'}  [{label}]  {text}  ({short_path(item['path'], session.project)}:{item['line']})"
