"""The commands that an agent may run, as MCP tools. None of them decides or publishes."""

from threading import Lock
from typing import Literal

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from ustht_tui import __version__
from ustht_tui.agents.running import OTHER, RunningAgent
from ustht_tui.commands.execution import run_words
from ustht_tui.features.setup.strangers import screen_for_command
from ustht_tui.messages import Refusal
from ustht_tui.session.session import Session
from ustht_tui.text.secrets import for_agents

_INSTRUCTIONS = (
    "ustht keeps this project's decisions, and the user reviews each one. Call `brief` before you start and follow it. "
    "Call `recall` for what bears on a task, and `add` with the user's exact words when they state a lasting decision."
)
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)


def _client(started_by: RunningAgent | None) -> RunningAgent:
    """The agent that started the server, or `OTHER` if that isn't certain."""
    if started_by is None or started_by.is_doubtful:
        return RunningAgent(OTHER)
    return started_by


def _command_words(name: str, texts: tuple[str, ...], flags: dict[str, object]) -> list[str]:
    """A command line. Flags that are None are left out, and texts follow `--`, so that they can't pass for flags."""
    words = name.split()
    for flag, value in flags.items():
        if value is not None:
            words.append(f"--{flag.replace('_', '-')}={value}")
    if texts:
        words += ["--", *texts]
    return words


def server_for(parent: Session) -> MCPServer:
    """The server for a project. Each tool runs one command, and its docstring is what the agent reads."""
    server = MCPServer("ustht", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
    one_at_a_time = Lock()

    def run(name: str, *texts: str, **flags: object) -> str:
        """Run a command and return its output. It gets a new session, since the settings may have changed."""
        session = Session(parent.start, readonly=parent.readonly)
        session.started_by = _client(parent.started_by)
        screen_for_command(session)
        try:
            with one_at_a_time, session.restricted(dry=parent.dry):
                result = run_words(session, _command_words(name, texts, flags))
        except Refusal as refusal:
            raise ToolError(for_agents(str(refusal))) from None
        said = [*result.lines, *result.remarks, *result.notices]
        if result.error:
            said.append(result.error)
        text = for_agents("\n".join(map(str, said)))
        if result.error:
            raise ToolError(text)
        return text

    @server.tool(annotations=_READS, structured_output=False)
    def brief(budget: int = 4000, path: str | None = None) -> str:
        """The project's decisions that are in force, rules first, within a budget of tokens.

        With the `path` of a file, those limited to other files are left out.
        """
        return run("brief", budget=budget, path=path)

    @server.tool(annotations=_READS, structured_output=False)
    def recall(text: str, limit: int = 8) -> str:
        """The decisions, cards, memories and rules that bear on a task, best first, with their ids."""
        return run("recall", text, limit=limit)

    @server.tool(annotations=_ADDS, structured_output=False)
    def add(
        text: str, dimension: str | None = None, keep_lines: bool = False, keywords: list[str] | None = None
    ) -> str:
        """Put a lasting decision in the user's inbox, in their exact words. Replies with the nearest in force.

        Dimensions: rules, dev-stack, ui/outline, ui/details, plans, backlog, general. Set `keep_lines` for code.
        Give about ten `keywords`: words or short phrases that a request would hold when this decision matters,
        in the user's language and in English. They find it later, and are never told as the rule.
        """
        name = "add --keep-lines" if keep_lines else "add"
        return run(name, text, dim=dimension, keywords=", ".join(keywords or ()) or None)

    @server.tool(annotations=_ADDS, structured_output=False)
    def propose(
        verb: Literal["supersede", "duplicate", "move", "restate"], id: str, to: str, reason: str
    ) -> str:
        """Propose that thought `id` is superseded by, or duplicates, thought `to`; or belongs in dimension `to`.

        With `restate`, `to` is a clean wording of the same meaning. Nothing changes until the user accepts it.
        """
        return run(f"propose {verb}", id, to, reason=reason)

    @server.tool(annotations=_READS, structured_output=False)
    def consult_cards(problem: str) -> str:
        """Lessons from other work that bear on a problem. Consult them before debugging, setting up or designing."""
        return run("cards consult", problem)

    @server.tool(annotations=_READS, structured_output=False)
    def list_drafts() -> str:
        """The draft cards that wait for the user's review."""
        return run("drafts list")

    @server.tool(annotations=_ADDS, structured_output=False)
    def new_draft(
        id: str,
        type: Literal["principle", "engineering", "research", "environment"],
        title: str,
        description: str,
        trigger: str,
        fix: str,
        reuse: str,
        verify: str,
        expected: str,
        failure_next: str,
    ) -> str:
        """Draft a card for a verified, reusable lesson. `id` is kebab-case; `expected` is what `verify` shows."""
        return run(
            "drafts new",
            id,
            type=type,
            title=title,
            description=description,
            trigger=trigger,
            fix=fix,
            reuse=reuse,
            verify=verify,
            expected=expected,
            failure_next=failure_next,
        )

    return server
