"""What an agent's adapter provides.

An adapter's `__init__.py` subclasses `Agent` and holds one instance, named as its folder is but in capitals.
Every hook call imports its agent's, so they and this module leave `typing` and `pathlib` alone. The heavier parts
are other modules of the folder, imported on first use:

    instructions  `load(chain)`, as `Agent.load_instructions`
    skills        `SKILLS`, an `agents.skills.SkillSupport`
    prompts       `typed_message(…)`, as `Agent.typed_message`
    logs          `READER`, an `agents.transcripts.reader.LogReader`
    memory        `MEMORY`, an `agents.memory.AgentMemory`
    calls         `read_call(…)`, as `Agent.read_call`
    judge         `judge_call(…)`, as `Agent.judge_call`

The last five are optional, and count if `Agent.parts` lists them.
"""

from __future__ import annotations

import os
import sys
from functools import cache

from ustht_tui.agents.fields import Record, path_in_variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path
    from typing import Any

    from ustht_tui.agents.judge import JudgeCall
    from ustht_tui.agents.loading.chain import Chain
    from ustht_tui.agents.memory import AgentMemory
    from ustht_tui.agents.skills import SkillSupport
    from ustht_tui.agents.tool_call import ToolCall
    from ustht_tui.agents.transcripts.reader import LogReader
    from ustht_tui.config.settings import Settings
    from ustht_tui.files.settings_file import Syntax

AGENTS_FILE = "AGENTS.md"  # the instruction file that the agents share
OWN_SKILL_MARK = "installed-by: ustht-tui"  # in its frontmatter; tells our skill from a namesake
PART_FLAG = "--part"  # numbers the hooks that share one event's text
FRAMING = 1_000  # of a hook's cap goes to our own sentences, and to the gap after the last entry that fits
NO_CAP = 1_000_000  # more than the largest brief, in bytes


class Handler:
    """One of our hooks, as an agent's settings list it."""

    def __init__(
        self, event: str, *, matcher: str = "", arguments: tuple[str, ...] = (), keys: Record | None = None
    ) -> None:
        self.event = event
        self.matcher = matcher  # the tools that it is for; "" for every event of its name
        self.arguments = arguments  # follow `ustht hook TOOL`
        self.keys = keys or {}  # stand beside its command


