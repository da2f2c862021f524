"""What a tool has answered, once checked, and what it has been asked. Both are kept outside the project."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ustht_tui.config.places import project_state
from ustht_tui.files.state import append_line, read_state
from ustht_tui.session.location import Location
from ustht_tui.text.guard import Guard

FILE_NAME = "advice.jsonl"


class Advice(NamedTuple):
    """One checked answer. It names thoughts by id, so it lapses when one is reworded."""

    verb: str  # a key of `proposals.JOB_OF_VERB`
    reason: str
    thoughts: tuple[str, ...] = ()  # the last is the one that stays
    wording: str = ""
    dimension: str = ""
    paths: tuple[str, ...] = ()
    until: str = ""
    keywords: tuple[str, ...] = ()
    guards: tuple[Guard, ...] = ()
    quote: str = ""  # from a message, or from `file`
    file: str = ""  # an instruction file
    at: float = 0  # when the message was typed
    tool: str = ""  # that gave it


class AdviceLog:
    """One line for each finished batch: the fingerprints of what was asked about, and the advice."""

    def __init__(self, location: Location) -> None:
        self.path: Path = project_state(location.store.project) / FILE_NAME

    def add(self, asked: Iterable[str], advice: Iterable[Advice]) -> None:
        line = {"asked": sorted(asked), "advice": [each._asdict() for each in advice]}
        append_line(self.path, json.dumps(line))

    def asked(self) -> set[str]:
        return {fingerprint for asked, _ in self._batches() for fingerprint in asked}

    def advice(self) -> list[Advice]:
        """All of it, the oldest first."""
        return [each for _, advice in self._batches() for each in advice]

    def _batches(self) -> Iterator[tuple[list[str], list[Advice]]]:
        """A damaged line is passed over, and so its batch is asked again."""
        for line in read_state(self.path).splitlines():
            try:
                stored = json.loads(line)
                batch = list(map(str, stored["asked"])), list(map(_advice_of, stored["advice"]))
            except (ValueError, TypeError, LookupError, RecursionError):
                continue
            yield batch


def _advice_of(stored: dict[str, Any]) -> Advice:
    advice = Advice(**stored)
    for name, default in Advice._field_defaults.items():
        if isinstance(default, str) and not isinstance(getattr(advice, name), str):
            raise TypeError(name)
    return advice._replace(
        verb=str(advice.verb),
        thoughts=tuple(map(str, advice.thoughts)),
        paths=tuple(map(str, advice.paths)),
        keywords=tuple(map(str, advice.keywords)),
        guards=tuple(Guard(*guard) for guard in advice.guards),
        at=float(advice.at),
    )
