"""The `why` command: how one thought reaches each agent, or what every rule costs."""

from argparse import Namespace
from collections.abc import Iterator, Mapping
from typing import Any

from ustht_tui.agents.adapter import Agent
from ustht_tui.agents.registry import AGENTS, KNOWN_AGENTS
from ustht_tui.commands.entries import entry_item, item_line
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import arg, command
from ustht_tui.features.conversations.draft import key_of
from ustht_tui.features.conversations.log import HookLog
from ustht_tui.features.conversations.usage import RECALLED, TOLD, Usage
from ustht_tui.features.doctor.clashes import Statement
from ustht_tui.features.guards.suggesting import offer_after_repeat
from ustht_tui.features.why.answers import BEST_FIRST, Answer
from ustht_tui.features.why.contrary import Contradictions
from ustht_tui.features.why.reach import Reach, agents_in_use, crowding, reaches
from ustht_tui.features.why.record import Record, Records, records_in
from ustht_tui.features.why.rules import ORDERS, Rule, in_order, list_rules
from ustht_tui.features.why.thoughts import Thoughts
from ustht_tui.features.why.wording import LABELS, day_of, lines_of
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.session.audience import refuse_ignored
from ustht_tui.session.session import Session
from ustht_tui.store import lookup
from ustht_tui.store.store_files import PERSONAL
from ustht_tui.text.times import iso_time


@command(
    "why",
    "why.help",
    arg("words", help="why.arg_words", metavar="ID|WORDS", nargs="*"),
    arg("--tool", help="why.arg_tool", choices=tuple(KNOWN_AGENTS)),
    arg("--sort", help="why.arg_sort", choices=ORDERS),
)
def why(session: Session, arguments: Namespace) -> Result:
    session.read_store()
    in_use = agents_in_use(session)
    if arguments.tool:
        in_use = [KNOWN_AGENTS[arguments.tool]]
        asked = in_use
    else:
        asked = list(dict.fromkeys([*AGENTS.values(), *in_use]))
    log = HookLog(session.state)
    usage = log.usage(log.conversations())
    records = records_in(log.folder)
    typed = " ".join(arguments.words).strip()
    if typed:
        return _one_thought(session, typed, reaches(session, asked), in_use or asked, usage, records)
    return _every_rule(session, reaches(session, in_use or asked), usage, records, arguments.sort)


def _one_thought(
    session: Session, typed: str, found: list[Reach], shown: list[Agent], usage: Usage, records: Records
) -> Result:
    """An item for each agent, and lines for those that are `shown`."""
    thoughts = Thoughts(session)
    entry, *others = thoughts.named(typed)
    refuse_ignored(session, [entry])
    id = thoughts.ids[entry]
    answers = thoughts.question(entry).answers(found)
    if not answers:
        raise Refusal("thoughts.changed", what=entry.text)
    contradictions = Contradictions({reach.agent.name: reach.lines for reach in found}, session)
    list(contradictions.indexing())
    contrary = contradictions.of(entry)
    thought = entry_item(session.store_of(entry.path), entry, lookup.Ids(()), thoughts.unreviewed) | {
        "id": id
    }
    lines = [item_line(thought), ""]
    for said in lines_of(
        id, [each for each in answers if each.agent in shown], usage, contrary, session.folder
    ):
        if said.role in BEST_FIRST:
            lines.append(str(said.message))
        else:
            lines.append(f"  {said.message}")
    items = [{"id": id, **_answer_item(id, answer, usage, contrary)} for answer in answers]
    record = records.get(key_of(id), Record())
    if entry.shape.guards or record.broken:
        lines += ["", say("guards.record", **record._asdict())]
    offer = offer_after_repeat(session, entry, id, usage)
    if offer:
        lines += ["", str(offer)]
    result = Result(lines, items=items, data={"id": id, "thought": thought, "record": record._asdict()})
    result.data["offer"] = offer
    for other in others:
        result.notices.append(
            Message("why.also_matches", id=thoughts.ids[other], text=other.text.partition("\n")[0])
        )
    return result


def _answer_item(id: str, answer: Answer, usage: Usage, contrary: Mapping[str, Statement]) -> dict[str, Any]:
    tool = answer.agent.name
    line = contrary.get(tool)
    return {
        "tool": tool,
        "delivery": answer.delivery,
        "reason": answer.reason,
        "reason_code": answer.reason.code,
        "notes": list(answer.notes),
        "mend": answer.mend,
        "path": answer.path,
        "line": answer.line,
        "last_told": _stamp(usage.get((TOLD, tool, key_of(id)))),
        "last_recalled": _stamp(usage.get((RECALLED, tool, key_of(id)))),
        "says_otherwise": line and {"path": line.path, "line": line.line, "excerpt": line.text},
    }


def _stamp(seconds: float | None) -> str | None:
    if not seconds:
        return None
    return iso_time(seconds)


def _every_rule(session: Session, found: list[Reach], usage: Usage, records: Records, order: str) -> Result:
    rules = in_order(list_rules(session, found, usage, records), order)
    result = Result(_table(rules), items=[_rule_item(rule) for rule in rules], notices=crowding(found))
    result.data["tokens"] = sum(rule.tokens for rule in rules)
    return result


def _rule_item(rule: Rule) -> dict[str, Any]:
    """A rule, with the answer of the agent that gets it worst, and each agent's delivery."""
    return {
        "id": rule.id,
        "store": rule.store,
        "text": rule.entry.text,
        "dimension": rule.entry.dimension,
        "tokens": rule.tokens,
        "tool": rule.worst.agent.name,
        "delivery": rule.worst.delivery,
        "reason": rule.worst.reason,
        "reason_code": rule.worst.reason.code,
        "mend": rule.worst.mend,
        "deliveries": {answer.agent.name: answer.delivery for answer in rule.answers},
        "last_told": _stamp(rule.told),
        "last_recalled": _stamp(rule.recalled),
        "record": rule.record._asdict(),
    }


def _table(rules: list[Rule]) -> Iterator[Message | str]:
    if not rules:
        yield Message("why.no_rules")
        return
    yield Message("why.columns")
    for rule in rules:
        text = rule.entry.text.replace("\n", "\n    ")
        how = say(LABELS[rule.worst.delivery])
        if rule.store == PERSONAL:
            how += f", {say('personal.label')}"
        if rule.entry.shape.guards or rule.record.broken:
            how += f"; {say('guards.short_record', **rule.record._asdict())}"
        yield f"{rule.id}  {rule.tokens:>6,}  {day_of(rule.told):<10}  {day_of(rule.recalled):<10}  [{how}]  {text}"
    yield ""
    yield Message("why.total", count=len(rules), tokens=sum(rule.tokens for rule in rules))
    yield Message("why.how_to_retire")
