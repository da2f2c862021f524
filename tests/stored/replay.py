"""Run a recorded command again, and say where the answer departs from the release's."""

from collections import Counter

# Sentences for people may be reworded. Scripts go by the codes and the other fields.
REWORDED = {"agent install": "message", "agent uninstall": "message", "drafts publish": "steps"}
REWORDED_IN_LOG = ("agent.installed", "agent.removed")  # they name the hooks' files too
# What is now also found, in lists that keep all that they had: a field of the new item, and its value.
ADDED = [
    ("key", "model.name"),  # new settings
    ("key", "memory.readers"),
    ("key", "brief.characters"),
    ("key", "alert"),
    ("code", "brief.stale"),  # the doctor compares a written brief with the store
    ("code", "context.said_twice"),  # and what agents load with itself
    ("code", "reach.no_hooks"),  # and names an agent that is told no rules
    ("code", "reach.outdated"),  # or has the hooks of an earlier release
    ("code", "skills.switched_off"),  # see NOW_ALLOWED
    ("code", "skills.switched_on"),
]
# Claude Code's skills can be switched now. The release refused this as having no such setting.
NOW_ALLOWED = "skills set release-notes --enabled"
# A budget no longer goes to one dimension after another, so other entries may be the ones that fit.
NOW_RANKED = "brief --budget"


def differences(released, now, at=""):
    """Each released value that is gone or changed, with its place. A new field is no difference."""
    if isinstance(released, dict) and isinstance(now, dict):
        for key, value in released.items():
            if key == "message" and released.get("code") in REWORDED_IN_LOG and now.get(key):
                continue
            yield from differences(value, now.get(key, "<gone>"), f"{at}.{key}")
    elif isinstance(released, list) and isinstance(now, list) and len(released) == len(now):
        for pair in zip(released, now, strict=True):
            yield from differences(*pair, at)
    elif released != now or type(released) is not type(now):
        yield at[1:], released, now


def _is_added(item):
    return isinstance(item, dict) and any(item.get(field) == value for field, value in ADDED)


def _without_additions(answer):
    added = Counter(item.get("severity") for item in answer.get("items", ()) if _is_added(item))
    if "warnings" in answer:
        answer["warnings"] -= added["warning"]
    if "diff" in answer:  # `init` also writes git's files, after all others
        answer["diff"] = answer["diff"].partition("\n--- /dev/null\n+++ .ustht/.gitignore")[0]
    return {
        name: [item for item in value if not _is_added(item)] if isinstance(value, list) else value
        for name, value in answer.items()
    }


def _is_correction(typed, place, released, now):
    if place == "items.relevance":  # a score of the new ranking, of which only the order means anything
        return isinstance(now, float) and now > 0
    if place == "items.line" and typed.startswith("search "):  # the hit's own line, which was given as 1
        return released == 1 and now > 1
    if place == "diff" and typed.startswith("import "):  # without our own record of what was imported
        return now == released[released.index("--- .ustht/mdbase") :]
    if place == "error.message" and "There is no .ustht/" in released:  # it also names `setup`
        return "There is no .ustht/" in now
    if typed.startswith(NOW_RANKED):
        return place != "exit" and type(now) is type(released) and now != "<gone>"
    sentence = REWORDED.get(" ".join(typed.split()[:2]))
    return place.rpartition(".")[2] == sentence and isinstance(now, str) and now != "<gone>"


def departures(project, places, step):
    typed, ran = " ".join(step["words"]), project.run("--json", *step["words"])
    if typed.startswith(NOW_ALLOWED):
        return [(typed, ran)] if ran.status else []
    now = {**_without_additions(places.steady(ran.out)), "exit": ran.status}
    found = differences({**step["json"], "exit": step["status"]}, now)
    return [(typed, *difference) for difference in found if not _is_correction(typed, *difference)]
