"""What the hooks have done and what agents have proposed, read again whenever that changes."""

from ustht_tui.agents.adapter import Agent
from ustht_tui.agents.registry import AGENTS
from ustht_tui.features.conversations.log import HookLog
from ustht_tui.features.conversations.usage import Usage
from ustht_tui.features.resort.gathering import rejected_keys
from ustht_tui.features.resort.suggestions import path_of, waiting
from ustht_tui.features.setup import health
from ustht_tui.features.setup.strangers import is_unaccepted
from ustht_tui.files.watch import Watcher
from ustht_tui.messages import Problem
from ustht_tui.review.answers import REJECTED_PROPOSALS
from ustht_tui.review.proposal import Proposal
from ustht_tui.tui.sync.conversations import ConversationSync
from ustht_tui.tui.sync.display import Display
from ustht_tui.tui.sync.sources import SourceSync
from ustht_tui.tui.sync.timers import Timers, Wait

_HOOK_SECONDS = 0.2  # for a hook to finish writing


class AgentSync:
    """Holds the agents' setups, conversations and proposals, and watches the files that they come from."""

    def __init__(self, display: Display) -> None:
        self.display = display
        self.session = display.session
        self._timers = Timers(display)
        self.setups: list[health.Setup] = []
        self.to_set_up: Agent | None = None  # an installed agent to suggest, while none has hooks here
        self.is_unaccepted = False  # the store is a stranger's
        self.problems: list[Problem] = []
        self.conversations = ConversationSync(display)
        self.sources = SourceSync(display)
        self.usage: Usage = {}
        self.proposals: list[Proposal] = []
        self._log = HookLog(self.session.state)
        store = self.session.store
        paths = [self._log.folder, path_of(store), REJECTED_PROPOSALS.path(store)]
        self.watcher = Watcher(paths, self._files_changed, prompt=False)

    def _files_changed(self) -> None:
        """Called in the watcher's thread."""
        self.display.call_later(self.read_soon)

    def read_soon(self) -> None:
        """Read again in a moment, so that a hook can finish writing."""
        self._timers.start(Wait.HOOK_DONE, _HOOK_SECONDS, self.read)

    def read(self) -> None:
        """Read everything again, and show it."""
        self.setups = health.setups(self.session)
        self.problems = list(health.agent_problems(self.session, self.setups))
        self.is_unaccepted = is_unaccepted(self.session)
        self.to_set_up = None
        if self.session.store.exists and not any(setup.hook_files for setup in self.setups):
            self.to_set_up = next(filter(health.is_on_this_machine, AGENTS.values()), None)
        self.sources.note_heard(self._log.heard())
        self.usage = self._log.usage(self._log.conversations())
        self.read_proposals()
        self.display.reload.agents()

    def read_proposals(self) -> None:
        """Read the changes that agents have proposed, without those that the person rejected."""
        store = self.session.store
        self.proposals = []
        if path_of(store).exists():
            self.proposals = list(waiting(store, rejected_keys(self.session)))
