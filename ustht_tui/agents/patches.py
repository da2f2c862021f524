"""The patches that OpenAI's models write, in whichever agent runs them."""

from ustht_tui.agents.tool_call import ToolCall

BEGIN = "*** Begin Patch"
_ADD = "*** Add File"
_UPDATE = "*** Update File"
_DELETE = "*** Delete File"
_MOVE = "*** Move to"


def add_patch(call: ToolCall, text: str) -> None:
    """Add the changes of the patch in a text to a call's writes."""
    for heading, path, lines in _sections(text.partition(BEGIN)[2]):
        _add_section(call, heading, path, lines)


def _sections(patch: str) -> list[tuple[str, str, list[str]]]:
    """Each heading, with its path and the lines below it."""
    sections: list[tuple[str, str, list[str]]] = []
    for line in patch.replace("\r\n", "\n").split("\n"):
        heading, _, path = line.partition(": ")
        if heading in (_ADD, _UPDATE, _DELETE, _MOVE):
            sections.append((heading, path.strip(), []))
        elif line.startswith("*** End Patch"):
            break
        elif sections:
            sections[-1][2].append(line)
    return sections


def _add_section(call: ToolCall, heading: str, path: str, lines: list[str]) -> None:
    """Add a file's change. Where it is moved, the lines follow its new path."""
    old = "\n".join(line[1:] for line in lines if line.startswith((" ", "-")))
    new = "\n".join(line[1:] for line in lines if line.startswith((" ", "+")))
    if heading in (_ADD, _DELETE):
        call.add_write(path, new=new)
    else:
        call.add_write(path, old, new)
