"""Reviewing the switches in `define.ini`. Switching the skill off lifts every rule, so an edit can't do it alone."""

from typing import TYPE_CHECKING

from ustht_tui.files.plan import Plan
from ustht_tui.review.mdbase.ledger import Ledger
from ustht_tui.review.mdbase.requests import Requests
from ustht_tui.store.format.layout import DEFINE
from ustht_tui.store.store import Store

if TYPE_CHECKING:
    from ustht_tui.review.mdbase.from_git import GitFollower


def follow_switches(store: Store, ledger: Ledger, requests: Requests, git: "GitFollower | None") -> bool:
    """Note the switches in the ledger. Returns True instead if the skill is off by neither the person nor git."""
    define = store.define
    if not define.document.exists:
        return False
    went_off = ledger.switches.get("skill") == "on" and not define.skill
    if went_off and not (requests.asked_for("skill off") or (git and git.has_changed(DEFINE))):
        return True
    ledger.switches = define.switches
    return False


def restore_switches(store: Store, ledger: Ledger, plan: Plan) -> None:
    """Add `define.ini` to a plan as it was last seen, if `git clean` or the like has removed it."""
    if ledger.switches and not store.define.document.exists:
        store.define.create(plan, ledger.switches)
