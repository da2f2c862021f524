"""Stands in for `gh pr`, with the flags and exit statuses of its manual, over a local bare repository.

GH_STAND_IN names a JSON file: `remote`, `requests`, `calls`, and `checks`, the answers to give in turn.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

STATE = Path(os.environ["GH_STAND_IN"])
state = json.loads(STATE.read_text())


def git(*words):
    command = ["git", "--git-dir", state["remote"], *words]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def fail(text):
    print(text, file=sys.stderr)
    return 1


def fields(request, names):
    head = request.get("merged_head") or git("rev-parse", request["head"])
    known = {**request, "headRefOid": head, "isCrossRepository": False}
    return {name: known[name] for name in names.split(",")}


def parse():
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("group", choices=["pr"])
    commands = parser.add_subparsers(dest="command", required=True)
    for name, flags in {
        "list": ["--head", "--base", "--state", "--json"],
        "create": ["--head", "--base", "--title", "--body"],
        "view": ["url", "--json"],
        "checks": ["url"],
        "merge": ["url", "--match-head-commit"],
    }.items():
        command = commands.add_parser(name, allow_abbrev=False)
        for flag in flags:
            command.add_argument(flag)
    commands.choices["merge"].add_argument("--squash", action="store_true", required=True)
    return parser.parse_args()


def main(words):
    state["calls"].append(words.command)
    if words.command in ("list", "create"):
        found = [r for r in state["requests"] if (r["head"], r["state"]) == (words.head, "OPEN")]
        if words.command == "list":
            return print(json.dumps([fields(request, words.json) for request in found]))
        if found or words.title is None or words.body is None:
            return fail("a pull request already exists, or --title and --body are missing")
        url = f"https://forge.invalid/cards/pull/{len(state['requests']) + 1}"
        request = {"url": url, "head": words.head, "base": words.base, "title": words.title, "state": "OPEN"}
        state["requests"].append(request)
        return print(url)
    request = next(request for request in state["requests"] if request["url"] == words.url)
    if words.command == "view":
        return print(json.dumps(fields(request, words.json)))
    if words.command == "checks":
        answer = state["checks"].pop(0) if len(state["checks"]) > 1 else state["checks"][0]
        if answer == "none":
            return fail(f"no checks reported on the '{request['head']}' branch")
        print(f"validate\t{'fail' if answer == 'cancel' else answer}\t3s\thttps://forge.invalid/run\t")
        return {"pass": 0, "cancel": 0, "fail": 1, "pending": 8}[answer]
    head = git("rev-parse", request["head"])
    if words.match_head_commit not in (None, head):
        return fail("Head branch was modified")
    if not state.get("queue"):
        commit = git("commit-tree", f"{head}^{{tree}}", "-p", request["base"], "-m", request["title"])
        git("update-ref", f"refs/heads/{request['base']}", commit)
        request.update(state="MERGED", merged_head=head)
    return 0


status = main(parse())
STATE.write_text(json.dumps(state))
sys.exit(status)
