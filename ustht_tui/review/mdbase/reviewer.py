"""Opening a store's ledger, and keeping it in step with the changes that go through ustht."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ustht_tui.config.places import project_state
from ustht_tui.files import disk
from ustht_tui.files.document import read_bytes
from ustht_tui.files.identity import has_inode, identity_of
from ustht_tui.files.plan import FileChange
from ustht_tui.files.reflog import log_file
from ustht_tui.messages import Refusal
from ustht_tui.review.mdbase import withheld, worktree_verdicts
from ustht_tui.review.mdbase.ledger import Ledger, ledger_folder
from ustht_tui.review.mdbase.look import Look, first_look, look_at
from ustht_tui.review.mdbase.requests import Requests
from ustht_tui.review.mdbase.versions import Delta
from ustht_tui.store.store import Store

_NAME_FILE = "ledger"  # in `.tui/`: each ledger's token and folder, for when the project is moved
_MAX_NAMED = 50  # one for each state folder, and each container may have its own
_RECEIPTS = "receipts"  # in `.tui/`: the person's changes, where the ledger couldn't be written


class Reviewer:
    """Compares a store with its ledger. Without `write`, what it finds isn't remembered."""

    def __init__(self, store: Store, *, write: bool) -> None:
        self.store = store
        self._write = write
        self._state = store.review_state
        self.folder = ledger_folder(self._state)
        self.receipts = store.journal.state / _RECEIPTS
        self._requests = Requests(project_state(store.project))
        self._is_locked = False

    def look(self) -> Look:
        """What waits in the store as it was last read."""
        with self.looking() as look:
            return look

    @contextmanager
    def looking(self) -> Iterator[Look]:
        """Look, and keep other processes from the ledger until it has been saved on leaving."""
        with ExitStack() as held:
            self._is_locked = self._lock(held)
            ledger = self._open()
            receipts = self._take_receipts(ledger)
            look = look_at(self.store, ledger, self._requests)
            if self._save(ledger):  # now, so that a change that fails or is killed can't cost the first look
                self._requests.use_up(look.sorted_in)
                worktree_verdicts.note(self.store.checkout, Delta(came=frozenset(look.sorted_in)))
                for path, delta in receipts.items():
                    worktree_verdicts.note(self.store.checkout, delta)
                    with suppress(OSError):
                        disk.remove(path)
            as_looked = (self.store.files, ledger.saved_checksum)
            yield look
            self._save(ledger)
        if self._write and as_looked == (self.store.files, ledger.saved_checksum):
            withheld.keep_up(self.store, look)

    def can_take_copies(self, look: Look, changes: dict[str, FileChange]) -> bool:
        """Whether the person's change to these files can be accepted without reading their entries, which is faster."""
        ledger = look.ledger
        if self.store.checkout and self.store.checkout.is_linked:  # its verdicts are recorded one by one
            return False
        is_open = look.waiting or ledger.committed or any(ledger.lost.values())
        is_open = is_open or any(request.pending for request in self._requests.all())
        as_reviewed = all(ledger.checksums.get(name) == c.document.checksum for name, c in changes.items())
        return self._is_locked and as_reviewed and not is_open and not ledger.files_beyond_copies

    def accept(self, ledger: Ledger, delta: Delta) -> None:
        """Count the person's change as reviewed. In an agent's sandbox, a receipt passes it to the next look."""
        ledger.accept(delta)
        if self._save(ledger):
            self._requests.use_up(delta.came)
            worktree_verdicts.note(self.store.checkout, delta)
        elif self._write and delta:
            receipt = json.dumps({"token": ledger.token, **delta.to_json()})
            self._write_in_store(self.receipts / f"{time.time_ns()}.json", receipt)

    def paths_behind(self, look: Look) -> list[Path]:
        """The files, besides mdbase and the ledger, whose change could make a look come out differently."""
        if self.store.journal.state.is_symlink():
            return []
        paths = [self.receipts]
        if look.waiting:
            paths.append(self._requests.folder)
        if look.waiting and self.store.checkout:
            paths.append(log_file(self.store.checkout))
        return paths

    def forget(self, wordings: set[str]) -> None:
        """For a purge: drop these wordings, and every copy that may hold an earlier one."""
        with self.looking() as look:
            for name in look.waiting.files:
                look.ledger.renew_copy(name, self.store.document(name).contents)
            look.ledger.forget(wordings)
        self.look()  # which takes them off the list of withheld thoughts

    def start_over(self) -> None:
        """Forget the ledger of an earlier store at this place."""
        with suppress(OSError):
            disk.remove(self.folder)

    def _lock(self, held: ExitStack) -> bool:
        """Take the ledger's lock for as long as `held` is open. Returns whether the ledger may be written."""
        if self._write:
            with suppress(OSError, Refusal):
                self._state.mkdir(parents=True, exist_ok=True, mode=0o700)
                self.folder.mkdir(exist_ok=True, mode=0o700)
                held.enter_context(disk.locked(self.folder / "lock"))
                return True
        with suppress(OSError, Refusal):
            held.enter_context(disk.locked(self.folder / "lock", shared=True))
        return False

    def _open(self) -> Ledger:
        """Load the store's ledger, bring it from where the project was, or start one with a first look.

        Where `.tui/` no longer names the ledger, the project's folder must be the same one. It also names unknown
        ones after ustht has run with another state folder, as in a container.
        """
        project = self.store.project
        named = self._named_in_store()
        ledger = Ledger.load(self.folder)
        if ledger and ledger.token in named:
            return ledger
        for token, folder_name in named.items():
            earlier = Ledger.load(ledger_folder(self._state.with_name(folder_name or "-")))
            if earlier and earlier.token == token:
                earlier.move_to(self.folder)
                earlier.identity = identity_of(project)
                return earlier
        if ledger and has_inode(project, ledger.identity):
            return ledger
        ledger = Ledger(self.folder)
        ledger.identity = identity_of(project)
        first_look(self.store, ledger)
        return ledger

    def _named_in_store(self) -> dict[str, str]:
        """The name of each ledger's state folder, by its token, as the store has them. The oldest is first."""
        named = {}
        for line in self._read_in_store(self.store.journal.state / _NAME_FILE).split("\n")[:_MAX_NAMED]:
            token, _, folder_name = line.partition(" ")
            if token and folder_name.isprintable() and folder_name == os.path.basename(folder_name):
                named[token] = folder_name
        return named

    def _name_in_store(self, ledger: Ledger) -> None:
        """Name the ledger, and leave the names of others: one may be the person's, out of a container's sight."""
        named = self._named_in_store()
        if named.get(ledger.token) == self._state.name:
            return
        others = [f"{token} {folder_name}" for token, folder_name in named.items() if token != ledger.token]
        lines = [*others[: _MAX_NAMED - 1], f"{ledger.token} {self._state.name}"]
        self._write_in_store(self.store.journal.state / _NAME_FILE, "\n".join(lines))

    def _take_receipts(self, ledger: Ledger) -> dict[Path, Delta]:
        """Apply the receipts to the ledger, and return each one's change by its file, to delete once that is saved.

        One without the ledger's token may have come with a clone, and counts for nothing.
        """
        paths = [self.receipts / name for name in disk.names_in(self.receipts) if name.endswith(".json")]
        taken = dict.fromkeys(paths, Delta())
        for path in paths:
            with suppress(ValueError, LookupError, TypeError, RecursionError):
                stored = json.loads(self._read_in_store(path))
                if stored["token"] == ledger.token:
                    taken[path] = Delta.from_json(stored)
                    ledger.accept(taken[path])
        return taken

    def _save(self, ledger: Ledger) -> bool:
        """Write the ledger, and name it in the store. Returns whether that was possible."""
        if not self._is_locked:
            return False
        try:
            ledger.save()
        except OSError:
            return False
        self._name_in_store(ledger)
        return True

    def _read_in_store(self, path: Path) -> str:
        with suppress(Refusal):
            disk.confine(path, self.store.root)
            return os.fsdecode(read_bytes(path)[0] or b"")
        return ""

    def _write_in_store(self, path: Path, text: str) -> None:
        with suppress(OSError, Refusal):
            disk.confine(path, self.store.root)
            self.store.journal.prepare()
            disk.write_state(path, os.fsencode(text))
