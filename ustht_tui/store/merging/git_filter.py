"""Setting up the clean filter by which git leaves out a private thought that an agent filed in mdbase.

It is two local settings: `filter.ustht.clean` in the repository's config, and a line in `.git/info/attributes`.
Git doesn't require the filter, and the command falls back on `cat`, so neither harms a repository without ustht.
"""

import os
import re
import shlex
import sys
import zlib
from contextlib import suppress
from pathlib import Path

from ustht_tui.config.places import state_folder
from ustht_tui.files import disk
from ustht_tui.files.document import read_bytes
from ustht_tui.files.git import Checkout
from ustht_tui.messages import Message, Refusal
from ustht_tui.store.format.layout import ATTRIBUTES
from ustht_tui.store.merging import sharing
from ustht_tui.store.store_files import FOLDER, StoreFiles

ALL_REVIEWED = "all-reviewed"  # in `.tui/`: nothing waits in a dimension file that is older than this
_SETTING = "filter.ustht.clean"
_SECTION = b'[filter "ustht"]'
_ATTRIBUTE = b" filter=ustht "


def _command() -> str:
    """The filter, for git's shell. It starts Python only for a file in which something may wait."""
    program = shlex.join([sys.executable, "-P", "-m", "ustht_tui.hook.clean_filter"])
    # An editor's git may not have the shell's variables.
    program = f"XDG_STATE_HOME={shlex.quote(str(state_folder().parent))} {program}"
    steps = [
        "file=%f",
        f'store="${{file%%{FOLDER}/mdbase/*}}{FOLDER}"',
        f'[ "$store/.tui/{ALL_REVIEWED}" -nt "$file" ] && exec cat',
        '[ -d "$store/raw" ] || [ -d .git ] || exec cat',  # a new worktree
        # Unless it was killed, a program that failed has not read its input.
        f'{program.replace("%", "%%")} "$file" 2>/dev/null || {{ [ $? -lt 128 ] && cat; }}',
    ]
    return "; ".join(steps)


def set_up(store: StoreFiles) -> list[Message]:
    """Add or update the filter, if the store has a private inbox. Returns a notice when it is added.

    Where git's folder can't be written, as in a sandbox, it does nothing.
    """
    checkout = store.checkout
    if not (checkout and os.access(checkout.common_dir, os.W_OK) and _has_private_inbox(store)):
        return []
    with suppress(OSError, Refusal):
        lines = _contents(_attributes(checkout)).splitlines()
        line = _line(store, checkout)
        if line in lines and _SECTION in _contents(checkout.common_dir / "config"):
            return []
        was_set_up = _remove_line(store, checkout)
        if _has_another_filter(store) or not _configure(checkout, "--replace-all", _SETTING, _command()):
            return []
        # First, so that a line of the person's own overrides it.
        _write_attributes(checkout, line + b"\n" + _contents(_attributes(checkout)))
        if not was_set_up:
            return [Message("withheld.filter_added")]
    return []


def take_back(store: StoreFiles) -> None:
    """Remove the store's line, and the setting unless another store in the repository uses it."""
    checkout = store.checkout
    with suppress(OSError, Refusal):
        if checkout and _remove_line(store, checkout) and _ATTRIBUTE not in _contents(_attributes(checkout)):
            _configure(checkout, "--remove-section", _SETTING.rpartition(".")[0])


def _has_private_inbox(store: StoreFiles) -> bool:
    if store.is_personal or sharing.level_of(store) != sharing.APPROVED:
        return False
    if sharing.is_guarded(store):
        return True
    return bool(disk.names_in(store.root / "raw")) and sharing.recorded_level(store) == sharing.APPROVED


def _pattern(store: StoreFiles, checkout: Checkout) -> bytes:
    """The store's dimension files, as a pattern. A character that would need quoting is matched by `?`."""
    place = os.fsencode(store.root.relative_to(checkout.top).as_posix())
    return b"/%b/mdbase/**/*.md" % re.sub(rb'[\s"\\*\[]', b"?", place)


def _line(store: StoreFiles, checkout: Checkout) -> bytes:
    """The store's line of attributes. Its checksum changes when the command does, or the person's own filters."""
    details = store.root / "mdbase/details"
    folders = [folder for folder in (details, *details.parents) if folder.is_relative_to(checkout.top)]
    lines = [line for folder in folders for line in _contents(folder / ATTRIBUTES).splitlines()]
    filters = b"".join(line for line in lines if b"filter" in line)
    checksum = zlib.crc32(os.fsencode(_command()) + filters)
    return b"%b%bustht=%08x" % (_pattern(store, checkout), _ATTRIBUTE, checksum)


def _remove_line(store: StoreFiles, checkout: Checkout) -> bool:
    """Take the store's line out of the attributes, and say whether it was there."""
    lines = _contents(_attributes(checkout)).splitlines(keepends=True)
    others = [line for line in lines if not line.startswith(_pattern(store, checkout) + _ATTRIBUTE)]
    if others != lines:
        _write_attributes(checkout, b"".join(others))
    return others != lines


def _has_another_filter(store: StoreFiles) -> bool:
    """Whether mdbase goes through a filter already, such as one that encrypts it. A file can have only one."""
    from ustht_tui.files.git_command import read_git

    names = ["mdbase/backlog.md", "mdbase/details/rules.md", *store.dimension_names()]
    found = read_git(store.root, "check-attr", "filter", "--", *names)
    return not found.ok or any(not line.endswith(b": unspecified") for line in found.output.splitlines())


def _configure(checkout: Checkout, *words: str) -> bool:
    from ustht_tui.files.git_command import GitPolicy, run_git

    return run_git(checkout.top, "config", "--local", *words, policy=GitPolicy(may_write=True)).ok


def _attributes(checkout: Checkout) -> Path:
    return Path(os.path.realpath(checkout.common_dir / "info/attributes"))


def _write_attributes(checkout: Checkout, contents: bytes) -> None:
    if contents:
        disk.write_state(_attributes(checkout), contents)
    else:
        disk.remove(_attributes(checkout))


def _contents(path: Path) -> bytes:
    return read_bytes(path)[0] or b""
