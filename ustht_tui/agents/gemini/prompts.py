"""Telling a typed message from a command's expansion or a hook's reason to go on: the event is the same for all.

In a terminal Gemini CLI first logs each typed message in `logs.json`. Only that has the `/ustht` of
`/ustht ignore start`, which the event drops. With `--prompt` it logs nothing, and the one message
comes before any reply. In an editor it logs nothing either, but it joins the reasons of all hooks
at a turn's end. So ours gives a mark as its reason, which is sent only if another hook makes the agent go on.
"""

import os

from ustht_tui.agents.fields import (
    as_record,
    parse_json,
    read_bytes,
    record_at,
    records_from_end,
    records_in,
    string_at,
    time_at,
)
from ustht_tui.agents.gemini import GEMINI, SETTINGS_FILE

BEFORE_FILES = "--- Content from referenced files ---"  # what `@file` pulls in


def typed_message(prompt: str, conversation: str, transcript: str | None, origin: str) -> str:
    """What the person typed for this prompt, or "" if a hook sent it."""
    prompt = without_additions(prompt)
    if is_hooks_reason(prompt):
        return ""
    if not transcript:
        return prompt
    since, has_replied = _latest_reply_or_start(transcript)
    project_logs = os.path.dirname(os.path.dirname(transcript))
    logged = records_in(parse_json(read_bytes(os.path.join(project_logs, "logs.json"))))
    for record in reversed(logged):
        if (time_at(record) or 0) < since:
            break
        if string_at(record, "sessionId") == conversation or string_at(record, "message") == prompt:
            return string_at(record, "message")
    in_terminal = any(string_at(record, "sessionId") == conversation for record in logged)
    if has_replied and (in_terminal or _may_send_unmarked_reason(origin)):
        return ""
    return prompt


def is_hooks_reason(message: str) -> bool:
    return GEMINI.hooks.reason_mark in message.splitlines()


def without_additions(message: str) -> str:
    """Remove the hooks' text from around a message, and the text of `@file`s from below it."""
    if message.startswith("<hook_context>"):
        message = message.partition("</hook_context>")[2]
    message = message.partition(BEFORE_FILES)[0]
    return message.partition("\n<hook_context>")[0].strip("\n")


def _latest_reply_or_start(transcript: str) -> tuple[float, bool]:
    """When the model last replied or the conversation was last resumed, and whether that was a reply."""
    updated = None  # a resume's record has no time, so that of the next write stands in
    for record in records_from_end(transcript):
        if string_at(record, "type") == "gemini" and isinstance(record.get("content"), str):
            return time_at(record) or 0, True
        settings = record_at(record, "$set")
        if "sessionId" in settings:
            return updated or os.path.getmtime(transcript), False
        updated = time_at(settings, "lastUpdated") or updated
    return 0, False


def _may_send_unmarked_reason(project: str) -> bool:
    """Whether there are hooks for a turn's end, and ours isn't among them."""
    from ustht_tui.text.json_text import without_comments

    files = [os.path.join(project, SETTINGS_FILE), os.path.join(GEMINI.home_path, "settings.json")]
    files += [str(path) for path in GEMINI.home.glob("extensions/*/hooks/hooks.json")]
    hooks = []
    for path in files:
        settings = as_record(parse_json(without_comments(read_bytes(path).decode("utf-8-sig", "replace"))))
        for entry in records_in(record_at(settings, "hooks").get("AfterAgent")):
            hooks += records_in(entry.get("hooks"))
    return bool(hooks) and not any("ustht hook gemini" in string_at(hook, "command") for hook in hooks)
