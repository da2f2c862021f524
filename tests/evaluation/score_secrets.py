"""`python -m tests.evaluation.score_secrets`: how many secrets in `secret_prompts*.txt` get through."""

import re
from pathlib import Path

from ustht_tui.text.decisions import decisions_in
from ustht_tui.text.secrets import mask


def score(name):
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()[1:]
    shown = 0
    captured = 0
    for line in lines:
        before, secret, after = re.split("[«»]", line.replace("⏎", "\n"))
        prompt = before + secret + after
        shown += mask(prompt).count(secret) == prompt.count(secret)
        captured += any(secret in text for text in decisions_in(prompt))
    print(f"{name}: of {len(lines)} secrets, {shown} are not masked and {captured} are captured")


if __name__ == "__main__":
    score("secret_prompts.txt")
    score("secret_prompts_unread.txt")
