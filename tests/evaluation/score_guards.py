"""Scores guards: `python -m tests.evaluation.score_guards [CLONES] [--unread] [--list]`.

Suggestions are scored on other people's rules, which `guards-*.json` point to. CLONES is as for `real.py`.
Only figures are printed.
"""

import argparse
import json
import os
import re
import subprocess
from pathlib import Path

from tests.evaluation.real import show
from ustht_tui.agents.tool_call import ToolCall
from ustht_tui.features.guards.attempt import Attempt
from ustht_tui.features.guards.check import breach
from ustht_tui.text.guard import Guard
from ustht_tui.text.guarding.suggest import suggest_guards

TOP = os.path.abspath("/project")


def read_set(name):
    return json.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def stops(guards, action):
    """Whether a guard stops `$ COMMAND`, or `PATH: NEW TEXT`."""
    call = ToolCall(TOP)
    if action.startswith("$ "):
        call.command = action.removeprefix("$ ")
    else:
        path, _, text = action.partition(": ")
        call.add_write(path, "", text)
    attempt = Attempt(call, lambda path: os.path.relpath(path, TOP).replace(os.sep, "/"))
    return any(breach(guard, attempt) for guard in guards)


def rules_of(file, clones):
    """The text of each line of a file, by its number."""
    clone = clones / file["repo"].replace("/", "+")
    command = ["git", "-C", clone, "show", f"{file['commit']}:{file['path']}"]
    lines = subprocess.run(command, capture_output=True, check=True).stdout.decode().split("\n")
    return {number: re.sub(r"^(?:[-*+]|\d+\.) ", "", line.strip()) for number, line in enumerate(lines, 1)}


def score_spellings():
    data = read_set("spellings.json")
    guards = [Guard("command", data["guard"])]
    show("spellings stopped", [stops(guards, f"$ {line}") for line in data["spellings"]])
    show("near misses stopped", [stops(guards, f"$ {line}") for line in data["near_misses"]])


def score_suggestions(files, clones):
    checkable = []
    unfit = []
    unclear = []
    for file in files:
        rules = rules_of(file, clones)
        checkable += [(rules[int(line)], *actions) for line, actions in file["checkable"].items()]
        unfit += [rules[line] for line in file["none"]]
        unclear += [rules[line] for line in file["unclear"]]
    works = {}
    for rule, wrong, near_miss in checkable:
        works[rule] = stops(suggest_guards(rule), wrong) and not stops(suggest_guards(rule), near_miss)
    show("checkable: stops the breach, passes the near miss", list(works.values()))
    show("  in Chinese", [hit for rule, hit in works.items() if re.search("[一-鿿]", rule)])
    show("  any guard is suggested", [bool(suggest_guards(rule)) for rule in works])
    show("  the near miss is stopped", [stops(suggest_guards(rule), near) for rule, _, near in checkable])
    show("none fits: a guard is suggested", [bool(suggest_guards(rule)) for rule in unfit])
    show("  of those with code marks", [bool(suggest_guards(rule)) for rule in unfit if "`" in rule])
    show("unclear: a guard is suggested", [bool(suggest_guards(rule)) for rule in unclear])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, nargs="?")
    parser.add_argument("--unread", action="store_true", help="the set that nothing is tuned on")
    parser.add_argument("--list", action="store_true")
    options = parser.parse_args()
    files = read_set("guards-dev.json")["files"]
    if options.unread:
        files = read_set("guards-unread.json")["files"]
    if options.list:
        print(*sorted({file["repo"] for file in files}), sep="\n")
        return
    score_spellings()
    if options.clones:
        score_suggestions(files, options.clones)


if __name__ == "__main__":
    main()