class Hooks:
    """How an agent's hooks are installed and answered. The defaults are what most agents agree on."""

    shared_file = ""  # the settings that a team commits; "" if ustht installs no hooks for this agent
    personal_file: str | None = None
    # The keys of a hook that hold its command, each with the shell that runs it: see `program.hook_command`.
    command_keys: tuple[tuple[str, str], ...] = (("command", "sh or powershell"),)
    start_event = "SessionStart"
    prompt_event = "UserPromptSubmit"
    subagent_event = "SubagentStart"  # each of these three is "" where we have no hook for it
    before_tool_event = "PreToolUse"
    after_tool_event = ""
    sent_event = ""  # shows a prompt with the text that was kept of its hooks, and the reply replaces that
    # The events at which it stops, each with our name for it. They show whether a conversation goes on.
    pauses: tuple[tuple[str, str], ...] = (
        ("Stop", "turn_end"),
        ("PermissionRequest", "asking"),
        ("SubagentStop", "subagent_end"),
        ("SessionEnd", "end"),
    )
    also_run_by: tuple[str, ...] = ()  # other agents that run the hooks in its settings
    project_variable: str | None = None  # names the folder where the conversation began
    cap = 10_000  # for what one hook tells, unless `cap_of` knows better; past it the agent cuts the text
    counts_bytes = False  # toward the cap; otherwise UTF-16 units
    prompt_can_tell = True  # the prompt hook's reply reaches the model
    before_tool_can_tell = True  # likewise; it arrives with the tool's result
    trusted_one_by_one = False  # the person approves each hook, and not only the folder
    needs_trust = True  # it runs none in a folder that the person hasn't trusted
    starts_beside_prompt = False  # its start comes with the first prompt, and their hooks run at once
    resume_keeps_context = True  # a resumed conversation still holds what hooks told it
    compaction_mark = b""  # in its transcript, where no event tells of a compaction
    reason_mark = ""  # our hook's reason at a turn's end, where another hook's would pass for a typed prompt
    logs_failures = False  # only its transcript says that a shell command failed: see `logged_failure`

    @property
    def user_file(self) -> str:
        """In the agent's `home`: the file whose hooks run in every project."""
        return os.path.basename(self.shared_file)

    @property
    def files(self) -> list[str]:
        """The project's settings files that can hold hooks, the personal one first."""
        return [name for name in (self.personal_file, self.shared_file) if name]

    def handlers(self, settings: Settings) -> list[Handler]:
        """The hooks that installing writes. No two have the same event, matcher and arguments."""
        return [Handler(self.start_event), Handler(self.prompt_event), *self.pause_handlers()]

    def pause_handlers(self) -> list[Handler]:
        return [Handler(event) for event, _ in self.pauses]

    def cap_of(self, handler: Handler) -> int:
        """How much an installed hook may tell before the agent cuts it."""
        return self.cap

    def in_parts(self, event: str, settings: Settings) -> list[Handler]:
        """The hooks that an event needs besides its first, to carry a whole brief although each is capped."""
        count = (settings.brief_characters + FRAMING) // (self.cap - FRAMING) + 1
        return [Handler(event, arguments=(PART_FLAG, str(number))) for number in range(2, count + 1)]

    def kind_of(self, event_name: str) -> str:
        """Our name for one of its events, or "" if we don't answer it."""
        kinds = {
            self.start_event: "start",
            self.prompt_event: "prompt",
            self.sent_event: "sent",
            self.subagent_event: "subagent",
            self.before_tool_event: "before_tool",
            self.after_tool_event: "after_tool",
            **dict(self.pauses),
            "": "",
        }
        return kinds.get(event_name, "")

    def parent_of(self, transcript: str | None) -> tuple[str, bool]:
        """What started the subagent with this transcript, or "" if unknown, and whether it has that one's history."""
        return "", False

    def tells_of_failure(self, event: Record) -> bool:
        """Whether an event after a tool says that its shell command failed."""
        return False

    def logged_failure(self, transcript: str, call_id: str) -> bool | None:
        """Whether a transcript says that a shell command failed. None until it has the result."""
        return None

    def is_sender(self, event: Record) -> bool:
        """Whether an event came from this agent, although the hook was installed for another."""
        return False

    def has_own(self) -> bool:
        """Whether such a sender also runs hooks that were installed for itself. Then only those answer."""
        return False

    def usual_fields(self, event: Record) -> Record:
        """An event, with the names and values that `HookEvent` reads."""
        return event

    def reply(self, event_name: str, for_agent: str, for_person: str) -> Record:
        """The JSON object that gives one text to the model, and shows another to the person."""
        reply: Record = {}
        if for_agent:
            reply["hookSpecificOutput"] = {"hookEventName": event_name, "additionalContext": for_agent}
        if for_person:
            reply["systemMessage"] = for_person
        return reply

    def reply_to_stop(self, event_name: str, reason: str, for_person: str) -> Record:
        """The JSON object that keeps a tool from running, and gives the model the reason."""
        return {"decision": "block", "reason": reason, **self.reply(event_name, "", for_person)}

    def reply_in_task(self, event_name: str, arguments: Record, text: str) -> Record:
        """The JSON object that puts a text before a subagent's prompt. Needed only if a `ToolCall` has a `task`."""
        raise NotImplementedError

    def entry(self, handler: Handler, command: str) -> Record:
        """What goes into an event's list in the settings, to run a shell command."""
        hooks = [{"type": "command", "command": command, **handler.keys}]
        if handler.matcher:
            return {"matcher": handler.matcher, "hooks": hooks}
        return {"hooks": hooks}

    def required_settings(self) -> Record:
        """Top-level settings without which the agent ignores a file of hooks."""
        return {}


class Signs:
    """The environment variables that an agent sets for the commands that it runs."""

    def __init__(
        self,
        *variables: str,
        conversation: str = "",
        doubtful: str = "",
        seen_in_hooks: bool | None = None,
        subagents_differ: bool = False,
    ) -> None:
        self.variables = variables
        self.conversation = conversation  # holds the conversation's id, as the hooks know it
        self.doubtful = doubtful  # its editor extension also sets this in the person's own terminal
        self.seen_in_hooks = seen_in_hooks  # whether its hooks get the variables too; None if unknown
        self.subagents_differ = subagents_differ  # a subagent's commands get an id that no hook is told

    def are_set(self) -> bool:
        return any(os.environ.get(name) for name in self.variables)

    def conversation_id(self) -> str | None:
        return os.environ.get(self.conversation) or None


