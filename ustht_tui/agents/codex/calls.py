"""Codex's tools. It reads through its shell, and writes with patches, which it may also give to the shell."""

from ustht_tui.agents.fields import Record, string_at
from ustht_tui.agents.tool_call import ToolCall


def read_call(name: str, arguments: Record, folder: str) -> ToolCall:
    command = string_at(arguments, "command")
    call = ToolCall(folder)
    if name == "Bash":
        from ustht_tui.agents.shell import ShellCall

        call = ShellCall(command, folder)
    if name == "apply_patch" or "apply_patch" in command:
        from ustht_tui.agents.patches import BEGIN, add_patch

        if name == "apply_patch" or "apply_patch" in command.partition(BEGIN)[0]:
            add_patch(call, command)
    return call
