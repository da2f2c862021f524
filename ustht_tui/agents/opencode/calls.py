"""OpenCode's tools."""

from ustht_tui.agents.fields import Record, string_at
from ustht_tui.agents.tool_call import ToolCall, absolute


def read_call(name: str, arguments: Record, folder: str) -> ToolCall:
    if name == "bash":
        from ustht_tui.agents.shell import ShellCall

        return ShellCall(string_at(arguments, "command"), absolute(string_at(arguments, "workdir"), folder))
    call = ToolCall(folder)
    path = string_at(arguments, "filePath")
    if name == "read":
        call.add_read(path)
    elif name == "write":
        call.add_write(path, new=string_at(arguments, "content"))
    elif name == "edit":
        call.add_write(path, string_at(arguments, "oldString"), string_at(arguments, "newString"))
    elif name == "apply_patch":
        from ustht_tui.agents.patches import add_patch

        add_patch(call, string_at(arguments, "patchText"))
    return call
