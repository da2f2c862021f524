"""Every rule in force, with what it costs and when an agent last had it, so that dead weight shows."""

from collections.abc import Sequence
from dataclasses import dataclass

from ustht_tui.features.conversations.draft import key_of
from ustht_tui.features.conversations.usage import RECALLED, TOLD, Usage
from ustht_tui.features.why.answers import BEST_FIRST, Answer
from ustht_tui.features.why.reach import Reach
from ustht_tui.features.why.record import Record, Records
from ustht_tui.features.why.thoughts import Thoughts
from ustht_tui.session.session import Session
from ustht_tui.store.brief import told_text
from ustht_tui.store.entry import Entry
from ustht_tui.text.tokens import estimate_tokens

ORDERS = ("unused", "cost")


@dataclass(eq=False)
class Rule:
    """An entry in force, and what agents get of it."""

    entry: Entry
    id: str
    tokens: int
    answers: list[Answer]  # one for each agent
    worst: Answer  # of those
    told: float | None  # when any agent last was
    recalled: float | None
    store: str  # `project` or `personal`
    record: Record

    @property
    def last_use(self) -> float:
        return max(self.told or 0, self.recalled or 0)


def list_rules(
    session: Session, found: Sequence[Reach], usage: Usage, records: Records | None = None
) -> list[Rule]:
    """The rules, as these agents get them. Only agents that are set up here count for `worst`, if any is."""
    thoughts = Thoughts(session)
    counted = {reach.agent for reach in found if reach.is_set_up} or {reach.agent for reach in found}
    latest: dict[tuple[str, str], float] = {}
    for (how, _, key), at in usage.items():
        latest[how, key] = max(at, latest.get((how, key), 0))
    rules = []
    for entry, id in thoughts.ids.items():
        key = key_of(id)
        told_as = told_text(entry, session.store.dialect.name)
        twin = found[0].fate_as_personal(told_as)
        if twin and key not in found[0].fates:  # its use is logged under that one's id
            key = key_of(twin.entry.id)
        is_still_told = entry in thoughts.unreviewed and key in found[0].fates
        if not (entry.in_force or is_still_told):
            continue
        answers = thoughts.question(entry).answers(found)
        if len(answers) < len(found):  # the store changed while it was read
            continue
        candidates = [answer for answer in answers if answer.agent in counted]
        worst = max(candidates, key=lambda answer: BEST_FIRST.index(answer.delivery))
        tokens = estimate_tokens(f"- {told_as}\n")
        told = latest.get((TOLD, key))
        recalled = latest.get((RECALLED, key))
        store = session.store_of(entry.path).name
        record = (records or {}).get(key, Record())
        rules.append(Rule(entry, id, tokens, answers, worst, told, recalled, store, record))
    return rules


def in_order(rules: Sequence[Rule], order: str) -> list[Rule]:
    """Sort by cost, or else with the longest unused first and the costliest first among those."""
    by_cost = sorted(rules, key=lambda rule: -rule.tokens)
    if order == "cost":
        return by_cost
    return sorted(by_cost, key=lambda rule: (_day(rule.last_use), _day(rule.recalled or 0)))


def _day(seconds: float) -> int:
    """Coarse, or the parts of one brief, told moments apart, would decide the order."""
    return int(seconds // (24 * 3600))
