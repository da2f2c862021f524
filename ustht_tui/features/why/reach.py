"""What a new conversation of each agent would get, given whether its hooks run."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ustht_tui.agents.adapter import Agent
from ustht_tui.agents.registry import AGENTS, KNOWN_AGENTS
from ustht_tui.features.conversations.delivery import Fate, decide_fates, unreadable_files
from ustht_tui.features.conversations.draft import key_of
from ustht_tui.features.recall import queries
from ustht_tui.features.recall.index import Index
from ustht_tui.features.recall.queries import InForce
from ustht_tui.features.setup.health import is_on_this_machine
from ustht_tui.features.setup.installed import installed_hooks
from ustht_tui.features.setup.obstacles import Obstacle, obstacles
from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.session.session import Session
from ustht_tui.text.judging.identity import identity_key, wording_key

if TYPE_CHECKING:
    from ustht_tui.features.why.lines import LoadedLines


class _Rules(NamedTuple):
    """What is read of the stores, once for all agents."""

    entries: Sequence[InForce]
    hold: bool  # not while the skill is off
    unreadable: set[Path]
    wording_key: Callable[[str], str]  # cached, since each agent's files are searched for the same entries


class Reach:
    """How the entries in force reach one agent. It is read once, and then answers without the store."""

    def __init__(self, session: Session, agent: Agent, rules: _Rules) -> None:
        self.agent = agent
        self._start = session.start
        self._wording_key = rules.wording_key
        events = _hooked_events(session, agent)
        self.is_set_up = bool(events)
        self.follows_files = agent.hooks.before_tool_event in events  # its hooks see which files it touches
        in_the_way = [Obstacle(Message("why.skill_off"))]
        if rules.hold:
            in_the_way = obstacles(session, agent)
        # Why no hook tells it anything, and else why they may not tell it all. Each ends with its mend.
        self.obstacle = next((each.message for each in in_the_way if each.blocks_all), None)
        self.caveat = next((each.message for each in in_the_way if not each.is_hint), None)
        self.unreadable = rules.unreadable
        delivery = decide_fates(session, agent, rules.entries)
        self.room = delivery.room
        self.stale = delivery.stale
        self._personal_fates = [fate for fate in delivery.fates if fate.entry.personal]
        self.fates: dict[str, Fate] = {}  # by `source:id`
        for fate in delivery.fates:
            key = key_of(fate.entry.id)
            if key not in self.fates or self.fates[key].delivery == "on-demand":  # one of two repeats will do
                self.fates[key] = fate

    @cached_property
    def _personal(self) -> dict[str, Fate]:
        return {identity_key(fate.entry.text): fate for fate in self._personal_fates}

    def fate_as_personal(self, told: str) -> Fate | None:
        """The fate of the personal rule that is told in place of a project's with these words."""
        return self._personal.get(identity_key(told))

    @cached_property
    def lines(self) -> "LoadedLines":
        """Its instruction files."""
        from ustht_tui.agents.loading.readers import chain_of
        from ustht_tui.features.why.lines import LoadedLines

        return LoadedLines(chain_of(self.agent.name, self._start).rows, self._wording_key)

    @cached_property
    def left_out(self) -> set[str]:
        """The keys of the entries that its hooks have no room for, and that none of its files says."""
        if self.obstacle:
            return set()
        crowded_out = {key: fate.entry for key, fate in self.fates.items() if fate.delivery == "on-demand"}
        return {key for key, entry in crowded_out.items() if not self.lines.arrives(entry.text)}

    def read_files(self) -> None:
        """Read now what would otherwise be read when it is first asked for."""
        _ = (self.lines.wordings, self.left_out)

    @property
    def more_room(self) -> Message:
        """The step that lets the brief hold more."""
        if self.room.is_short:
            return Message("why.install_again", tool=self.agent.name)
        return Message("why.raise_budget")


def is_set_up(session: Session, agent: Agent) -> bool:
    """Whether our hooks are installed for the agent, working or not."""
    return bool(_hooked_events(session, agent))


def _hooked_events(session: Session, agent: Agent) -> set[str]:
    return {hook.event for hook in installed_hooks(session.folder, agent)}


def agents_in_use(session: Session) -> list[Agent]:
    """The agents that are set up in the project, or that the person has."""
    return [
        agent for agent in KNOWN_AGENTS.values() if is_set_up(session, agent) or is_on_this_machine(agent)
    ]


def reaches(session: Session, agents: Sequence[Agent]) -> list[Reach]:
    """Read what each of these agents would get. Read the store first."""
    if not agents:
        return []
    entries = queries.in_force(Index.of(session))
    stores = [each.read_store() for each in session.each_store()]
    unreadable = {store.root / name for store in stores for name in unreadable_files(store)}
    rules = _Rules(entries, session.rules_hold(), unreadable, cache(wording_key))
    return [Reach(session, agent, rules) for agent in agents]


def crowding(found: Sequence[Reach]) -> Iterator[Message]:
    """A sentence on how many entries are left for on demand, with the mend. Agents that fare alike share one."""
    titles: dict[tuple[int, Message], list[str]] = {}
    for reach in found:
        if reach.left_out:
            titles.setdefault((len(reach.left_out), reach.more_room), []).append(reach.agent.title)
    for (count, more_room), names in titles.items():
        yield Message("why.crowded", titles=", ".join(names), count=count, more_room=more_room)


def hooked_reaches(session: Session, tools: Iterable[str] = AGENTS) -> list[Reach]:
    """What those of the agents that have our hooks would get. It is nothing without a store that can be read."""
    hooked = [KNOWN_AGENTS[tool] for tool in tools if is_set_up(session, KNOWN_AGENTS[tool])]
    if hooked:
        with suppress(Refusal):
            session.read_store()
            return reaches(session, hooked)
    return []


def crowding_problems(session: Session) -> list[Problem]:
    """The doctor's warnings that entries are left for on demand."""
    return [Problem("warning", message) for message in crowding(hooked_reaches(session))]


def left_out(found: Sequence[Reach]) -> set[str]:
    """The keys of the entries that are left for on demand for any of the agents."""
    return {key for reach in found for key in reach.left_out}
