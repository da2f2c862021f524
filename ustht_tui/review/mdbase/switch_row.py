"""The row of the review list for an edit that switched the skill off."""

from ustht_tui.messages import say
from ustht_tui.review.mdbase.rows import EntryChange
from ustht_tui.review.mdbase.versions import Delta, Version
from ustht_tui.store.format.define import SKILL
from ustht_tui.store.format.layout import DEFINE
from ustht_tui.store.store import Store


class SkillOff(EntryChange):
    """Its versions are only shown: the ledger holds the switches apart from mdbase."""

    def __init__(self, store: Store) -> None:
        before = Version(DEFINE, f"{SKILL}=on", "prose")
        after = Version(DEFINE, f"{SKILL}=off", "prose")
        super().__init__(Delta.between([before], [after]), store, [])

    @property
    def name(self) -> str:
        return DEFINE

    @property
    def caveat(self) -> str:
        return say("reviewed.skill_off_caveat")
