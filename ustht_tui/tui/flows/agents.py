"""Watching the agents at work, and setting one up."""

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.features.conversations.conversation import Conversation
from ustht_tui.features.conversations.presence import is_live
from ustht_tui.features.setup import health
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.list_dialog import ListDialog, Verb
from ustht_tui.tui.flows import commands
from ustht_tui.tui.host import Host

Row = Conversation | health.Setup


def _draw(row: Row, width: int) -> Text:
    """The line of a conversation, or of an agent's setup."""
    if not isinstance(row, Conversation):
        title = styled.line(f"  {row.agent.title}", "" if row.hook_files else "muted")
        return styled.columns(title, styled.line(row.sentence, "muted"), width)
    sign = Text("○ ", "muted")
    when = health.short_when(row.seen)
    if is_live(row):
        sign = Text("● ", "good")
        when = f"{say('hooks.live')} · {when}"
    return styled.columns(sign + styled.line(health.about(row)), styled.line(when, "muted"), width)


def _explain(row: Row) -> list[RenderableType]:
    """The detail under the list: a setup's advice and hook files, or what a conversation was told, latest first."""
    if not isinstance(row, Conversation):
        advice = [styled.text(obstacle.message, "warning") for obstacle in row.obstacles]
        paths = dict.fromkeys([*(obstacle.path for obstacle in row.obstacles), *row.hook_files])
        files = [styled.text(path, "muted") for path in paths if path]
        return [*(advice or [styled.text(Message("watch.about_hooks"))]), *files]
    blocks: list[RenderableType] = []
    codes = {"prompt": "watch.at_prompt", "tool": "events.at_tool"}
    for told in reversed(row.tellings):
        occasion = Message(codes.get(told.occasion, "watch.at_start"))
        title = Message(
            "watch.telling", when=health.short_when(told.at), occasion=occasion, tokens=told.tokens
        )
        lines = told.text.split("\n")[1:-1]  # without the tags around them
        blocks += [styled.text(title, "heading"), *map(styled.text, lines), Text()]
    return blocks or [styled.text(Message("watch.told_nothing"), "muted")]


async def _set_up(app: Host, tool: str) -> None:
    """Preview installing a tool's hooks with instant capture, and do it on a yes."""
    words = ["agent", "install", tool, "--instant"]
    await commands.confirm(app, Message("watch.set_up_title", title=health.title_of(tool)), words)


async def do_agents(app: Host) -> None:
    """List the conversations and the agents' setups, live, with keys to install and to uninstall."""
    agents = app.agent_sync
    assert agents, "loading ends before any flow starts"
    dialog: ListDialog[Row] = ListDialog(Message("keys.agents"), _draw, _explain)

    def fill() -> None:
        """List the conversations and setups as last read. `AgentSync` calls this after each of its reads."""
        if not dialog.is_closed:
            dialog.fill([*agents.conversations, *agents.setups], "")

    def tool() -> str:
        """The name of the tool under the cursor."""
        row = dialog.rows.current
        if row is None:
            raise Refusal("app.nothing_here")
        return row.tool if isinstance(row, Conversation) else row.agent.name

    async def install() -> None:
        await _set_up(app, tool())

    async def uninstall() -> None:
        await commands.confirm(app, Message("watch.take_out"), ["agent", "uninstall", tool()])

    async def read() -> None:
        """Read the setups and conversations again, once a dialog on top of the list has closed."""
        agents.read()

    dialog.verbs = [
        Verb("new", Message("watch.set_up"), install),
        Verb("delete", Message("watch.take_out"), uninstall),
    ]
    dialog.after_nested = read
    agents.listener = fill
    await app.ask(dialog)
    agents.read()
