"""Telling what git did to a file from what was edited, by the log of where HEAD has been."""

from pathlib import Path
from typing import Any

from ustht_tui.files.document import checksum, signature_of
from ustht_tui.files.git import Checkout
from ustht_tui.files.git_objects import read_objects
from ustht_tui.files.reflog import Move, Reflog, log_file
from ustht_tui.review.library.carry import carried, same_text
from ustht_tui.review.library.copies import Copy

_STASHED_UNTRACKED = "refs/stash^3"


class Moves:
    """Made before the files are read, so that no move is taken for done whose files weren't seen."""

    def __init__(self, checkout: Checkout) -> None:
        self.checkout = checkout
        self.is_at_work = checkout.is_at_work
        self.log = log_file(checkout)
        self._reflog = Reflog(checkout)
        self._moves = self._reflog.moves

    @property
    def mark(self) -> list[Any]:
        """How far the log has been followed."""
        return self._reflog.mark

    def follow(self, files: dict[Path, tuple[Copy, bytes | None]], marks: dict[str, Any]) -> dict[Path, Copy]:
        """Each reviewed copy, with what git has done to its file since the mark. `files` has their contents now."""
        if not self._moves:
            return {path: copy for path, (copy, _) in files.items()}
        spans = self._reflog.since(*marks.get(str(self.checkout.top), (0, "")))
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
            if old != new and span.kind == "commit":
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
        names = {(commit, path): f"{commit}:{path.relative_to(top).as_posix()}" for commit, path in wanted}
        stored = read_objects(top, list(names.values()))
        return {key: stored[name] for key, name in names.items() if name in stored}
