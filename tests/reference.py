"""`make docs`: the pages that are generated from the product itself."""

import re
from pathlib import Path

from ustht_tui.commands.actions import ACTIONS, EVERYWHERE, Keymap
from ustht_tui.commands.parser import parser_for
from ustht_tui.commands.table import all_commands
from ustht_tui.messages import say

DOCS = Path(__file__).parent.parent / "docs"
_COMMON = re.compile(r" \[(--json|--reveal|--readonly|--personal|-C DIR|-h)\]")

_COMMANDS_HEAD = """\
# Commands

<!-- Generated from the command table by `make docs`. -->

`ustht --help` lists the everyday commands, and `ustht help` all. The [glossary](../glossary.md) explains
mdbase, dimension, sortin and resort.
`ustht [-C DIR] [--readonly]` opens the app on the nearest `.ustht/` at or above the folder. `ustht demo` opens a
throwaway project, and `ustht completion bash|zsh|fish|tcsh` prints a completion script.

Every command below also works in the app's `:` line, except `watch`, `run`, `hook` and `mcp`.
Each takes `-C DIR`, `--personal`, `--readonly`, `--json` and
`--reveal` (don't mask likely secrets in text output). [Scripts and JSON](json.md) describes the output.
The exit status is 0 when done, 1 when refused or when errors were found, and 2 for wrong usage.
"""
_KEYS_HEAD = """\
# Keys

<!-- Generated from the action table by `make docs`. -->

`?` shows the keys of the focused pane. An action without a key is in the palette. To change a key, give the
action's id under `[keys]` in the [config](config.md). Full-width `：？、` work as `: ? /`.
The [glossary](../glossary.md) explains mdbase, dimension, sortin and resort.

| Keys | Action | Where | Id |
|---|---|---|---|
"""


def commands_page():
    parts = [_COMMANDS_HEAD]
    for command in all_commands():
        parser = parser_for(command)
        usage = _COMMON.sub("", " ".join(parser.format_usage().split()[1:]))
        about = say(command.help)
        rows = [f"- `{a.options.get('metavar') if a.names[0][0] != '-' and 'metavar' in a.options else a.names[0]}`: "
                f"{say(a.help)}" for a in command.arguments]  # fmt: skip
        parts += [f"## {command.name}\n", f"`{usage}`\n", f"{about[0].upper()}{about[1:]}.\n"]
        parts += ["\n".join(rows) + "\n"] if rows else []
    return "\n".join(parts)


def keys_page():
    keymap, rows = Keymap(), []
    for action in ACTIONS:
        keys = " ".join(f"`{label}`" for label in keymap.labels(action.id).split())
        where = "everywhere" if action.scopes == EVERYWHERE else ", ".join(action.scopes)
        rows.append(f"| {keys} | {action.label} | {where} | `{action.id}` |\n")
    return _KEYS_HEAD + "".join(rows)


PAGES = {"reference/commands.md": commands_page, "reference/keys.md": keys_page}


if __name__ == "__main__":
    for name, page in PAGES.items():
        (DOCS / name).write_text(page(), encoding="utf-8")
