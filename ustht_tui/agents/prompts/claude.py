"""Claude Code sends a scheduled prompt to the hook as if it had just been typed."""

from collections.abc import Iterator
from pathlib import Path

from ustht_tui.agents.prompts.logs import parse, read_bytes, records_from_end, records_in
from ustht_tui.agents.transcripts.events import inner, word
from ustht_tui.agents.transcripts.records import Record

_SCHEDULING_TOOLS = ("CronCreate", "ScheduleWakeup")
_LASTING_TASKS = ".claude/scheduled_tasks.json"


def is_scheduled(prompt: str, transcript: str | None, folder: Path) -> bool:
    """Whether the agent scheduled these words, in this conversation or as a task of the project."""
    return any(word(task, "prompt").strip() == prompt.strip() for task in _tasks(transcript, folder))


def _tasks(transcript: str | None, folder: Path) -> Iterator[Record]:
    lasting = parse(read_bytes(folder / _LASTING_TASKS))
    if isinstance(lasting, dict):
        yield from records_in(lasting.get("tasks"))
    if not transcript:
        return
    for tool in _SCHEDULING_TOOLS:
        for record in records_from_end(Path(transcript), holding=f'"{tool}"'.encode()):
            for part in records_in(inner(record, "message").get("content")):
                if part.get("name") == tool:
                    yield inner(part, "input")
