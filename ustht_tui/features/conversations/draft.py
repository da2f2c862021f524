"""The text that one hook call gives an agent, and the keys by which its entries are remembered."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ustht_tui.agents.adapter import Agent
from ustht_tui.messages import Message
from ustht_tui.text.typed import CLOSING, OPENING, as_block, escape_marks

MAX_LINE = 600  # characters of an entry that is only pointed at
_RESERVE = 600  # for saying what was left out, and what was captured
_QUOTED_CHARACTERS = 200  # of a captured sentence, which the agent has whole in the prompt


class Carrier(NamedTuple):
    """What our hooks can deliver at one event."""

    parts: int  # how many hooks answer it
    cap: int  # for each, as the agent counts


class Draft:
    """A text that grows within the agent's cap. It is in the store's language, like the brief."""

    def __init__(self, language: str, agent: Agent, carrier: Carrier | None = None) -> None:
        self.lines: list[str] = []
        self.told: dict[str, str] = {}  # texts by `source:id`
        self.language = language
        self.carrier = carrier or Carrier(1, agent.hooks.cap)
        self.later: list[Draft] = []  # the further parts of a long brief, for the event's other hooks
        self._agent = agent

    @property
    def parts(self) -> list["Draft"]:
        return [self, *self.later]

    def new_part(self) -> "Draft":
        """An empty draft with the same cap."""
        return Draft(self.language, self._agent, self.carrier)

    @property
    def text(self) -> str:
        if not self.lines:
            return ""
        return as_block(self.lines)

    @property
    def free(self) -> int:
        """How much more fits."""
        return self.carrier.cap - self.size([OPENING, *self.lines, CLOSING]) - _RESERVE

    @property
    def room(self) -> int:
        """How much a list other than the brief may take. It stays short even where the agent has no cap."""
        return min(self.free, self._agent.hooks.cap)

    def size(self, lines: Iterable[str]) -> int:
        """As the agent counts toward its cap: in bytes, or in UTF-16 units."""
        text = escape_marks("\n".join([*lines, ""]))
        if self._agent.hooks.counts_bytes:
            return len(text.encode())
        return len(text.encode("utf-16-le")) // 2

    def add(self, code: str, /, **values: object) -> None:
        """Add a sentence, which may name the command as `{ustht}` and the skill as `{call}`."""
        from ustht_tui.features.setup import program

        sentence = Message(code, ustht=program.as_typed(self._agent), call=self._agent.call, **values)
        self.lines.append(sentence.render(self.language))

    def add_other_spelling(self) -> None:
        """Add how to type ustht by its path, if the agent's shell may not find it by name."""
        from ustht_tui.agents.setup import setup_of
        from ustht_tui.features.setup import program

        if setup_of(self._agent).may_lose_path and program.as_typed(self._agent) == "ustht":
            self.add("reach.by_path", path=program.typed_path(self._agent))

    def add_list(self, title: str, texts: Sequence[str], room: int) -> int:
        """Add as many texts as fit in `room`, under the message `title`. Returns how many did."""
        items: list[str] = []
        for text in texts:
            item = _list_item(text)
            room -= self.size([item])
            if room < 0:
                break
            items.append(item)
        if items:
            self.lines += [Message(title).render(self.language), *items]
        return len(items)

    def add_quotations(self, captured: Sequence[str]) -> None:
        """Add what was captured. As list items, it would read as entries in force."""
        for number, text in enumerate(captured):
            quoted = "> " + " ".join(text.split())
            if len(quoted) > _QUOTED_CHARACTERS:
                quoted = quoted[:_QUOTED_CHARACTERS] + "…"
            if self.size([quoted]) > self.room:
                self.add("hooks.more_captured", count=len(captured) - number)
                break
            self.lines.append(quoted)


def _list_item(text: str) -> str:
    first, *following = text.splitlines() or [""]
    if not following:
        return f"- {first}"
    from ustht_tui.store.format.spans import indented

    return "\n".join([f"- {first}", *indented(following)])


def key_of(id: str, source: str = "mdbase") -> str:
    """`source:id`. Repeats of an entry are one thing to an agent, so their number is dropped."""
    if source == "mdbase":
        id = id.partition("-")[0]
    return f"{source}:{id}"


def with_topic(topic: str, text: str) -> str:
    """An entry after the headings above it, which may turn its meaning round."""
    if not topic:
        return text
    from ustht_tui.text.secrets import for_agents

    return f"{for_agents(topic)}: {text}"
