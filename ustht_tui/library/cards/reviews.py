"""The record of accepted and rejected drafts. It changes in the verdict's own plan, so it follows undo."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from ustht_tui.config.places import state_folder
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import read_or_stand_in, require_no_link
from ustht_tui.library.cards.card import MAX_DESCRIPTION_LENGTH, Card, utc_today
from ustht_tui.text.secrets import mask


class Review(NamedTuple):
    verdict: str
    id: str
    date: str
    title: str
    description: str


def reviews_file() -> Path:
    return state_folder() / "card-reviews.jsonl"


def read_reviews() -> list[Review]:
    found = []
    for line in read_or_stand_in(reviews_file()).lines():
        with suppress(ValueError, LookupError, TypeError, RecursionError):  # a damaged line costs one count
            stored = json.loads(line)
            found.append(Review(*(str(stored[name]) for name in Review._fields)))
    return found


def rejections(reviews: list[Review]) -> list[Review]:
    """Those that weren't overruled by accepting the same id later."""
    return [review for review in {r.id: r for r in reviews}.values() if review.verdict == "rejected"]


def close_draft(plan: Plan, draft: Card, verdict: Literal["accepted", "rejected"]) -> None:
    require_no_link(draft.path)
    plan.delete(draft.document)
    title, description = (mask(text)[:MAX_DESCRIPTION_LENGTH] for text in (draft.title, draft.description))
    review = Review(verdict, draft.id, utc_today(), title, description)
    plan.edit(read_or_stand_in(reviews_file()), "list").append([json.dumps(review._asdict())])
