"""Gemini CLI's event is the same for a typed message, a command's expansion and a hook's reason to go on.

In a terminal it first logs each typed message in `logs.json`. Only that has the `/ustht` of `/ustht ignore start`,
which the event drops. With `--prompt` it logs nothing, and the one message comes before any reply.
"""

from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.prompts.logs import parse, read_bytes, records_from_end, records_in
from ustht_tui.agents.tools import GEMINI
from ustht_tui.agents.transcripts.events import inner, time_of, word
from ustht_tui.agents.transcripts.gemini import without_additions


def typed_message(prompt: str, conversation: str, transcript: str | None, folder: Path) -> str:
    """What the person typed for this prompt, or "" if it is a hook's."""
    prompt = without_additions(prompt)
    if not transcript:
        return prompt
    latest = _latest_reply_or_start(Path(transcript))
    logged = records_in(parse(read_bytes(Path(transcript).parent.parent / "logs.json")))
    for record in reversed(logged):
        if (time_of(record) or 0) < latest.at:
            break
        if word(record, "sessionId") == conversation or word(record, "message") == prompt:
            return word(record, "message")
    in_terminal = any(word(record, "sessionId") == conversation for record in logged)
    if latest.is_reply and (in_terminal or _has_end_of_turn_hook(folder)):
        return ""
    return prompt


class _Moment(NamedTuple):
    at: float
    is_reply: bool


def _latest_reply_or_start(transcript: Path) -> _Moment:
    updated = None  # a resume's record has no time, so that of the next write stands in
    for record in records_from_end(transcript):
        if word(record, "type") == "gemini" and isinstance(record.get("content"), str):
            return _Moment(time_of(record) or 0, is_reply=True)
        settings = inner(record, "$set")
        if "sessionId" in settings:
            return _Moment(updated or transcript.stat().st_mtime, is_reply=False)
        updated = time_of(settings, "lastUpdated") or updated
    return _Moment(0, is_reply=False)


def _has_end_of_turn_hook(folder: Path) -> bool:
    """Without one no prompt is a hook's. That matters in an editor, which sends many and logs none."""
    files = [folder / GEMINI.hooks.shared_file, GEMINI.home / "settings.json"]
    files += GEMINI.home.glob("extensions/*/hooks/hooks.json")
    return any(b'"AfterAgent"' in read_bytes(path) for path in files)
