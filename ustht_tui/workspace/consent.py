"""The gate before a likely secret reaches a place that agents read."""

from collections.abc import Iterable

from ustht_tui.messages import Refusal
from ustht_tui.text.secrets import has_secret
from ustht_tui.thoughts.entry import Entry


class NeedsConsent(Refusal):
    """The shell asks for `--yes`; the app shows `entries` and asks."""

    def __init__(self, code: str, entries: list[Entry]) -> None:
        super().__init__(code, id=entries[0].id)
        self.entries = entries


def require_consent(entries: Iterable[Entry], *, given: bool, code: str = "cli.secret_needs_yes") -> None:
    if not given and (risky := [entry for entry in entries if has_secret(entry.text)]):
        raise NeedsConsent(code, risky)
