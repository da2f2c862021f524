"""A run of `assist`: what it would send, and sending it a batch at a time."""

from collections import defaultdict
from typing import NamedTuple

from ustht_tui.agents.registry import KNOWN_AGENTS
from ustht_tui.features.assist import conversations, inbox, rules
from ustht_tui.features.assist.advice import AdviceLog
from ustht_tui.features.assist.answer import read_answer
from ustht_tui.features.assist.asking import JUDGES, ask, program_of
from ustht_tui.features.assist.batch import Batch
from ustht_tui.features.assist.outgoing import Outgoing
from ustht_tui.files.state import locked, make_private_folder
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.session import Progress, Session

JOBS = {"inbox": inbox.batches, "rules": rules.batches, "conversations": conversations.batches}


class Run(NamedTuple):
    job: str
    batches: list[Batch]
    log: AdviceLog
    notices: list[Message]

    def require_programs(self) -> None:
        for tool in dict.fromkeys(batch.tool for batch in self.batches):
            if not program_of(tool):
                raise Refusal("assist.missing", tool=JUDGES[tool].title, program=tool)

    def preview(self) -> list[Message]:
        """Which tool gets what, and about how many tokens."""
        by_tool: dict[str, list[Batch]] = defaultdict(list)
        for batch in self.batches:
            by_tool[batch.tool].append(batch)
        lines = []
        for tool, batches in by_tool.items():
            title = JUDGES[tool].title
            what = Message(f"assist.what_{self.job}", count=sum(len(batch.asked) for batch in batches))
            tokens = round(sum(batch.tokens for batch in batches), -2)
            lines.append(
                Message("assist.gets", tool=title, what=what, count=len(batches), tokens=f"{tokens:,}")
            )
            others = {typed_to for batch in batches for typed_to in batch.quotes_from} - {tool}
            for other in sorted(others):
                lines.append(Message("assist.gets_others", tool=title, other=KNOWN_AGENTS[other].title))
        return lines

    def send(self, progress: Progress) -> list[Message]:
        """Ask about each batch, and keep its answer at once. Returns notices. It touches no store."""
        make_private_folder(self.log.path.parent)
        unsound = 0
        with locked(self.log.path.with_suffix(".lock"), seconds=1):
            asked = self.log.asked()  # another run may have finished since the preview
            batches = [batch for batch in self.batches if not asked.issuperset(batch.asked.values())]
            for done, batch in enumerate(batches):
                progress(Message("assist.asking", tool=JUDGES[batch.tool].title), done, len(batches))
                try:
                    answer = read_answer(batch, ask(batch.tool, batch.request))
                except Refusal as refusal:
                    if not done:
                        raise
                    raise Refusal("assist.stopped", why=refusal.message, count=done) from refusal
                self.log.add(answer.judged, answer.advice)
                unsound += answer.unsound
        if unsound:
            return [Message("assist.unsound", count=unsound)]
        return []


def prepare(session: Session, job: str, tool: str | None = None, *, others: bool = False) -> Run:
    """Make the requests for all that hasn't been asked about. Nothing is sent or written."""
    outgoing = Outgoing(session, tool, others)
    batches = list(JOBS[job](outgoing))
    return Run(job, batches, AdviceLog(session), outgoing.notices)
