"""The time and peak memory of `ustht harvest` on one generated log, and the time to open that log at its end."""

import json
import random
import subprocess
import time

from tests.benchmarks.measures import memory
from tests.harvest.logs import Claude
from tests.project import USTHT
from ustht_tui.agents.claude.logs import READER
from ustht_tui.agents.transcripts.transcript import Transcript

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


def opening(path):
    transcript = Transcript(READER, path)
    began = time.perf_counter()
    transcript.follow()
    yield "open a 1 GiB log at its end", (time.perf_counter() - began) * 1000
    while not transcript.check():
        pass
    yield "search it for ignore intervals", (time.perf_counter() - began) * 1000


def harvest(project, mebibytes=1024):
    log = Claude(project)
    turns = fill(log, mebibytes * 2**20)
    yield from opening(log.path)
    began = time.perf_counter()
    with subprocess.Popen([USTHT, "harvest", "--json"], cwd=project, stdout=subprocess.PIPE) as process:
        process.stdout.peek()  # it has finished, and stays until its long answer is read
        peak, items = memory(process), json.load(process.stdout)["items"]
    yield "harvest of 1 GiB", (time.perf_counter() - began) * 1000
    yield "memory, harvest", peak
    yield "found by harvest", 100 * sum(item["times"] for item in items) / (turns // TURNS_PER_DECISION)
