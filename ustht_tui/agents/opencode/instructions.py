"""The instruction files that OpenCode loads. It follows no imports."""

import glob
import os
from collections.abc import Sequence
from pathlib import Path

from ustht_tui.agents.adapter import AGENTS_FILE
from ustht_tui.agents.claude import CLAUDE, MAIN_FILE
from ustht_tui.agents.loading.chain import YOURS, Chain
from ustht_tui.agents.loading.settings import Layers, down_to, strings
from ustht_tui.agents.opencode import OPENCODE
from ustht_tui.messages import Message

_NAMES = (AGENTS_FILE, MAIN_FILE, "CONTEXT.md")  # the first that it finds hides the others
_SETTINGS = ("opencode.json", "opencode.jsonc")


def load(chain: Chain) -> None:
    """Add to `chain` the person's file, the project's, and those that the settings list."""
    personal = list(filter(chain.has, (OPENCODE.home / AGENTS_FILE, CLAUDE.home / MAIN_FILE)))
    for path in personal[:1]:
        chain.add(path, YOURS)
    for path in personal[1:]:
        chain.skip(path, Message("context.hidden", file=chain.short(personal[0])))
    _add_first_name(chain, down_to(chain.start))
    _add_listed(chain)
    for folder in chain.below:
        _add_first_name(chain, [folder])


def _add_first_name(chain: Chain, folders: Sequence[Path]) -> None:
    """Add these folders' files of the first name that any of them has."""
    found = [folder / name for name in _NAMES for folder in folders if chain.has(folder / name)]
    for path in found:
        if path.name == found[0].name:
            chain.add(path, chain.place(path.parent), chain.when(path.parent))
        else:
            chain.skip(path, Message("context.hidden", file=chain.short(found[0])))


def _add_listed(chain: Chain) -> None:
    """Add the files that match `instructions` in any settings. A glob counts from each folder up to the root."""
    folders = down_to(chain.start)
    with_settings = [OPENCODE.home, *folders, *(folder / OPENCODE.folder for folder in folders)]
    settings = Layers((folder / name for folder in with_settings for name in _SETTINGS), comments=True)
    for file, patterns in settings.each("instructions").items():
        reason = Message("context.listed_in", file=chain.short(file))
        for pattern in map(os.path.expanduser, strings(patterns)):
            for folder in folders:
                for name in sorted(glob.glob(pattern, root_dir=folder, recursive=True)):
                    chain.add(folder / name, reason)
