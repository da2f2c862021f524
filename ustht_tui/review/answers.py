"""The answers that a store remembers, in `.tui/`. They are kept as keys, which hold no text."""

from pathlib import Path
from typing import NamedTuple

from ustht_tui.files.answer_file import AnswerFile
from ustht_tui.files.disk import confine
from ustht_tui.files.document import read_document
from ustht_tui.files.plan import Kind
from ustht_tui.store.store import Store


class RememberedAnswers(NamedTuple):
    """One kind of answer, and the file that holds it in each store."""

    file_name: str
    undo_as: Kind  # if the file has changed since, "text" makes an undo refuse, and "derived" makes it skip the file

    def path(self, store: Store) -> Path:
        return store.journal.state / self.file_name

    def read(self, store: Store) -> AnswerFile:
        """The file as it is now. Refuses one that can't be read, or that is a link."""
        path = self.path(store)
        confine(path, store.root)
        return AnswerFile(read_document(path), self.undo_as)


# The key of each proposal that was rejected in resort.
REJECTED_PROPOSALS = RememberedAnswers("dismissed", "text")
# The key of each wording that was rejected in harvest.
REJECTED_WORDINGS = RememberedAnswers("harvest-rejected", "text")
# A hash of each wording that was imported, so that one which the person then deleted isn't imported again.
IMPORTED_WORDINGS = RememberedAnswers("imported", "derived")
