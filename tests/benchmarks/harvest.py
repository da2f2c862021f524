"""`python -m tests.benchmarks.harvest [MIB]`: the time and peak memory of `ustht harvest` on one generated log."""

import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.harvest.logs import Claude
from tests.project import USTHT

TURNS_PER_DECISION = 10
TURNS_PER_IMAGE = 2000
VERBS = ("use", "log", "cache", "rename", "mock", "export", "validate", "retry")


def fill(log, size):
    """Each turn is a typed message and three results of tools. Images lie on both sides of the longest record read."""
    chance, turn = random.Random(0), 0
    nouns = ["".join(chance.choices("abcdefghiklmnoprstu", k=7)) for _ in range(60)]
    while log.path.stat().st_size < size:
        turn += 1
        decision = f" Never {chance.choice(VERBS)} the {chance.choice(nouns)} in {chance.choice(nouns)}."
        log.say(
            f"Look at the {chance.choice(nouns)} test, 看看为什么失败。{decision * (turn % TURNS_PER_DECISION == 0)}"
        )
        for _ in range(3):
            output = f'    print("{chance.choice(nouns)} 完成")\n' * chance.randrange(400)
            log.entry(type="user", message={"content": [{"type": "tool_result", "content": output}]})
        if turn % TURNS_PER_IMAGE == 0:
            log.typed([{"type": "image", "source": {"data": "A" * chance.choice([7, 20]) * 2**20}}])
    return turn


def main(mebibytes=1024):
    with tempfile.TemporaryDirectory(prefix="ustht-bench-") as scratch:
        for name in [name for name in os.environ if name.startswith(("XDG_", "CLAUDE_", "CODEX_"))]:
            del os.environ[name]
        os.environ["HOME"], project = scratch, Path(scratch, "project").resolve()
        project.mkdir()
        subprocess.run([USTHT, "init"], cwd=project, check=True, capture_output=True)
        turns, started = fill(Claude(project), mebibytes * 2**20), time.perf_counter()
        ran = subprocess.run([USTHT, "harvest", "--json"], cwd=project, check=True, capture_output=True)
        seconds, used = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    said = sum(item["times"] for item in json.loads(ran.stdout)["items"])
    peak = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{mebibytes:,} MiB, {turns:,} messages; found {said:,} of {turns // TURNS_PER_DECISION:,} sayings")
    print(f"{seconds:.1f} s, {used.ru_utime + used.ru_stime:.1f} s of processor, {peak:.0f} MiB at the peak")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
