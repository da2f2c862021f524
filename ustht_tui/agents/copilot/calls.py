"""Copilot CLI's tools. Its hooks get Claude Code's names for them, and its log has its own."""

from ustht_tui.agents.fields import Record, string_at
from ustht_tui.agents.tool_call import ToolCall


def read_call(name: str, arguments: Record, folder: str) -> ToolCall:
    if name in ("Bash", "bash"):
        from ustht_tui.agents.shell import ShellCall

        return ShellCall(string_at(arguments, "command"), folder)
    if name == "powershell":
        from ustht_tui.agents.shell import PowerShellCall

        return PowerShellCall(string_at(arguments, "command"), folder)
    call = ToolCall(folder)
    path = string_at(arguments, "path")
    if name in ("Read", "view") or arguments.get("command") == "view":
        call.add_read(path)
    elif "file_text" in arguments:
        call.add_write(path, new=string_at(arguments, "file_text"))
    elif "old_str" in arguments or "new_str" in arguments:
        call.add_write(path, string_at(arguments, "old_str"), string_at(arguments, "new_str"))
    elif name in ("Edit", "apply_patch"):
        from ustht_tui.agents.patches import add_patch

        add_patch(call, string_at(arguments, "input") or string_at(arguments, "patch"))
    return call
