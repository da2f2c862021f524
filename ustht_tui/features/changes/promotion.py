"""Copying what an edit says to another home. The edit itself goes on waiting."""

from ustht_tui.config.settings import Settings
from ustht_tui.features.promotion.homes import plan_home
from ustht_tui.files.plan import Plan
from ustht_tui.library.instructions.collection import Instructions
from ustht_tui.library.instructions.editing import plan_add
from ustht_tui.library.names import name_from
from ustht_tui.messages import Refusal
from ustht_tui.review.change import Change


def text_of(change: Change) -> str:
    if change.is_bulk or not change.body:
        raise Refusal("changes.nothing_to_promote")
    return change.body


def suggested_name(change: Change) -> str:
    named = name_from(change.path.stem) if change.source in ("memory", "rules") else ""
    return named or f"edit-{change.id}"


def plan_promotion(settings: Settings, change: Change, home: str, name: str | None) -> Plan:
    if home == "instructions":
        files = Instructions(settings.project)
        return files.fenced(plan_add(files, text_of(change)))
    return plan_home(settings, text_of(change), change.name, home, name or suggested_name(change))
