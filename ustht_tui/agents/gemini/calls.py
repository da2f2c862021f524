"""Gemini CLI's tools."""

from ustht_tui.agents.fields import Record, string_at
from ustht_tui.agents.tool_call import ToolCall, absolute


def read_call(name: str, arguments: Record, folder: str) -> ToolCall:
    if name == "run_shell_command":
        from ustht_tui.agents.shell import ShellCall

        return ShellCall(string_at(arguments, "command"), absolute(string_at(arguments, "dir_path"), folder))
    call = ToolCall(folder)
    path = string_at(arguments, "file_path")
    if name == "read_file":
        call.add_read(path)
    elif name == "write_file":
        call.add_write(path, new=string_at(arguments, "content"))
    elif name == "replace":
        call.add_write(path, string_at(arguments, "old_string"), string_at(arguments, "new_string"))
    elif name == "invoke_agent":
        call.task = string_at(arguments, "prompt")
    return call