class Agent:
    """One coding agent. Paths are relative to a project, unless they are said to be in `home`."""

    name: str
    title: str
    folder: str  # its own, in a project and in the user's home folder
    project_folder = ""  # takes its place in a project, where that has another name
    home_variable: str | None = None  # moves the latter
    other_variables: tuple[str, ...] = ()  # others that lead out of the user's home folder
    parts: tuple[str, ...] = ()  # the optional modules that its folder has
    signs: Signs
    log_folders: tuple[str, ...] = ()  # in `home`: the logs that show which files a conversation opened

    # Installing ustht.
    hooks = Hooks()
    mcp_file = ""  # "" if ustht can't add its server to this agent
    mcp_servers_key = "mcpServers"
    settings_syntax: Syntax = "json"  # of its files of settings, but for those named `.toml`
    call = "/ustht"  # what a person types for our skill

    # Its instruction files.
    instruction_files: tuple[str, ...] = (AGENTS_FILE,)  # the first is where a new instruction goes
    personal_file: str | None = None  # the one of those that isn't for the team
    override_file: str | None = None  # replaces the instruction file beside it
    older_files: tuple[str, ...] = ()  # instruction files that it still reads, where nothing new is put
    borrowed_files: tuple[str, ...] = ()  # other agents' instruction files that it reads as well
    reserved_names: tuple[str, ...] = ()  # a memory or card of such a name would pass for instructions
    user_files: tuple[str, ...] = ()  # in `home`: its instruction files for every project
    roles_without_files: tuple[str, ...] = ()  # the types of its subagents that load no instruction file
    reads_above_repository = False  # it looks for instruction files all the way up to `/`
    cuts_instructions = False  # past a limit for all of its instruction files together
    from_docs = False  # what it loads is known only from its docs, since the tests can't run it

    # Its skills and rules.
    in_library = True  # the library lists and makes them; otherwise only `context` shows them
    skills_folder: str  # where `agent install` puts ours
    rules_folder: str | None = None  # "." where the rules are its instruction file
    user_rules: str | None = None  # in `home`

    def __repr__(self) -> str:
        return f"<{self.title}>"

    @property
    def home_path(self) -> str:
        """The folder of its settings for every project."""
        return path_in_variable(self.home_variable or "") or os.path.expanduser(f"~/{self.folder}")

    @property
    def home(self) -> Path:
        return _as_path(self.home_path)

    @property
    def rules_in_one_file(self) -> bool:
        """Whether its rules are sections of its instruction file, and not files in a folder."""
        return self.rules_folder == "."

    @property
    def user_skills(self) -> list[Path]:
        """The person's skills folders. One that is shared with other agents doesn't move with `home`."""
        from pathlib import Path

        folders = [self.home / "skills"]
        if not Path(self.skills_folder).is_relative_to(self.project_folder or self.folder):
            folders.append(Path.home() / self.skills_folder)
        return folders

    def typed_message(self, prompt: str, conversation: str, transcript: str | None, origin: str) -> str:
        """A hook's `prompt` without what the agent added to it, or "" if no person typed it.

        `origin` is the folder where the conversation began.
        """
        if "prompts" not in self.parts:
            return prompt
        message: str = self._part("prompts").typed_message(prompt, conversation, transcript, origin)
        return message

    def read_call(self, name: str, arguments: Record, folder: str) -> ToolCall:
        """What a call of its tool `name` does, where the agent works in `folder`."""
        call: ToolCall = self._part("calls").read_call(name, arguments, folder)
        return call

    def judge_call(self, scratch: Path, role: str) -> JudgeCall:
        """How to ask its model one question, from the empty folder `scratch`, with `role` as the system prompt."""
        call: JudgeCall = self._part("judge").judge_call(scratch, role)
        return call

    def load_instructions(self, chain: Chain) -> None:
        """Fill the chain with the instruction files and rules that it loads or passes over, in its order."""
        self._part("instructions").load(chain)

    @property
    def skills(self) -> SkillSupport:
        """How it finds, lists and switches skills and rules."""
        support: SkillSupport = self._part("skills").SKILLS
        return support

    @property
    def memory(self) -> AgentMemory | None:
        """Where it keeps its memories, if ustht can read them."""
        if "memory" not in self.parts:
            return None
        memory: AgentMemory = self._part("memory").MEMORY
        return memory

    @property
    def logs(self) -> LogReader | None:
        """The reader of its conversation logs, if ustht can read them."""
        if "logs" not in self.parts:
            return None
        reader: LogReader = self._part("logs").READER
        return reader

    def _part(self, name: str) -> Any:
        return load_module(f"{type(self).__module__}.{name}")


def load_adapter(name: str) -> Agent:
    """One agent's adapter, without importing the others as the registry does."""
    agent: Agent = getattr(load_module(f"ustht_tui.agents.{name}"), name.upper())
    return agent


def load_module(name: str) -> Any:
    """As `importlib.import_module`, which is slow to import."""
    __import__(name)
    return sys.modules[name]


@cache
def _as_path(folder: str) -> Path:
    """Cached, because a hook asks for an agent's home once for each memory."""
    from pathlib import Path

    return Path(folder)
