"""The bash parser: tree-sitter, with its bash grammar."""

from __future__ import annotations

import sys
from importlib.machinery import PathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

    from tree_sitter import Node


def syntax_tree(line: str) -> Node:
    """The root of a line's tree. A syntax error is a node of it."""
    tree_sitter = _compiled_part("tree_sitter")
    bash = tree_sitter.Language(_compiled_part("tree_sitter_bash").language())
    root: Node = tree_sitter.Parser(bash).parse(line.encode(errors="replace")).root_node
    return root


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _compiled_part(package: str) -> ModuleType:
    """Import a package's extension module alone.

    The two `__init__.py` files add nothing that we use, and importing them takes twice as long as Python's own start.
    """
    name = f"{package}._binding"
    if name in sys.modules:
        return sys.modules[name]
    outer = PathFinder.find_spec(package)
    spec = outer and PathFinder.find_spec(name, outer.submodule_search_locations)
    if not (spec and spec.loader):
        raise ModuleNotFoundError(name)
    module = spec.loader.create_module(spec)
    assert module  # an extension's loader always makes one
    spec.loader.exec_module(module)
    sys.modules[name] = module
    return module
