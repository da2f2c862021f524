"""A card's pull request, through `gh`."""

import re
import shutil
from typing import Any, Literal

from ustht_tui.files import process
from ustht_tui.library.access import json_or_none
from ustht_tui.library.cards.publishing.repository import Repository, require_success, unattended_environment
from ustht_tui.messages import Refusal

CheckState = Literal["green", "red", "pending", "none"]
_EXIT_PENDING = 8  # of `gh pr checks`
# `scheme://user@host:port/owner/name.git`, or `user@host:owner/name.git`.
_REMOTE_URL = re.compile(
    r"(?:[\w+]+://|(?=[^/]*:))(?:[^@/]+@)?(?P<host>[\w.-]+)(?::\d+/|:/?|/)(?P<name>[\w.-]+/[\w.-]+?)(?:\.git)?/?"
)


def has_gh() -> bool:
    return shutil.which("gh") is not None


def _name_for_gh(repository: Repository) -> str | None:
    """The remote as HOST/OWNER/NAME, or None if its URL has another form."""
    parts = _REMOTE_URL.fullmatch(repository.url)
    if not parts:
        return None
    host = parts["host"]
    if not repository.url.startswith(("http://", "https://", "git://")) and shutil.which("ssh"):
        host = _resolve_ssh_alias(host, repository)
    if host == "ssh.github.com":
        host = "github.com"
    return f"{host}/{parts['name']}"


def _resolve_ssh_alias(host: str, repository: Repository) -> str:
    """The real name of a host in the person's SSH configuration. `ssh -G` prints it without connecting."""
    settings = process.run(["ssh", "-G", "--", host], repository.library.root, repository.git.timeout)
    found = re.search(r"^hostname (\S+)", settings.text, re.M)
    return found[1] if found else host


class PullRequests:
    """Runs `gh pr …` on a repository. A command that fails is a Refusal."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.timeout = repository.git.timeout
        self._environment = unattended_environment()
        if repository.has_other_remotes:  # gh would prefer `upstream`, which isn't where the branch went
            name = _name_for_gh(repository)
            if name:
                self._environment["GH_REPO"] = name

    def _attempt(self, *words: str) -> process.Finished:
        folder = self.repository.library.root
        return process.run(["gh", "pr", *words], folder, self.timeout, environment=self._environment)

    def _run(self, *words: str) -> str:
        return require_success(f"gh pr {words[0]}", self._attempt(*words), self.timeout)

    def _json(self, expected_type: type, *words: str) -> Any:
        """Run a command, and parse its output as JSON of the expected type."""
        output = self._run(*words)
        answer = json_or_none(output)
        if not isinstance(answer, expected_type):
            raise Refusal("publish.command_failed", command=f"gh pr {words[0]}", cause=output[:200])
        return answer

    def find_open(self, branch: str) -> str | None:
        """The URL of the open pull request from this branch, if there is one."""
        filters = ("--head", branch, "--base", self.repository.base, "--state", "open")
        for request in self._json(list, "list", *filters, "--json", "url,isCrossRepository"):
            if not request.get("isCrossRepository"):  # anyone's fork can have a branch of the same name
                return str(request["url"])
        return None

    def create(self, branch: str, title: str, body: str) -> str:
        """Open a pull request. Returns its URL, or else the branch, which `gh` takes in a URL's place."""
        output = self._run(
            "create", "--base", self.repository.base, "--head", branch, "--title", title, "--body", body
        )
        return output.splitlines()[-1] if output else branch

    def view(self, url: str) -> dict[str, Any]:
        """A pull request's `state`, and its last commit as `headRefOid`."""
        answer: dict[str, Any] = self._json(dict, "view", url, "--json", "state,headRefOid")
        return answer

    def checks(self, url: str) -> tuple[CheckState, list[str]]:
        """The state of a pull request's checks, and the names of those that failed.

        The exit status isn't enough: it is 0 for a cancelled check, and was once 1 for a pending one.
        """
        finished = self._attempt("checks", url)
        rows = [line.split("\t")[:2] for line in finished.text.splitlines() if "\t" in line]
        failed = [name for name, state in rows if state not in ("pass", "skipping", "pending")]
        if failed:
            return "red", failed
        if finished.status == _EXIT_PENDING or any(state == "pending" for _, state in rows):
            return "pending", []
        if b"no checks reported" in finished.errors:
            return "none", []
        require_success("gh pr checks", finished, self.timeout)
        return "green", []

    def merge(self, url: str, head: str) -> None:
        """Squash-merge a pull request, only if `head` is still its last commit.

        No `--delete-branch`, which would also work on the person's checkout.
        """
        self._run("merge", url, "--squash", "--match-head-commit", head)
