"""`python -m tests.evaluation.score_keywords CLONES [--unread]`: what keywords do for recall and the prompt hook.

It gives the rules of `real.py` the keywords in `keywords-*.json`, and sends the hook each task prompt, and each real
message of `messages/` whose repository is in CLONES. Only figures are printed.
"""

import argparse
import json
import os
import tempfile
from itertools import count
from pathlib import Path

from tests.evaluation.real import project_with, read_set, show, texts_of
from tests.evaluation.score_capture import lines_at
from tests.hooks.replay import started
from ustht_tui.features.recall.queries import recall
from ustht_tui.messages import say

_conversations = count()


def real_messages(clones, half):
    for message in json.loads((Path(__file__).with_name("messages") / f"{half}.json").read_text("utf-8")):
        clone = clones / message["repo"].replace("/", "+")
        if clone.exists():
            lines = lines_at(clone, message["commit"], message["path"])
            yield "\n".join(lines[message["first"] - 1 : message["last"]])


def told(project, prompt):
    """The rules that the hook adds to a prompt, in a conversation that was told all of them long ago."""
    agent = started(project, conversation=f"c{next(_conversations)}")
    with agent.transcript.open("wb") as log:
        log.truncate(1 << 20)
    bearing = agent.hears(prompt).partition(say("hooks.bearing"))[2]
    return [line[2:] for line in bearing.splitlines() if line.startswith("- ")]


def score(project, data, texts, messages):
    session = project.session()
    prompts = data["recall"]["prompts"]
    wanted = [set(map(texts.get, prompt["wanted"])) for prompt in prompts]
    recalled = [{hit.text for hit in recall(session, prompt["text"], limit=5)} for prompt in prompts]
    passed = [set(told(project, prompt["text"])) for prompt in prompts]
    for name, found in (("recall's top 5", recalled), ("the hook", passed)):
        right = [bool(one & other) for one, other in zip(found, wanted, strict=True)]
        show(f"{name}: a wanted rule", right)
        show(
            "  in Chinese",
            [hit for hit, prompt in zip(right, prompts, strict=True) if not prompt["text"].isascii()],
        )
    show("  other rules for each task", [len(one - other) for one, other in zip(passed, wanted, strict=True)])
    show("  idle prompts that get anything", [bool(told(project, text)) for text in data["recall"]["idle"]])
    counts = [len(told(project, message)) for message in messages]
    show("  rules for each real message", counts)
    show("  real messages that get several", [number > 1 for number in counts])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--unread", action="store_true", help="the half that nothing is tuned on")
    options = parser.parse_args()
    half = "unread" if options.unread else "dev"
    data = read_set(half)
    keywords = json.loads(Path(__file__).with_name(f"keywords-{half}.json").read_text("utf-8"))["keywords"]
    texts = texts_of({"rules": {key: data["rules"][key] for key in keywords}}, options.clones)
    messages = list(real_messages(options.clones, half))
    with tempfile.TemporaryDirectory() as scratch:
        for name in [name for name in os.environ if name.startswith(("XDG_", "CLAUDE", "CODEX_"))]:
            del os.environ[name]
        os.environ["HOME"] = scratch
        project = project_with(scratch, texts.values())
        project.ok("instant", "off")
        score(project, data, texts, messages)
        for key, text in texts.items():
            project.ok("scope", project.id_of(text), "--keywords", keywords[key])
        print("With keywords:")
        score(project, data, texts, messages)


if __name__ == "__main__":
    main()
