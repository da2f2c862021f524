"""A card's pull request, through `gh`."""

import re
import shutil
from typing import Any, Literal

from ustht_tui.library.access import json_or_none
from ustht_tui.library.cards import process
from ustht_tui.library.cards.publishing.repository import Repository, require_success, unattended
from ustht_tui.messages import Refusal

Checks = Literal["green", "red", "pending", "none"]
_EXIT_PENDING = 8
_ADDRESS = re.compile(
    r"(?:[\w+]+://|(?=[^/]*:))(?:[^@/]+@)?(?P<host>[\w.-]+)(?::\d+/|:/?|/)(?P<name>[\w.-]+/[\w.-]+?)(?:\.git)?/?"
)


def has_gh() -> bool:
    return shutil.which("gh") is not None


def _on_forge(repository: Repository) -> str | None:
    """HOST/OWNER/NAME. In an SSH address the host may be an alias, which `ssh -G` resolves without connecting."""
    if not (named := _ADDRESS.fullmatch(repository.url)):
        return None
    host = named["host"]
    if not repository.url.startswith(("http://", "https://", "git://")) and shutil.which("ssh"):
        settings = process.run(
            ["ssh", "-G", "--", host], repository.library.root, repository.git.timeout
        ).text
        host = next(iter(re.findall(r"^hostname (\S+)", settings, re.M)), host)
    return f"{'github.com' if host == 'ssh.github.com' else host}/{named['name']}"


class PullRequests:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.timeout = repository.git.timeout
        # With several remotes gh prefers `upstream`, which isn't where the branch went.
        named = _on_forge(repository) if repository.has_other_remotes else None
        self._target = {"GH_REPO": named} if named else {}

    def _attempt(self, *words: str) -> process.Finished:
        folder = self.repository.library.root
        return process.run(["gh", "pr", *words], folder, self.timeout, environment=unattended(**self._target))

    def _run(self, *words: str) -> str:
        return require_success(f"gh pr {words[0]}", self._attempt(*words), self.timeout)

    def _json(self, shape: type, *words: str) -> Any:
        said = self._run(*words)
        if isinstance(answer := json_or_none(said), shape):
            return answer
        raise Refusal("publish.command_failed", command=f"gh pr {words[0]}", cause=said[:200])

    def find_open(self, branch: str) -> str | None:
        fields = "url,isCrossRepository"  # anyone's fork can have a branch of the same name
        words = ("--head", branch, "--base", self.repository.base, "--state", "open", "--json", fields)
        own = (found for found in self._json(list, "list", *words) if not found.get("isCrossRepository"))
        return next((str(found["url"]) for found in own), None)

    def create(self, branch: str, title: str, body: str) -> str:
        said = self._run(
            "create", "--base", self.repository.base, "--head", branch, "--title", title, "--body", body
        )
        return said.splitlines()[-1] if said else branch

    def view(self, url: str) -> dict[str, Any]:
        answer: dict[str, Any] = self._json(dict, "view", url, "--json", "state,headRefOid")
        return answer

    def checks(self, url: str) -> tuple[Checks, list[str]]:
        """With the names of those that failed.

        The exit status isn't enough: it is 0 for a cancelled check, and was once 1 for a pending one.
        """
        finished = self._attempt("checks", url)
        rows = [line.split("\t") for line in finished.text.splitlines() if "\t" in line]
        if failed := [row[0] for row in rows if row[1] not in ("pass", "skipping", "pending")]:
            return "red", failed
        if finished.status == _EXIT_PENDING or any(row[1] == "pending" for row in rows):
            return "pending", []
        if b"no checks reported" in finished.err:
            return "none", []
        require_success("gh pr checks", finished, self.timeout)
        return "green", []

    def merge(self, url: str, head: str) -> None:
        """Only that commit. No `--delete-branch`, which would also work on the person's checkout."""
        self._run("merge", url, "--squash", "--match-head-commit", head)
