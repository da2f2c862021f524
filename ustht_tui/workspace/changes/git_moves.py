"""Telling what git did to a file from what was edited, by the log of where HEAD has been."""

import io
import os
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ustht_tui.files.document import checksum, signature_of
from ustht_tui.files.git import Checkout
from ustht_tui.workspace.changes.carry import carried, same_text
from ustht_tui.workspace.changes.copies import Copy

_COMMITS = (b"commit:", b"commit (amend)", b"commit (initial)")  # these record what was edited here
_GIT_SECONDS = 20
_STASHED_UNTRACKED = "refs/stash^3"


class Move(NamedTuple):
    old: str
    new: str
    is_commit: bool


class Moves:
    """Made before the files are read, so that no move is taken for done whose files weren't seen."""

    def __init__(self, checkout: Checkout) -> None:
        self.checkout, self.is_at_work = checkout, checkout.is_at_work
        self.log = checkout.git_dir / "logs/HEAD"
        self._moves: list[Move] = []
        with suppress(OSError, ValueError):
            for line in self.log.read_bytes().splitlines() if self.log.is_file() else ():
                old, new, _ = line.split(b" ", 2)
                is_commit = line.partition(b"\t")[2].startswith(_COMMITS)
                self._moves.append(Move(old.decode(), new.decode(), is_commit))

    @property
    def mark(self) -> list[Any]:
        """How far the log has been followed."""
        return [len(self._moves), self._moves[-1].new if self._moves else ""]

    def _since(self, count: int, commit: str) -> list[Move]:
        """Moves of one kind in a row count as one: a rebase takes local commits away and brings them back."""
        ends = [move.new for move in self._moves]
        if count and ends[count - 1 : count] != [commit]:  # git has pruned the log, or it is a new clone
            if commit not in ends:
                return [Move(commit, ends[-1], False)] if ends else []
            count = len(ends) - ends[::-1].index(commit)
        spans: list[Move] = []
        for move in self._moves[count:]:
            if spans and spans[-1].is_commit == move.is_commit:
                spans[-1] = spans[-1]._replace(new=move.new)
            else:
                spans.append(move)
        return spans

    def follow(self, files: dict[Path, tuple[Copy, bytes | None]], marks: dict[str, Any]) -> dict[Path, Copy]:
        """Each reviewed copy, with what git has done to its file since the mark. `files` has their contents now."""
        if not self._moves:
            return {path: copy for path, (copy, _) in files.items()}
        spans = self._since(*marks.get(str(self.checkout.top), (0, "")))
        commits = {self._moves[-1].new, _STASHED_UNTRACKED, *(end for span in spans for end in span[:2])}
        commits.update(copy.shelved_from for copy, _ in files.values() if copy.shelved_from)
        stored = self._read([(commit, path) for path in files for commit in commits])
        return {
            path: self._followed(path, copy, data, spans, {c: stored.get((c, path)) for c in commits})
            for path, (copy, data) in files.items()
        }

    def _followed(
        self, path: Path, copy: Copy, data: bytes | None, spans: list[Move], at: dict[str, bytes | None]
    ) -> Copy:
        head, reviewed = self._moves[-1].new, copy.data
        for span in spans:
            old, new = at[span.old], at[span.new]
            if old != new and span.is_commit:
                if not same_text(new, reviewed):
                    copy = copy._replace(committed=str(checksum(new)))
            elif old != new and copy.is_whole and copy.committed != str(checksum(new)):
                copy = copy.holding(reviewed := carried(old, new, reviewed))
                if copy.committed == str(checksum(old)) and not same_text(new, reviewed):
                    copy = copy._replace(committed=str(checksum(new)))
        if copy.is_whole and same_text(reviewed, data):
            return copy.holding(data)
        if copy.shelved_from and same_text(carried(at[copy.shelved_from], copy.shelved, reviewed), data):
            return Copy.of(data, copy.mode)
        if not same_text(at[head], data) or copy.committed == str(checksum(at[head])):
            return copy
        if data is None:
            put_back = at[_STASHED_UNTRACKED] is not None and same_text(at[_STASHED_UNTRACKED], reviewed)
        else:
            put_back = bool((signature := signature_of(path)) and self.checkout.has_seen(signature))
        if put_back and reviewed is not None:
            return copy.holding(data)._replace(shelved_from=head, shelved=reviewed)
        return copy.holding(data) if put_back else copy

    def _read(self, wanted: list[tuple[str, Path]]) -> dict[tuple[str, Path], bytes]:
        """Without git nothing is found, and every difference waits."""
        top = self.checkout.top
        wanted = [(commit, path) for commit, path in wanted if "\n" not in str(path)]
        asked = "".join(f"{commit}:{path.relative_to(top).as_posix()}\n" for commit, path in wanted)
        environment = {name: value for name, value in os.environ.items() if name != "GIT_DIR"}
        found = {}
        with suppress(OSError, subprocess.TimeoutExpired):
            ran = subprocess.run(
                ["git", "-C", str(top), "cat-file", "--batch=%(objectsize)"],
                input=os.fsencode(asked),
                capture_output=True,
                timeout=_GIT_SECONDS,
                env=environment | {"GIT_NO_LAZY_FETCH": "1"},  # a partial clone would go to the network
            )
            answers = io.BytesIO(ran.stdout)
            for key in wanted:
                if (size := answers.readline().strip()).isdigit():
                    found[key] = answers.read(int(size) + 1)[:-1]
        return found
