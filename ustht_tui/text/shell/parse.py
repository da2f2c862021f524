"""The commands that a shell line would run. Text that only mentions one, as an argument or a heredoc does, is none."""

from __future__ import annotations

from ustht_tui.text.shell.grammar import syntax_tree, text_of
from ustht_tui.text.shell.invocation import Invocation, joined
from ustht_tui.text.shell.words import value_of, words_of
from ustht_tui.text.shell.wrappers import script_of, wrapped_by

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

MAX_LINE = 200_000  # characters that are read of a line; a longer one is mostly a heredoc
_MAX_NESTING = 8  # of `sudo env sh -c …`
_OWN_SHELL = ("subshell", "command_substitution", "process_substitution")
_OUTPUT_OPERATORS = (">", ">>", ">|", "&>", "&>>")


def invocations_in(line: str, folder: str = ".", nesting: int = 0) -> list[Invocation]:
    """Each command of a line, in the order in which it is written, and after it those that it starts itself."""
    found = []
    for invocation in _Walk(line[:MAX_LINE], folder).invocations():
        found += _with_inner(invocation, nesting)
    return found


def _with_inner(invocation: Invocation, nesting: int) -> list[Invocation]:
    """A command, and what it runs if it is a shell or a wrapper such as `sudo`."""
    found = [invocation]
    if nesting == _MAX_NESTING:
        return found
    script = script_of(invocation)
    if script:
        found += invocations_in(script, invocation.folder, nesting + 1)
    for inner in wrapped_by(invocation):
        found += _with_inner(inner, nesting + 1)
    for inner in found[1:]:
        inner.wrappers.append(invocation)
    return found


class _Shell:
    """What earlier commands have changed. A subshell has its own."""

    def __init__(self, folder: str, variables: dict[str, str]) -> None:
        self.folder = folder
        self.previous_folder = folder
        self.variables = variables

    def follow(self, invocation: Invocation) -> None:
        """Change the folder, if that is what the command does."""
        if invocation.program not in ("cd", "pushd", "popd"):
            return
        names = [word for word in invocation.arguments if word == "-" or not word.startswith("-")]
        left = self.folder
        if invocation.program == "popd" or names == ["-"]:
            self.folder = self.previous_folder
        else:
            self.folder = joined(left, next(iter(names), "~"))
        self.previous_folder = left


class _Walk:
    """One pass over a line's tree. It uses no recursion, since a long chain is as deep as it is long."""

    def __init__(self, line: str, folder: str) -> None:
        self._folder = folder
        self._root = syntax_tree(line)
        self._found: list[Invocation] = []
        self._pipes: list[tuple[Invocation, Invocation]] = []  # from the first to the second
        self._by_end: dict[int, Invocation] = {}  # by the byte at which each command ends

    def invocations(self) -> list[Invocation]:
        last_row = self._last_sound_row()
        waiting = [(self._root, self._root, _Shell(self._folder, {"HOME": "~", "PWD": self._folder}))]
        while waiting:
            node, parent, shell = waiting.pop()
            if last_row is not None and node.start_point[0] > last_row:
                continue
            if node.type in _OWN_SHELL:
                shell = _Shell(shell.folder, shell.variables)
            self._visit(node, parent, shell)
            waiting += [(child, node, shell) for child in reversed(node.named_children)]
        for source, reader in self._pipes:
            reader.input = reader.input or source.printed
        return self._found

    def _last_sound_row(self) -> int | None:
        """The row of the first syntax error. After it a heredoc's text could pass for commands."""
        node = self._root
        if not node.has_error:
            return None
        while not node.is_error:
            faulty = [child for child in node.children if child.has_error]
            if not faulty:
                break
            node = faulty[0]
        return node.start_point[0]

    def _visit(self, node: Node, parent: Node, shell: _Shell) -> None:
        if node.type == "command":
            self._add_command(node, parent, shell)
        elif node.type == "variable_assignment" and parent.type != "command":
            _assign(node, "name", shell)
        elif node.type == "for_statement":  # its first value stands for all
            _assign(node, "variable", shell)
        elif node.type.endswith("_redirect"):
            self._redirect(node, self._owner_of(parent, shell), shell)

    def _add_command(self, node: Node, parent: Node, shell: _Shell) -> None:
        parts = node.children_by_field_name("argument")
        for name in node.children_by_field_name("name"):
            parts = [*name.children, *parts]
        words = [word for part in parts for word in words_of(part, shell.variables)]
        invocation = Invocation(words, shell.folder)
        if parent.type == "pipeline" and node.start_byte > parent.start_byte and self._found:
            self._pipes.append((self._found[-1], invocation))
        self._found.append(invocation)
        self._by_end.setdefault(node.end_byte, invocation)
        shell.follow(invocation)

    def _owner_of(self, statement: Node, shell: _Shell) -> Invocation:
        """The command that the redirections in a statement belong to. Those of a group get an empty one."""
        if statement.type == "heredoc_redirect":
            statement = statement.parent or statement
        body = statement.child_by_field_name("body") or statement
        if body.end_byte not in self._by_end:
            self._by_end[body.end_byte] = Invocation([], shell.folder)
            self._found.append(self._by_end[body.end_byte])
        return self._by_end[body.end_byte]

    def _redirect(self, node: Node, owner: Invocation, shell: _Shell) -> None:
        if node.type == "herestring_redirect":
            owner.input = value_of(node.children[-1], shell.variables)
        elif node.type == "heredoc_redirect":
            owner.input = "".join(text_of(child) for child in node.children if child.type == "heredoc_body")
        else:
            # The grammar takes the arguments that follow a redirection for more of its files.
            words = [value_of(part, shell.variables) for part in node.children_by_field_name("destination")]
            owner.words += words[1:]
            if any(child.type == "<" for child in node.children):
                owner.inputs += words[:1]
            if any(child.type in _OUTPUT_OPERATORS for child in node.children):
                owner.outputs += words[:1]
                owner.appends |= any(child.type.endswith(">>") for child in node.children)


def _assign(node: Node, name_field: str, shell: _Shell) -> None:
    name = node.child_by_field_name(name_field)
    value = node.child_by_field_name("value")
    if name and value:
        shell.variables[text_of(name)] = value_of(value, shell.variables)
