"""The log of branches that were pushed and aren't known to be merged. Lists of drafts read it, and don't ask git."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ustht_tui.config.places import state_folder
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.cards.card import Card


class Push(NamedTuple):
    """One line of the log. The field names are its JSON keys."""

    root: str  # of the checkout
    branch: str
    pull_request: str | None
    drafts: dict[str, str]  # fingerprints by id
    with_edits: bool  # it has the checkout's status changes and feedback
    stats_blob: str | None  # git's name for the stats file that carried `counts`
    counts: dict[str, list[int]]  # how far the checkout's counts were ahead of its HEAD

    def carries(self, draft: Card) -> bool:
        """Whether it has this draft, exactly as it is now."""
        return self.drafts.get(draft.id) == fingerprint(draft)


def fingerprint(draft: Card) -> str:
    """A hash of the draft's file, which tells whether it has changed since it was pushed."""
    return hashlib.sha256(draft.document.data).hexdigest()


def pushes_file() -> Path:
    return state_folder() / "card-pushes.jsonl"


def read_pushes(root: Path | None = None) -> list[Push]:
    """The pushes from one checkout, or from all, oldest first."""
    found = []
    for line in read_or_stand_in(pushes_file()).lines():
        with suppress(ValueError, TypeError, RecursionError):  # a damaged line is skipped
            push = Push(**json.loads(line))
            found.append(push._replace(drafts=dict(push.drafts), counts=dict(push.counts)))
    return [push for push in found if root is None or push.root == str(root)]


def waiting_in(pushes: list[Push], draft: Card) -> Push | None:
    """The latest push that carries this draft."""
    return next((push for push in reversed(pushes) if push.carries(draft)), None)


def remember(plan: Plan, push: Push) -> None:
    """Plan to log a push. Earlier pushes of the same branch then no longer list any drafts.

    They keep their feedback counts, since one of them may have been merged meanwhile.
    """
    kept = []
    for old in read_pushes():
        if old.root == push.root and old.branch == push.branch:
            old = old._replace(drafts={})
        if old != push._replace(drafts={}):
            kept.append(old)
    _write(plan, [*kept, push])


def forget(plan: Plan, root: Path, ids: list[str], *, counts: bool) -> None:
    """Plan to drop these drafts from a checkout's pushes, and with `counts` the feedback that they carried too."""
    kept = []
    for push in read_pushes():
        if push.root == str(root):
            drafts = {id: digest for id, digest in push.drafts.items() if id not in ids}
            push = push._replace(drafts=drafts)
            if counts:
                push = push._replace(counts={})
        kept.append(push)
    _write(plan, kept)


def _write(plan: Plan, pushes: list[Push]) -> None:
    """Plan to replace the log. A push that carries nothing any more is left out."""
    lines = [json.dumps(push._asdict()) for push in pushes if push.drafts or push.counts]
    # "derived": if the log has changed again, an undo skips it instead of refusing.
    plan.edit(read_or_stand_in(pushes_file()), "derived").set_lines(lines)
