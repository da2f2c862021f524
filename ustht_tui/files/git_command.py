"""The one place that starts git. Every run has the same base environment, and a `GitPolicy` says what differs."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ustht_tui.files.process import Finished

# Git sets some of these for its own hooks, from which ustht may be called. The person's other variables, such as
# those for configuration, identity and SSH, are kept.
_DROPPED_VARIABLES = frozenset(
    {
        # They would point git at another repository, or another view of this one.
        "GIT_ALTERNATE_OBJECT_DIRECTORIES",
        "GIT_CEILING_DIRECTORIES",
        "GIT_COMMON_DIR",
        "GIT_DIR",
        "GIT_GRAFT_FILE",
        "GIT_IMPLICIT_WORK_TREE",
        "GIT_INDEX_FILE",
        "GIT_NAMESPACE",
        "GIT_NO_REPLACE_OBJECTS",
        "GIT_OBJECT_DIRECTORY",
        "GIT_PREFIX",
        "GIT_QUARANTINE_PATH",
        "GIT_REPLACE_REF_BASE",
        "GIT_SHALLOW_FILE",
        "GIT_WORK_TREE",
        # They would change what our paths match, or the form of a diff.
        "GIT_DIFF_OPTS",
        "GIT_EXTERNAL_DIFF",
        "GIT_GLOB_PATHSPECS",
        "GIT_ICASE_PATHSPECS",
        "GIT_LITERAL_PATHSPECS",
        "GIT_NOGLOB_PATHSPECS",
    }
)
_NO_PROMPTS = {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never"}
# A partial clone fetches each object that it lacks. Older gits don't know the first variable,
# and are stopped by the second, which allows only a protocol that doesn't exist.
_NO_REMOTE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "no-protocol"}
_NO_LOCKS = {"GIT_OPTIONAL_LOCKS": "0"}


class GitPolicy(NamedTuple):
    """What a run of git may do. The defaults are for reading."""

    may_reach_remote: bool = False
    may_write: bool = False  # otherwise git takes no lock, and doesn't refresh the index in passing
    stoppable: bool = False  # it is stopped, with its children, when ustht is exiting
    seconds: float = 20


READING = GitPolicy()


def run_git(folder: Path, *words: str, policy: GitPolicy, given: bytes = b"") -> "Finished":
    """Run `git WORDS` in a folder, with `given` as its input.

    If git can't be started, a stoppable run refuses, and any other has the status None.
    """
    from ustht_tui.files import process  # many who import this module never start git

    command = ["git", "-c", "core.fsmonitor=false", *words]
    environment = base_environment()
    if not policy.may_reach_remote:
        environment |= _NO_REMOTE
    if not policy.may_write:
        environment |= _NO_LOCKS
    if policy.stoppable:
        return process.run(command, folder, policy.seconds, environment=environment, given=given)
    return process.run_quick(command, folder, policy.seconds, environment=environment, given=given)


def read_git(folder: Path, *words: str, given: bytes = b"", seconds: float = READING.seconds) -> "Finished":
    """Run a git command that only reads. It never reaches a remote, takes a lock or raises.

    In a partial clone, a command that needs a missing object fails, and may stop at that object.
    """
    return run_git(folder, *words, policy=READING._replace(seconds=seconds), given=given)


def base_environment() -> dict[str, str]:
    """The environment for git, and for programs that run git themselves."""
    kept = {name: value for name, value in os.environ.items() if name not in _DROPPED_VARIABLES}
    return kept | _NO_PROMPTS
