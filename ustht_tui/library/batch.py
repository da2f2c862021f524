"""One change to several items."""

from collections.abc import Sequence

from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message


def for_all(plan: Plan, ids: Sequence[str], summary: Message) -> Plan:
    """Make a plan report on all its items: the JSON gains `ids`, and `summary` is used if there are several.

    Repeated notices are dropped.
    """
    if len(ids) > 1:
        plan.summary = summary
    plan.result["ids"] = list(ids)
    plan.notices = list(dict.fromkeys(plan.notices))
    return plan
