"""Claude Code's tools."""

from ustht_tui.agents.fields import Record, string_at
from ustht_tui.agents.tool_call import ToolCall


def read_call(name: str, arguments: Record, folder: str) -> ToolCall:
    if name == "Bash":
        from ustht_tui.agents.shell import ShellCall

        return ShellCall(string_at(arguments, "command"), folder)
    if name == "PowerShell":
        from ustht_tui.agents.shell import PowerShellCall

        return PowerShellCall(string_at(arguments, "command"), folder)
    call = ToolCall(folder)
    path = string_at(arguments, "file_path")
    if name == "Read":
        call.add_read(path)
    elif name == "Write":
        call.add_write(path, new=string_at(arguments, "content"))
    elif name == "Edit":
        call.add_write(path, string_at(arguments, "old_string"), string_at(arguments, "new_string"))
    elif name == "NotebookEdit":
        call.add_write(string_at(arguments, "notebook_path"), new=string_at(arguments, "new_source"))
    return call
