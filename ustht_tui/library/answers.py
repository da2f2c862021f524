"""Pairs of library texts that seemed to clash and that the person lets stand. Only their keys are kept."""

from hashlib import sha256
from pathlib import Path

from ustht_tui.config.places import state_folder
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.messages import Message
from ustht_tui.text.compare import identity_key


def answers_file() -> Path:
    return state_folder() / "both-stand"


def pair_key(one: str, other: str) -> str:
    """The same until either text is reworded."""
    return sha256("\0".join(sorted(map(identity_key, (one, other)))).encode(errors="replace")).hexdigest()[
        :10
    ]


def answered() -> set[str]:
    return set(read_or_stand_in(answers_file()).text.split())


def plan_both_stand(keys: list[str]) -> Plan:
    plan, document = Plan(Message("judgement.both_stand", count=len(keys))), read_or_stand_in(answers_file())
    if new := [key for key in keys if key not in document.lines()]:
        plan.edit(document).append(new)
    return plan
