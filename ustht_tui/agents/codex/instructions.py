"""The instruction files that Codex loads: one a folder, up to a limit of bytes for all of them together."""

from pathlib import Path

from ustht_tui.agents.adapter import AGENTS_FILE
from ustht_tui.agents.codex import CODEX, OVERRIDE_FILE
from ustht_tui.agents.codex.settings import project_folders, settings_at
from ustht_tui.agents.loading.chain import YOURS, Chain
from ustht_tui.agents.loading.row import Row, When
from ustht_tui.agents.loading.settings import strings
from ustht_tui.messages import Message

_DEFAULT_BYTES = 32 * 1024


def load(chain: Chain) -> None:
    """Add to `chain` the person's file, then each folder's from the project's root to where Codex started.

    The project's files share one limit of bytes, past which they are cut.
    """
    settings = settings_at(chain.start)
    names = [OVERRIDE_FILE, AGENTS_FILE, *strings(settings.get("project_doc_fallback_filenames"))]
    limit = settings.get("project_doc_max_bytes")
    if not isinstance(limit, int) or limit < 0:
        limit = _DEFAULT_BYTES

    personal = [CODEX.home / OVERRIDE_FILE, CODEX.home / AGENTS_FILE]
    path = _choose(chain, [path for path in personal if chain.read(path).data.strip()])
    if path:
        chain.add(path, YOURS)
    room = limit
    in_project = project_folders(chain.start)
    for folder in dict.fromkeys([*in_project, *chain.folders]):
        path = _choose(chain, [folder / name for name in names if chain.has(folder / name)])
        if not path:
            continue
        if folder in chain.below:
            chain.skip(path, Message("context.elsewhere", folder=chain.short(folder)))
            continue
        if folder not in in_project:
            chain.skip(path, Message("reach.above_root", folder=chain.short(in_project[0])))
            continue
        data = chain.read(path).data
        if len(data) <= room:
            chain.add(path, chain.place(folder))
        else:
            chain.put(_cut_row(path, data, room, limit))
        if data.strip():
            room = max(0, room - len(data))


def _choose(chain: Chain, paths: list[Path]) -> Path | None:
    """The first of a folder's files. The others are listed as hidden by it."""
    if not paths:
        return None
    first, *others = paths
    for path in others:
        chain.skip(path, Message("context.hidden", file=first.name), hidden_by=first)
    return first


def _cut_row(path: Path, data: bytes, room: int, limit: int) -> Row:
    """The row of a file that is longer than the `room` that is left of the limit."""
    kept = data[:room].decode(errors="ignore")
    lost = data[room:].decode(errors="ignore")
    when: When = "start" if room else "never"
    reason = Message("context.over_bytes", count=limit - room + len(data), limit=limit)
    cut_line = kept.count("\n") + 1 if lost.strip() else None
    return Row(path, "instructions", when, reason, kept, lost, cut_line)
