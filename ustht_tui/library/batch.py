"""One change to several items."""

from collections.abc import Sequence

from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message


def for_all(plan: Plan, ids: Sequence[str], summary: Message) -> Plan:
    """`summary` stands for several items. The JSON gains `ids`; its other fields are about one of them."""
    if len(ids) > 1:
        plan.summary = summary
    plan.result["ids"], plan.notices = list(ids), list(dict.fromkeys(plan.notices))
    return plan
