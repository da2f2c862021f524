"""Copying what an edit says to another home. The edit itself goes on waiting."""

from ustht_tui.config.settings import Settings
from ustht_tui.features.promotion.homes import plan_home
from ustht_tui.files.plan import Plan
from ustht_tui.library.item import Promotion
from ustht_tui.library.kinds import HOMES, KINDS
from ustht_tui.library.names import name_from
from ustht_tui.messages import Refusal
from ustht_tui.review.change import Change


def text_of(change: Change) -> str:
    """The text that promoting a change would copy."""
    if change.is_bulk or not change.body:
        raise Refusal("changes.nothing_to_promote")
    return change.body


def suggested_name(change: Change) -> str:
    """A name for the new item: the file's own if that says something, or else one made of the change's id."""
    kind = KINDS.get(change.source)
    if kind and kind.file_name_is_topic and name_from(change.path.stem):
        return name_from(change.path.stem)
    return f"edit-{change.id}"


def plan_promotion(settings: Settings, change: Change, home: str, name: str | None) -> Plan:
    """Plan a copy of the change's text in `home`, which is a word after `--to`."""
    promotion = Promotion(text_of(change), change.name, name or suggested_name(change))
    if "name" not in HOMES[home].promotion_options:  # it adds a line, so there is no new item to report
        return HOMES[home].plan_promotion(settings, promotion)
    return plan_home(settings, home, promotion)
