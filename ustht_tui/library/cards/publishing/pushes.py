"""What was pushed and isn't known to be merged. Lists read it without asking git."""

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
    root: str  # of the checkout
    branch: str
    pull_request: str | None
    drafts: dict[str, str]  # fingerprints by id
    with_edits: bool
    stats_blob: str | None  # git's name for the stats file that carried `counts`
    counts: dict[str, list[int]]  # how far the checkout's counts were ahead of its HEAD

    def carries(self, draft: Card) -> bool:
        return self.drafts.get(draft.id) == fingerprint(draft)


def fingerprint(draft: Card) -> str:
    return hashlib.sha256(draft.document.data).hexdigest()


def pushes_file() -> Path:
    return state_folder() / "card-pushes.jsonl"


def read_pushes(root: Path | None = None) -> list[Push]:
    """Oldest first."""
    found = []
    for line in read_or_stand_in(pushes_file()).lines():
        with suppress(ValueError, TypeError, RecursionError):  # a damaged line costs one badge
            push = Push(**json.loads(line))
            found.append(push._replace(drafts=dict(push.drafts), counts=dict(push.counts)))
    return [push for push in found if root is None or push.root == str(root)]


def waiting_in(pushes: list[Push], draft: Card) -> Push | None:
    return next((push for push in reversed(pushes) if push.carries(draft)), None)


def remember(plan: Plan, push: Push) -> None:
    """An earlier push of the branch may have been merged meanwhile, so the counts that it carried are kept."""
    earlier = (
        old._replace(drafts={}) if (old.root, old.branch) == (push.root, push.branch) else old
        for old in read_pushes()
    )
    _write(plan, [*(old for old in earlier if old != push._replace(drafts={})), push])


def forget(plan: Plan, root: Path, ids: list[str], *, counts: bool) -> None:
    def rest(push: Push) -> Push:
        drafts = {id: mark for id, mark in push.drafts.items() if id not in ids}
        return push._replace(drafts=drafts, counts={} if counts else push.counts)

    _write(plan, [rest(push) if push.root == str(root) else push for push in read_pushes()])


def _write(plan: Plan, pushes: list[Push]) -> None:
    lines = [json.dumps(push._asdict()) for push in pushes if push.drafts or push.counts]
    plan.edit(read_or_stand_in(pushes_file()), "derived").set_lines(lines)
