"""Planning the person's answers to what harvest found."""

from collections.abc import Iterable, Sequence

from ustht_tui.features.harvest.finds import local_time
from ustht_tui.features.harvest.sayings import Saying
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message
from ustht_tui.review.answers import REJECTED_WORDINGS
from ustht_tui.store.edit.capture import checked_text
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.entry import make_id
from ustht_tui.store.store import Store
from ustht_tui.text.gist import gist


def plan_answers(store: Store, accepted: Sequence[Saying], rejected: Sequence[Iterable[str]]) -> Plan:
    """Put the accepted sayings in the inbox, and remember the rejected decisions, as one change.

    `rejected` has, for each decision, the keys of its wordings.
    """
    edits = StoreEdit(store, Message("files.some_change"))
    ids = _add_to_inbox(edits, accepted)
    plan = edits.finish()
    rejections = REJECTED_WORDINGS.read(store)
    new_keys = sorted({key for wordings in rejected for key in wordings} - rejections.keys)
    rejections.update(plan, new_keys)
    code = "harvest.answered" if rejected else "harvest.added"
    plan.summary = Message(code, added=len(ids), rejected=len(rejected))
    plan.result = {"ids": ids, "rejected": new_keys}
    if len(ids) < len(accepted):
        plan.notices.append(Message("harvest.already_there", count=len(accepted) - len(ids)))
    return plan


def _add_to_inbox(edits: StoreEdit, sayings: Sequence[Saying]) -> list[str]:
    """Add each saying that the store doesn't have, dated when it was said. Returns the new thoughts' ids."""
    ids = []
    present = {gist(entry.text) for entry in edits.store.entries() if entry.is_current}
    for saying in sorted(sayings, key=lambda saying: saying.at):
        text = checked_text(saying.text)
        if gist(text) in present:
            continue
        present.add(gist(text))
        when = local_time(saying)
        day = f"{when:%Y-%m-%d}"
        edits.add_pending(text, day, f"{when:%H:%M}", None)
        ids.append(make_id(day, text))
    return ids
