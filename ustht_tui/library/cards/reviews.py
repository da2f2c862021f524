"""The log of accepted and rejected drafts. It is written in the verdict's own plan, so undo takes it back too."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from ustht_tui.config.places import state_folder
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import read_or_stand_in, require_no_link
from ustht_tui.library.cards.card import MAX_DESCRIPTION_LENGTH, Card, utc_today
from ustht_tui.text.secrets import mask


class DraftVerdict(NamedTuple):
    """One line of the log. The field names are its JSON keys."""

    verdict: str  # "accepted" or "rejected"
    id: str
    date: str
    title: str
    description: str


def reviews_file() -> Path:
    return state_folder() / "card-reviews.jsonl"


def read_reviews() -> list[DraftVerdict]:
    """Every verdict in the log, oldest first."""
    found = []
    for line in read_or_stand_in(reviews_file()).lines():
        with suppress(ValueError, LookupError, TypeError, RecursionError):  # a damaged line is skipped
            stored = json.loads(line)
            values = [str(stored[name]) for name in DraftVerdict._fields]
            found.append(DraftVerdict(*values))
    return found


def rejections(reviews: list[DraftVerdict]) -> list[DraftVerdict]:
    """The rejections that weren't overruled by accepting the same id later."""
    latest = {review.id: review for review in reviews}
    return [review for review in latest.values() if review.verdict == "rejected"]


def close_draft(plan: Plan, draft: Card, verdict: Literal["accepted", "rejected"]) -> None:
    """Plan to delete a draft's file and log the verdict on it."""
    require_no_link(draft.path)
    plan.delete(draft.document)
    title = mask(draft.title)[:MAX_DESCRIPTION_LENGTH]
    description = mask(draft.description)[:MAX_DESCRIPTION_LENGTH]
    record = DraftVerdict(verdict, draft.id, utc_today(), title, description)
    # "list" makes an undo find this line by itself, whatever was logged since.
    plan.edit(read_or_stand_in(reviews_file()), "list").append([json.dumps(record._asdict())])
