"""What an adapter's `judge` module gives: how to run its program once, on a request that comes on standard input.

The program is to have no tools, run no hooks, load no instructions, and print only the model's answer.
"""

from typing import NamedTuple


class JudgeCall(NamedTuple):
    arguments: list[str]  # follow the program's name
    variables: dict[str, str]  # added to the environment
    files: dict[str, str]  # written first, by their paths in the scratch folder where it runs
