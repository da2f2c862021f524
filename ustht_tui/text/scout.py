"""Looking up candidates in a second process, while this one compares them.

The two halves take about as long. The result is the same without the process, so any failure of it only costs time.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from itertools import islice, tee
from pathlib import Path

from ustht_tui.text.postings import likeliest_earlier
from ustht_tui.text.reading import Reading, read

_WORTH_A_PROCESS = 3000  # texts
_BATCH = 200
_HEAD_START = 3000  # texts to read while the process loads its word lists
_START = f"import sys; sys.path.append(sys.argv[1]); from {__name__} import serve; serve()"


def scouted(
    texts: list[str], count: int, read: Callable[[str], Reading]
) -> Generator[tuple[Reading, list[int]], None, None]:
    """Each text's reading, and the positions of up to `count` earlier texts to compare it with."""
    done = 0
    if len(texts) >= _WORTH_A_PROCESS and _cores() > 1:
        with closing(_from_process(texts, count)) as found:
            next(found, None)
            for lead in zip(_read_ahead(texts, read, _HEAD_START), found, strict=False):
                yield lead
                done += 1
    if done < len(texts):
        readings, again = tee(_read_ahead(texts, read))
        yield from islice(zip(readings, likeliest_earlier(again, count), strict=True), done, None)


def _read_ahead(texts: list[str], read: Callable[[str], Reading], first: int = _BATCH) -> Iterator[Reading]:
    """In batches, because one kind of work at a time keeps the processor's caches warm."""
    yield from list(map(read, texts[:first]))
    for start in range(first, len(texts), _BATCH):
        yield from list(map(read, texts[start : start + _BATCH]))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _from_process(texts: list[str], count: int) -> Generator[list[int], None, None]:
    """An empty list once the process is under way, then its answers. Ends early if it does."""
    # Isolated, so that it runs this very package and nothing from the project that is open.
    command = [sys.executable or "", "-I", "-S", "-c", _START, str(Path(__file__).parents[2])]
    with (
        suppress(OSError, EOFError, pickle.UnpicklingError),
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as process,
    ):
        assert process.stdin and process.stdout
        try:
            pickle.dump((texts, count), process.stdin)
            process.stdin.close()
            yield []
            while True:
                yield from pickle.load(process.stdout)
        finally:
            process.kill()


def serve() -> None:
    """If its parent dies, the next write fails and ends it."""
    gc.disable()
    texts, count = pickle.load(sys.stdin.buffer)
    found = likeliest_earlier(_read_ahead(texts, read), count)
    while batch := list(islice(found, _BATCH)):
        pickle.dump(batch, sys.stdout.buffer)
        sys.stdout.buffer.flush()
