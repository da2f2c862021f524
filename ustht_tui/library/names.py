"""The names of cards, skills and rules. One names a file and a branch, so nothing else may pass for one."""

import re

from ustht_tui import system
from ustht_tui.messages import Refusal
from ustht_tui.text.display import fold

MAX_LENGTH = 64
_KEBAB = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")


def is_kebab(text: str) -> bool:
    """Whether the text is lower-case letters and digits, joined by single hyphens."""
    return bool(_KEBAB.fullmatch(text))


def is_valid_name(text: str) -> bool:
    return len(text) <= MAX_LENGTH and is_kebab(text)


def refuse_device_name(name: str) -> None:
    """Refuse to name something new so that a teammate on Windows couldn't check it out."""
    if name in system.DEVICE_NAMES:
        raise Refusal("files.device_name", name=name)


def name_from(text: str) -> str:
    """A valid name made of the text's Latin letters and digits; empty if it has none."""
    return "-".join(re.findall("[a-z0-9]+", fold(text)))[:MAX_LENGTH].strip("-")


def title_from(name: str) -> str:
    return name.replace("-", " ").capitalize()
