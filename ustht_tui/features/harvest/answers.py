"""The person's answers to what was found. Of a rejected decision only the keys are kept, which hold no text."""

from collections.abc import Iterable, Sequence

from ustht_tui.features.conversations.log import HookLog
from ustht_tui.features.harvest.finds import Known, moment
from ustht_tui.features.harvest.sayings import Saying
from ustht_tui.files import disk
from ustht_tui.files.document import Document, read_document
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message
from ustht_tui.session.session import Session
from ustht_tui.store.edit.capture import checked_text
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.entry import make_id
from ustht_tui.store.store import Store
from ustht_tui.text.gist import gist


def _rejections(store: Store) -> Document:
    path = store.journal.state / "harvest-rejected"
    disk.confine(path, store.root)
    return read_document(path)


def known_to(session: Session) -> Known:
    store = session.store
    return Known(
        store.entries(), set(_rejections(store).text.split()), HookLog(session.state).conversations()
    )


def plan_answers(store: Store, accepted: Sequence[Saying], rejected: Sequence[Iterable[str]]) -> Plan:
    """`rejected` has the keys of each decision's wordings."""
    edits, ids = StoreEdit(store, Message("files.some_change")), []
    present = {gist(entry.text) for entry in store.entries() if entry.is_current}
    for saying in sorted(accepted, key=lambda saying: saying.at):
        text, when = checked_text(saying.text), moment(saying)
        if gist(text) not in present:
            present.add(gist(text))
            edits.add_pending(text, f"{when:%Y-%m-%d}", f"{when:%H:%M}", None)
            ids.append(make_id(f"{when:%Y-%m-%d}", text))
    plan, document = edits.finish(), _rejections(store)
    if keys := {key for wordings in rejected for key in wordings}.difference(document.text.split()):
        plan.edit(document).append(sorted(keys))
    plan.summary = Message(
        "harvest.answered" if rejected else "harvest.added", added=len(ids), rejected=len(rejected)
    )
    plan.result = {"ids": ids, "rejected": sorted(keys)}
    if there := len(accepted) - len(ids):
        plan.notices.append(Message("harvest.already_there", count=there))
    return plan
